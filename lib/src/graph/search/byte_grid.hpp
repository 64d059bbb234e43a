#pragma once

#include "graph/search/bytes_simd.hpp"
#include "graph/search/scanner.hpp"
#include "graph/search/sketch.hpp"
#include "graph/search/tile.hpp"

namespace semisup {

/// The points of a sketch rounded to one byte a coordinate, in which their own neighbors are found
/// several times as fast. A query gets no candidates where the grid is too coarse to tell its
/// neighbors from the next points, or where it lies outside the grid.
class ByteGrid {
 public:
  /// The most neighbors that it finds; keeping a list in order takes the square of its length.
  static constexpr std::size_t most_wanted = 64;

  ByteGrid(const Sketched& sketched, const std::vector<arma::uvec>& cells,
           const arma::fmat& centers, const Context& context);

  /// Together they hold each point once. The scan of one is serial.
  std::size_t batches(const Wanted& wanted) const { return cell_batches(wanted).count(); }
  Candidates scan_batch(std::size_t batch, const Wanted& wanted) const;
  /// What these rows get in their batches at the first try.
  Candidates scan_rows(const arma::uvec& rows, const Wanted& wanted, const Context& context) const;

 private:
  /// Where the points of some cells may look.
  struct Route {
    std::size_t visits;
    std::vector<std::uint32_t> centers{};
    std::vector<PanelStop> stops{};
    /// Those cells' own panels follow one another from here.
    std::size_t first_own_stop = 0;
  };

  /// The farther the queries look, the more must go together to meet in the panels that they visit.
  Blocks cell_batches(const Wanted& wanted) const {
    return {centers_.n_cols, std::min<std::size_t>(wanted.probes / 64 + 2, 8)};
  }
  std::size_t usual_list(std::size_t count) const;

  /// Writes a point's words, and returns its squared length and its squared distance from the grid.
  std::pair<double, double> round_point(const float* point, std::uint32_t* words,
                                        std::size_t stride) const;
  void fill_cell(std::size_t cell, const arma::uvec& rows, const Sketched& sketched);
  Route route_of(Block cells, const Wanted& wanted) const;
  /// `askers` has a bit for each query in the route's own panels. Those that get candidates are
  /// cleared.
  Candidates scan(const Route& route, std::span<std::uint32_t> askers, std::size_t count,
                  std::size_t listed) const;
  std::vector<std::uint32_t> rows_to_measure(std::span<const ByteNeighbor> found,
                                             std::size_t count) const;

  bool is_projected_;
  std::size_t words_;
  /// How many of the grid's steps make one unit of the sketch.
  float steps_;
  arma::fmat centers_;
  Tile center_tile_;
  std::vector<std::uint32_t> center_words_;
  /// For each cell, and one more.
  std::vector<std::size_t> first_panels_;
  AlignedVector<std::uint32_t> panels_;
  /// The row at each place in the panels, and the place of each row.
  std::vector<std::uint32_t> rows_;
  std::vector<std::size_t> places_;
  /// For each panel: a bit for each place that holds a point, and for each point within the grid.
  std::vector<std::uint32_t> filled_;
  std::vector<std::uint32_t> inside_;
  std::vector<std::int32_t> penalties_;
};

}  // namespace semisup
