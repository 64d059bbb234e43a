#include "graph/search/tile.hpp"

#include "numeric/view.hpp"

namespace semisup {
namespace {

std::vector<Shortlist> lists_from(const Tile& tile, const arma::fmat& points, std::size_t count) {
  std::vector<Shortlist> lists;
  lists.reserve(points.n_cols);
  for (std::size_t i = 0; i < points.n_cols; ++i) lists.emplace_back(count, arma::datum::inf);
  tile.scan(queries_of(points, lists));
  return lists;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> nearest_in(const Tile& tile, const arma::fmat& points,
                                                   std::size_t count) {
  std::vector<Shortlist> lists = lists_from(tile, points, count);
  std::vector<std::vector<std::uint32_t>> nearest(lists.size());
  std::ranges::transform(lists, nearest.begin(), &Shortlist::rows_nearest_first);
  return nearest;
}

arma::uvec cells_around(const Tile& tile, const arma::fmat& centers, Block cells,
                        std::size_t count) {
  arma::uchar_vec is_taken(centers.n_cols);
  is_taken.subvec(cells.begin, cells.last()).ones();
  for (Shortlist& list : lists_from(tile, columns_of(centers, cells), count)) {
    for (const std::size_t cell : list.rows()) is_taken[cell] = 1;
  }
  return arma::find(is_taken);
}

}  // namespace semisup
