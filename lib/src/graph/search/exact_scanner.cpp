#include <cmath>
#include <unordered_map>

#include "graph/search/copies.hpp"
#include "graph/search/scanner.hpp"
#include "graph/search/sketch.hpp"
#include "graph/search/tile.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// ‖a‖² − 2 a·b + ‖b‖² is off by up to error · (‖a‖² + ‖b‖²), where ‖b‖² ≤ 2 ‖a‖² + 2 ‖a − b‖².
/// Two such distances are compared.
Slack rounding_slack(double error, double squared_length) {
  return {.absolute = static_cast<float>(std::min(6 * error * squared_length + 1e-30, 1e37)),
          .relative = static_cast<float>(4 * error + 3 * tie_tolerance)};
}

/// Keeps every row that rounding cannot tell from the last wanted one.
class ExactScanner : public Scanner {
 protected:
  explicit ExactScanner(const Features& points) : Scanner(points) {
    std::vector<std::uint32_t> counts(points.rows());
    for (const std::size_t first : first_copies(points)) earlier_copies_.push_back(counts[first]++);
  }

  Shortlist shortlist(std::size_t query, const Wanted& wanted, double bound, Slack slack) const {
    Shortlist list(wanted.count, bound, slack);
    if (!wanted.query_groups.empty()) {
      list.exclude(wanted.stored_groups.data(), wanted.query_groups[query]);
    }
    list.limit_copies(earlier_copies_.data(), wanted.count + wanted.ties);
    return list;
  }

 private:
  std::vector<std::uint32_t> earlier_copies_;
};

class DenseScanner final : public ExactScanner {
 public:
  DenseScanner(const Features& points, const Context& context)
      : ExactScanner(points), sketch_(points, points.dimensions(), context) {
    // A tile stays in a core's own cache while a block of queries passes over it.
    const std::size_t panels = std::clamp<std::size_t>(2048 / points.dimensions(), 2, 32);
    const Blocks blocks{points.rows(), panels * panel_width};
    tiles_.resize(blocks.count());
    parallel_for(context, blocks.count(), [&](std::size_t i) {
      tiles_[i] = Tile(sketch_(points, blocks[i]), sequence(blocks[i].size()) + blocks[i].begin,
                       arma::fvec(points.dimensions()));
    });
  }

  Candidates scan(const Features& queries, Block block, const Wanted& wanted) const override {
    const arma::fmat sketched = sketch_(queries, block);
    const arma::frowvec lengths = arma::sum(arma::square(sketched), 0);
    const double error = (std::sqrt(sketched.n_rows) + 4) * arma::fdatum::eps;
    std::vector<Shortlist> lists;
    lists.reserve(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      lists.push_back(shortlist(block.begin + i, wanted, sketch_.squared(wanted.radius),
                                rounding_slack(error, lengths[i])));
    }
    const std::vector<Query> all = queries_of(sketched, lists);
    for (const Tile& tile : tiles_) tile.scan(all);
    Candidates found(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) found[i] = {block.begin + i, lists[i].rows()};
    return found;
  }

 private:
  Sketch sketch_;
  std::vector<Tile> tiles_;
};

/// Takes products through the list of the rows in which each column is not zero. The few common
/// columns make most of that work, and are held in full for vector code.
class SparseScanner final : public ExactScanner {
 public:
  explicit SparseScanner(const Features& points)
      : ExactScanner(points),
        postings_(points.sparse().t()),
        lengths_(arma::mat(arma::sum(arma::square(postings_), 1))) {
    for (std::size_t column = 0; column < postings_.n_cols; ++column) {
      if (8 * (postings_.col_ptrs[column + 1] - postings_.col_ptrs[column]) < points.rows())
        continue;
      AlignedVector<double>& full = common_[column];
      full.resize(points.rows());
      for_each_entry(postings_, column, [&](std::size_t row, double y) { full[row] = y; });
    }
    if (lengths_.max() > 0) scale_ = 1 / lengths_.max();
  }

  Candidates scan(const Features& queries, Block block, const Wanted& wanted) const override {
    Candidates found;
    AlignedVector<double> distances;
    for (std::size_t query = block.begin; query < block.end; ++query) {
      distances.assign(lengths_.begin(), lengths_.end());
      double length = 0;
      for_each_entry(queries.sparse(), query, [&](std::size_t column, double x) {
        length += x * x;
        if (const auto full = common_.find(column); full != common_.end()) {
          add_multiple(-2 * x, full->second.data(), distances);
        } else {
          for_each_entry(postings_, column,
                         [&](std::size_t row, double y) { distances[row] -= 2 * x * y; });
        }
      });
      Shortlist list = shortlist(query, wanted, wanted.radius * wanted.radius * scale_,
                                 rounding_slack(1e-14, length * scale_));
      offer_distances(distances, length, scale_, list);
      found.push_back({query, list.rows()});
    }
    return found;
  }

 private:
  arma::sp_mat postings_;
  arma::vec lengths_;
  std::unordered_map<std::size_t, AlignedVector<double>> common_;
  double scale_ = 1;
};

}  // namespace

std::unique_ptr<const Scanner> exact_scanner(const Features& points, const Context& context) {
  if (points.is_sparse()) return std::make_unique<SparseScanner>(points);
  return std::make_unique<DenseScanner>(points, context);
}

}  // namespace semisup
