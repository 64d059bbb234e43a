#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <semisup/context.hpp>
#include <semisup/features.hpp>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "graph/search/shortlist.hpp"

namespace semisup {

/// Distances that differ by less than this share count as equal, so that rounding, which changes
/// with the data's offset and unit, does not choose between rows that are equally far.
inline constexpr double tie_tolerance = 1e-5;

inline bool are_tied(double a, double b) {
  return std::max(a, b) <= std::min(a, b) * (1 + tie_tolerance);
}

/// The bound on Wanted::ties. Where all rows are equally far apart, every pair would get an edge.
inline std::size_t most_ties(std::size_t count) { return 3 * count + 32; }

/// What a search looks for: the nearest `count` rows within `radius`.
struct Wanted {
  std::size_t count;
  double radius = std::numeric_limits<double>::infinity();
  /// If given, a query passes over the stored rows of its own group. For exact searches only,
  /// and copies of a stored row must be in its group.
  std::span<const std::uint32_t> stored_groups{};
  std::span<const std::uint32_t> query_groups{};
  /// How many more rows are wanted if they tie with the last.
  std::size_t ties = 0;
};

/// Candidates for the neighbors of some queries.
struct Candidates {
  std::vector<std::size_t> queries;
  std::vector<Shortlist> lists;

  void add(std::size_t query, Shortlist list, const Wanted& wanted) {
    if (!wanted.query_groups.empty()) {
      list.exclude(wanted.stored_groups.data(), wanted.query_groups[query]);
    }
    queries.push_back(query);
    lists.push_back(std::move(list));
  }
};

/// The first, rough stage of a Euclidean neighbor search. Its scans are serial.
class Scanner {
 public:
  explicit Scanner(Features points) : points_(std::move(points)) {}
  virtual ~Scanner() = default;

  const Features& points() const { return points_; }

  /// The queries must be stored as the points are, dense or sparse.
  virtual Candidates scan(const Features& queries, Block block, const Wanted& wanted) const = 0;

  /// The points as their own queries, in batches that together hold each once.
  virtual std::size_t batches() const { return own_blocks().count(); }
  virtual Candidates scan_batch(std::size_t batch, const Wanted& wanted) const {
    return scan(points_, own_blocks()[batch], wanted);
  }

 private:
  Blocks own_blocks() const { return {points_.rows(), 192}; }

  Features points_;
};

/// Its candidates include all true neighbors.
std::unique_ptr<const Scanner> exact_scanner(const Features& points, const Context& context);

/// Cuts the points into cells, and scans the `probes` cells that are nearest to a query.
std::unique_ptr<const Scanner> cell_scanner(const Features& points, std::size_t probes,
                                            const Context& context);

}  // namespace semisup
