#include <cmath>
#include <mutex>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "graph/components.hpp"
#include "graph/search/byte_grid.hpp"
#include "numeric/kmeans.hpp"
#include "numeric/view.hpp"

// Cells have a fixed size, come from a tree of k-means splits, and each knows the cells around it.
// So for a number of probes, the work for one row does not grow with the number of rows. A model of
// format 1 cuts its cells again when it first predicts, so the cuts must stay as they are.

namespace semisup {
namespace {

constexpr std::size_t rows_in_cell = 128;

/// Splits the rows by k-means into up to 32 parts, as evenly over the levels to come as it can.
std::vector<arma::uvec> split_cell(const arma::fmat& all_points, const arma::uvec& rows,
                                   const Context& context) {
  const double cells = static_cast<double>(rows.n_elem) / rows_in_cell;
  const auto count = static_cast<std::size_t>(
      std::ceil(std::pow(cells, 1 / std::ceil(std::log(cells) / std::log(32)))));
  Random random(rows[0], "cells");
  arma::fmat sample = all_points.cols(rows(random.sample(rows.n_elem, 64 * count)));
  const arma::fvec origin = arma::median(sample.head_cols(31), 1);
  sample.each_col() -= origin;
  const arma::fmat centers = kmeans(sample, count, 4, random, context).centers;

  arma::uvec assignment(rows.n_elem);
  parallel_for(context, Blocks{rows.n_elem, 512}, [&](Block block) {
    arma::fmat points = all_points.cols(rows.subvec(block.begin, block.last()));
    points.each_col() -= origin;
    assignment.subvec(block.begin, block.last()) = nearest_centers(points, centers, context);
  });
  // Copies of one point cannot be told apart, and are cut in their order.
  if (assignment.min() == assignment.max())
    assignment = sequence(rows.n_elem) * count / rows.n_elem;
  std::vector<arma::uvec> parts = members_of(assignment, count);
  std::erase_if(parts, [](const arma::uvec& part) { return part.empty(); });
  for (arma::uvec& part : parts) part = rows(part);
  return parts;
}

/// Cells of at most twice the usual size. The parts of a cell stay next to each other.
std::vector<arma::uvec> split_large_cells(const arma::fmat& points, std::vector<arma::uvec> cells,
                                          const Context& context) {
  const auto large = [](const arma::uvec& cell) { return cell.n_elem > 2 * rows_in_cell; };
  while (std::ranges::any_of(cells, large)) {
    std::vector<std::vector<arma::uvec>> parts(cells.size());
    parallel_for(context, cells.size(), [&](std::size_t i) {
      parts[i] = large(cells[i]) ? split_cell(points, cells[i], context) : std::vector{cells[i]};
    });
    cells.clear();
    for (auto& some : parts) std::ranges::move(some, std::back_inserter(cells));
  }
  return cells;
}

class CellScanner final : public Scanner {
 public:
  CellScanner(const Features& points, const Context& context)
      : Scanner(points), sketch_(points, sketch_dimensions, context) {
    const Sketched all = sketch_.of_all(points, context);
    const arma::fmat& sketched = all.points;
    std::vector<arma::uvec> cells = split_large_cells(sketched, {sequence(points.rows())}, context);
    // One step of Lloyd's algorithm heals the seams that the tree's upper levels left.
    place_centers(sketched, cells, context);
    cells = split_large_cells(sketched, reassigned(sketched, cells, context), context);
    place_centers(sketched, cells, context);
    keep(std::move(cells));
    grid_.emplace(all, cells_, centers_, context);
  }

  CellScanner(const Features& points, const Record& record)
      : Scanner(points), sketch_(record, points) {
    const arma::mat& centers = record.matrix("centers");
    const arma::uvec cell_of = record.indices("cells", centers.n_cols);
    require_consistent(centers.n_rows == sketch_.dimensions() && cell_of.n_elem == points.rows() &&
                           arma::abs(centers).max() <= 2 * largest_coordinate,
                       record.kind());
    keep(members_of(cell_of, centers.n_cols));
    require_consistent(std::ranges::none_of(cells_, &arma::uvec::is_empty), record.kind());
    set_centers(arma::conv_to<arma::fmat>::from(centers));
  }

  void save(Record& record) const override {
    arma::uvec cell_of(points().rows());
    for (std::size_t i = 0; i < cells_.size(); ++i) cell_of(cells_[i]).fill(i);
    sketch_.save(record);
    record.set("cells", arma::umat(cell_of))
        .set("centers", arma::conv_to<arma::mat>::from(centers_));
  }

  Candidates scan(const Features& queries, Block block, const Wanted& wanted) const override {
    const arma::uvec numbers = sequence(block.size()) + block.begin;
    return probe(sketch_(queries, block), {numbers.begin(), numbers.end()}, all_centers_, wanted);
  }

  std::size_t batches(const Wanted& wanted) const override { return batched(wanted).count(); }

  Candidates scan_batch(std::size_t batch, const Wanted& wanted) const override {
    const Block cells = batched(wanted)[batch];
    arma::fmat points;
    std::vector<std::uint32_t> rows;
    for (std::size_t cell = cells.begin; cell < cells.end; ++cell) {
      points.insert_cols(points.n_cols, tile(cell).points());
      rows.insert(rows.end(), cells_[cell].begin(), cells_[cell].end());
    }
    return probe(points, rows, centers_around(cells, 8 * most_probes(wanted)), wanted);
  }

  const ByteGrid* grid() const override { return grid_ ? &*grid_ : nullptr; }

 private:
  class LazyTile {
   public:
    const Tile& make(const std::function<Tile()>& maker) {
      std::call_once(made_, [&] { tile_ = maker(); });
      return tile_;
    }

   private:
    std::once_flag made_;
    Tile tile_;
  };

  void keep(std::vector<arma::uvec> cells) {
    cells_ = std::move(cells);
    tiles_ = std::vector<LazyTile>(cells_.size());
  }

  const Tile& tile(std::size_t cell) const {
    return tiles_[cell].make([&] {
      const arma::uvec& rows = cells_[cell];
      return Tile(sketch_(points().select(rows), {0, rows.n_elem}), rows, centers_.col(cell));
    });
  }

  void set_centers(arma::fmat centers) {
    centers_ = std::move(centers);
    all_centers_ = Tile(centers_, sequence(centers_.n_cols), arma::fvec(centers_.n_rows));
  }

  void place_centers(const arma::fmat& points, const std::vector<arma::uvec>& cells,
                     const Context& context) {
    arma::fmat centers(points.n_rows, cells.size());
    parallel_for(context, cells.size(),
                 [&](std::size_t i) { centers.col(i) = arma::mean(points.cols(cells[i]), 1); });
    set_centers(std::move(centers));
  }

  /// The farther the queries look, the more must go together to meet in the cells that they visit.
  Blocks batched(const Wanted& wanted) const {
    return {cells_.size(), std::min<std::size_t>(most_probes(wanted) / 32 + 1, 16)};
  }

  Tile centers_around(Block cells, std::size_t count) const {
    const arma::uvec around = cells_around(all_centers_, centers_, cells, count);
    return {centers_.cols(around), around, centers_.col(cells.begin)};
  }

  std::vector<arma::uvec> reassigned(const arma::fmat& points, const std::vector<arma::uvec>& cells,
                                     const Context& context) const {
    arma::uvec assignment(points.n_cols);
    parallel_for(context, cells.size(), [&](std::size_t cell) {
      const auto nearest =
          nearest_in(centers_around({cell, cell + 1}, 64), points.cols(cells[cell]), 1);
      for (std::size_t i = 0; i < nearest.size(); ++i) assignment[cells[cell][i]] = nearest[i][0];
    });
    std::vector<arma::uvec> moved = members_of(assignment, cells.size());
    std::erase_if(moved, [](const arma::uvec& cell) { return cell.empty(); });
    return moved;
  }

  /// Even cells of one row must yield enough neighbors. A search by radius wants no set number.
  static std::size_t needed(const Wanted& wanted) {
    return std::isinf(wanted.radius) ? wanted.count : 0;
  }
  std::size_t most_probes(const Wanted& wanted) const {
    return std::min(std::max(wanted.probes, needed(wanted)), cells_.size());
  }

  Candidates probe(const arma::fmat& points, const std::vector<std::uint32_t>& numbers,
                   const Tile& centers, const Wanted& wanted) const {
    // A projection shortens distances unevenly, so more rows must be measured in full.
    const std::size_t size = sketch_.projects() ? 2 * wanted.count + 14 : wanted.count + 1;
    const Slack slack{.relative = wanted.ties > 0 ? static_cast<float>(10 * tie_tolerance) : 0};
    std::vector<Shortlist> lists;
    lists.reserve(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      lists.emplace_back(size, 1.001 * sketch_.squared(wanted.radius), slack);
    }
    const std::vector<Query> queries = queries_of(points, lists);

    std::vector<std::uint32_t> places(cells_.size());
    for (std::uint32_t i = 0; i < centers.rows().size(); ++i) places[centers.rows()[i]] = i;
    std::vector<std::vector<Query>> visitors(centers.rows().size());
    const auto routes = nearest_in(centers, points, most_probes(wanted));
    for (std::size_t i = 0; i < routes.size(); ++i) {
      std::size_t covered = 0;
      for (std::size_t step = 0; step < routes[i].size(); ++step) {
        if (step >= wanted.probes && covered >= 16 * needed(wanted)) break;
        visitors[places[routes[i][step]]].push_back(queries[i]);
        covered += cells_[routes[i][step]].n_elem;
      }
    }
    for (std::size_t i = 0; i < visitors.size(); ++i) {
      if (!visitors[i].empty()) tile(centers.rows()[i]).scan(visitors[i]);
    }
    Candidates found(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) found[i] = {numbers[i], lists[i].rows()};
    return found;
  }

  Sketch sketch_;
  arma::fmat centers_;
  Tile all_centers_;
  std::vector<arma::uvec> cells_;
  mutable std::vector<LazyTile> tiles_;
  std::optional<ByteGrid> grid_;
};

}  // namespace

std::unique_ptr<const Scanner> cell_scanner(const Features& points, const Context& context) {
  return std::make_unique<CellScanner>(points, context);
}

std::unique_ptr<const Scanner> load_cell_scanner(const Features& points, const Record& record) {
  return std::make_unique<CellScanner>(points, record);
}

}  // namespace semisup
