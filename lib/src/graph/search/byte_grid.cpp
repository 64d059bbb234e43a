#include "graph/search/byte_grid.hpp"

#include <boost/endian/conversion.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/huge_pages.hpp"
#include "numeric/view.hpp"

// In many dimensions the squared distance from a query to a row of a cell is about that to the
// cell's center plus the row's own. So most true neighbors lie near their centers. A cell's rows
// are sorted into panels from the inside out, and a query goes deeper into nearer cells.

namespace semisup {
namespace {

constexpr float grid_edge = 127;
/// What the sketch leaves out of a row adds to its distances, less the part that near rows share.
constexpr double residual_share = 0.5;
/// How much a panel's squared distance from its center counts against it.
constexpr double spread_share = 0.5;
/// In steps of the grid. Rounding both ends moves a distance by 0.4 of one, as a standard
/// deviation.
constexpr double rounding_margin = 1.25;

/// The grid reaches all points, but for a few that would make it much coarser.
float grid_steps(const arma::fmat& points, const Context& context) {
  std::vector<float> reaches(points.n_cols);
  parallel_for(context, Blocks{points.n_cols, 4096}, [&](Block block) {
    for (std::size_t i = block.begin; i < block.end; ++i) {
      const float* point = points.colptr(i);
      float reach = 0;
#pragma omp simd reduction(max : reach)
      for (std::size_t j = 0; j < points.n_rows; ++j) reach = std::max(reach, std::abs(point[j]));
      reaches[i] = reach;
    }
  });
  const auto usual = reaches.begin() + reaches.size() * 99 / 100;
  std::ranges::nth_element(reaches, usual);
  return grid_edge /
         std::max(std::min(*std::max_element(usual, reaches.end()), 2 * *usual), 1e-20F);
}

std::int32_t as_handicap(double half_square) {
  return static_cast<std::int32_t>(std::min<double>(half_square, BytePanels::most_handicap));
}

}  // namespace

ByteGrid::ByteGrid(const Sketched& sketched, const std::vector<arma::uvec>& cells,
                   const arma::fmat& centers, const Context& context)
    : is_projected_(!sketched.residuals.empty()),
      words_(Blocks{centers.n_rows, 4}.count()),
      steps_(grid_steps(sketched.points, context)),
      centers_(centers),
      center_tile_(centers, sequence(centers.n_cols), arma::fvec(centers.n_rows)),
      center_words_(words_ * cells.size()),
      first_panels_{0} {
  for (const arma::uvec& cell : cells)
    first_panels_.push_back(first_panels_.back() + Blocks{cell.n_elem, panel_width}.count());
  const std::size_t panels = first_panels_.back();
  reserve_huge(panels_, panels * (words_ + 1) * panel_width);
  panels_.resize(panels * (words_ + 1) * panel_width);
  rows_.resize(panels * panel_width);
  places_.resize(sketched.points.n_cols);
  filled_.resize(panels);
  inside_.resize(panels);
  penalties_.resize(panels);
  parallel_for(context, cells.size(), [&](std::size_t i) { fill_cell(i, cells[i], sketched); });
}

std::pair<double, double> ByteGrid::round_point(const float* point, std::uint32_t* words,
                                                std::size_t stride) const {
  std::array<std::uint8_t, sketch_dimensions> bytes;
  bytes.fill(128);
  const auto [length, beyond] = round_to_bytes(point, centers_.n_rows, steps_, bytes.data());
  for (std::size_t w = 0; w < words_; ++w)
    words[w * stride] = boost::endian::load_little_u32(&bytes[4 * w]);
  return {length, beyond};
}

void ByteGrid::fill_cell(std::size_t cell, const arma::uvec& rows, const Sketched& sketched) {
  const float* center = centers_.colptr(cell);
  round_point(center, &center_words_[cell * words_], 1);
  const double half_square = 0.5 * steps_ * steps_;
  const auto left_out = [&](std::size_t row) {
    return is_projected_ ? residual_share * sketched.residuals[row] : 0;
  };
  std::vector<std::pair<double, std::uint32_t>> outward;
  for (const std::size_t row : rows) {
    const float* point = sketched.points.colptr(row);
    float spread = 0;
#pragma omp simd reduction(+ : spread)
    for (std::size_t j = 0; j < centers_.n_rows; ++j)
      spread += (point[j] - center[j]) * (point[j] - center[j]);
    outward.emplace_back(spread_share * spread + left_out(row), row);
  }
  std::ranges::sort(outward);

  const Blocks parts{outward.size(), panel_width};
  for (std::size_t i = 0; i < parts.count(); ++i) {
    const std::size_t panel = first_panels_[cell] + i;
    std::uint32_t* values = &panels_[panel * (words_ + 1) * panel_width];
    std::fill_n(values, panel_width, BytePanels::absent);
    penalties_[panel] =
        as_handicap(half_square * outward[std::midpoint(parts[i].begin, parts[i].end)].first);
    for (std::size_t lane = 0; lane < parts[i].size(); ++lane) {
      const std::uint32_t row = outward[parts[i].begin + lane].second;
      const auto [length, beyond] =
          round_point(sketched.points.colptr(row), values + panel_width + lane, panel_width);
      values[lane] = -as_handicap((length + beyond) / 2 + half_square * left_out(row));
      places_[row] = panel * panel_width + lane;
      rows_[places_[row]] = row;
      filled_[panel] |= 1U << lane;
      if (beyond < 1) inside_[panel] |= 1U << lane;
    }
  }
}

Candidates ByteGrid::scan_batch(std::size_t batch, const Wanted& wanted) const {
  const Block cells = cell_batches(wanted)[batch];
  std::vector<std::uint32_t> askers(filled_.begin() + first_panels_[cells.begin],
                                    filled_.begin() + first_panels_[cells.end]);
  const Route route = route_of(cells, wanted);
  Candidates found = scan(route, askers, wanted.count, usual_list(wanted.count));
  if (std::erase_if(found, lacks_candidates) == 0) return found;
  // Many rows are about as far as their last neighbor. A longer list may hold them all.
  const std::size_t longer = wanted.count + most_ties(wanted.count);
  std::ranges::move(scan(route, askers, wanted.count, longer), std::back_inserter(found));
  return found;
}

Candidates ByteGrid::scan_rows(const arma::uvec& rows, const Wanted& wanted,
                               const Context& context) const {
  Candidates found(rows.n_elem);
  parallel_for(context, rows.n_elem, [&](std::size_t i) {
    const std::size_t panel = places_[rows[i]] / panel_width;
    const std::size_t cell =
        std::ranges::upper_bound(first_panels_, panel) - first_panels_.begin() - 1;
    const Block cells = cell_batches(wanted)[cell / cell_batches(wanted).size];
    std::vector<std::uint32_t> askers(first_panels_[cells.end] - first_panels_[cells.begin]);
    askers[panel - first_panels_[cells.begin]] = 1U << places_[rows[i]] % panel_width;
    found[i] = scan(route_of(cells, wanted), askers, wanted.count, usual_list(wanted.count)).at(0);
  });
  return found;
}

// A projection shortens distances unevenly, so more rows must be measured in full.
std::size_t ByteGrid::usual_list(std::size_t count) const {
  return 2 * count + (is_projected_ ? 10 : 2);
}

ByteGrid::Route ByteGrid::route_of(Block cells, const Wanted& wanted) const {
  // Even where few cells are asked for, they must yield enough neighbors.
  const std::size_t probes = std::max(wanted.probes, wanted.count / 8);
  Route route{.visits = probes * filled_.size() / centers_.n_cols};
  for (const std::size_t cell : cells_around(center_tile_, centers_, cells, 8 * probes)) {
    const auto center = static_cast<std::uint32_t>(route.centers.size() / words_);
    route.centers.insert(route.centers.end(), center_words_.begin() + cell * words_,
                         center_words_.begin() + (cell + 1) * words_);
    if (cell == cells.begin) route.first_own_stop = route.stops.size();
    for (std::uint32_t panel = first_panels_[cell]; panel < first_panels_[cell + 1]; ++panel)
      route.stops.push_back({panel, center, penalties_[panel]});
  }
  return route;
}

Candidates ByteGrid::scan(const Route& route, std::span<std::uint32_t> askers, std::size_t count,
                          std::size_t listed) const {
  std::vector<QueryPanel> queries;
  for (std::size_t i = 0; i < askers.size(); ++i) {
    const PanelStop& own = route.stops[route.first_own_stop + i];
    if (askers[i] != 0) queries.push_back({own.panel, own.center, askers[i]});
  }
  listed = Blocks{listed, 8}.count() * 8;
  const auto found = search_bytes({.points = {panels_.data(), words_, rows_.data()},
                                   .centers = route.centers,
                                   .queries = queries,
                                   .stops = route.stops,
                                   .visits = route.visits,
                                   .listed = listed});
  Candidates candidates;
  for (std::size_t at = 0; at < found.size(); ++at) {
    const std::size_t panel = queries[at / panel_width].panel;
    const std::uint32_t bit = 1U << at % panel_width;
    std::uint32_t& asking = askers[panel - route.stops[route.first_own_stop].panel];
    if ((asking & bit) == 0) continue;
    candidates.push_back({rows_[panel * panel_width + at % panel_width], {}});
    if (found[at].size() == listed && (inside_[panel] & bit) != 0)
      candidates.back().rows = rows_to_measure(found[at], count);
    if (!lacks_candidates(candidates.back())) asking ^= bit;
  }
  return candidates;
}

std::vector<std::uint32_t> ByteGrid::rows_to_measure(std::span<const ByteNeighbor> found,
                                                     std::size_t count) const {
  // Rounding alone puts points of a tight clump up to a step apart in each coordinate.
  if (std::cmp_less(found[count - 1].half_square, centers_.n_rows)) return {};
  const double reach = std::sqrt(2.0 * std::max(found[count - 1].half_square, 0)) + rounding_margin;
  const auto within = [&](const ByteNeighbor& next) {
    return 2.0 * next.half_square <= reach * reach;
  };
  if (within(found.back())) return {};
  std::vector<std::uint32_t> rows;
  rows.reserve(found.size());
  for (const ByteNeighbor& next : found) {
    if (is_projected_ || within(next)) rows.push_back(next.row);
  }
  return rows;
}

}  // namespace semisup
