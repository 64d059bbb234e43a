#include "graph/search/refinement.hpp"

#include "core/progress.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// What each point knows at the start of a round.
class Acquaintances {
 public:
  explicit Acquaintances(const Neighbors& found)
      : width_(std::min<std::size_t>(found.rows.n_rows, 16)), lists_(found.rows.n_cols) {
    // A hub is listed by very many points, so it takes only those that rank it highest.
    for (std::size_t k = 0; k < width_; ++k) {
      for (std::size_t row = 0; row < lists_.size(); ++row) {
        lists_[row].push_back(found.rows.at(k, row));
        std::vector<std::uint32_t>& theirs = lists_[found.rows.at(k, row)];
        if (theirs.size() < 2 * width_) theirs.push_back(row);
      }
    }
    for (auto& list : lists_) drop_repeats(list);
  }

  /// Adds to each query's candidates the points within two steps of it.
  Candidates widened(Candidates candidates) const {
    for (auto& [query, rows] : candidates) {
      for (const std::uint32_t next : lists_[query]) {
        rows.push_back(next);
        rows.insert(rows.end(), lists_[next].begin(), lists_[next].end());
      }
      drop_repeats(rows);
    }
    return candidates;
  }

 private:
  static void drop_repeats(std::vector<std::uint32_t>& rows) {
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  }

  /// The neighbors that are followed. A round's time grows with its square.
  std::size_t width_;
  std::vector<std::vector<std::uint32_t>> lists_;
};

Candidates found_so_far(const Neighbors& found, const arma::uvec& queries) {
  Candidates candidates;
  for (const std::size_t query : queries) {
    candidates.push_back({query, {found.rows.begin_col(query), found.rows.end_col(query)}});
    for (const Neighbor& tied : found.tied[query]) candidates.back().rows.push_back(tied.row);
  }
  return candidates;
}

}  // namespace

void refine_neighbors(Neighbors& found, const Features& points, const RecallSample& sample,
                      double goal, const Context& context) {
  double recall = sample.recall(found_so_far(found, sample.rows()));
  while (recall < goal) {
    const Acquaintances known(found);
    // The sample goes first, and so tells what the round would gain.
    const double next = sample.recall(known.widened(found_so_far(found, sample.rows())));
    if (next < std::min(recall + least_recall_gain, goal)) break;
    parallel_for(context, Blocks{points.rows(), 192}, [&](Block block) {
      report_progress(context, {"refining neighbors", block.begin, points.rows()});
      measure_others(known.widened(found_so_far(found, sequence(block.size()) + block.begin)),
                     points, found.wanted(), found.writer());
    });
    recall = next;
  }
  found.recall = recall;
}

}  // namespace semisup
