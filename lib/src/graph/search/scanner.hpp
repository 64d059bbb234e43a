#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <semisup/context.hpp>
#include <semisup/features.hpp>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "core/record.hpp"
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
  /// The cells in which an approximate search looks. NeighborIndex sets it.
  std::size_t probes = 0;
};

/// The stored rows that may be a query's neighbors.
struct CandidateRows {
  std::size_t query;
  std::vector<std::uint32_t> rows;
};
using Candidates = std::vector<CandidateRows>;

inline bool lacks_candidates(const CandidateRows& some) { return some.rows.empty(); }

class ByteGrid;

/// The first stage of a Euclidean neighbor search, in low precision. Its scans are serial.
class Scanner {
 public:
  explicit Scanner(Features points) : points_(std::move(points)) {}
  virtual ~Scanner() = default;

  const Features& points() const { return points_; }

  /// The queries must be stored as the points are, dense or sparse.
  virtual Candidates scan(const Features& queries, Block block, const Wanted& wanted) const = 0;

  /// The points as their own queries, in batches that together hold each once.
  virtual std::size_t batches(const Wanted& /*wanted*/) const { return own_blocks().count(); }
  virtual Candidates scan_batch(std::size_t batch, const Wanted& wanted) const {
    return scan(points_, own_blocks()[batch], wanted);
  }

  /// A faster way to the points' own neighbors, if there is one.
  virtual const ByteGrid* grid() const { return nullptr; }

  /// Adds what would take long to find again.
  virtual void save(Record& /*record*/) const {}

 private:
  Blocks own_blocks() const { return {points_.rows(), 192}; }

  Features points_;
};

/// Its candidates include all true neighbors.
std::unique_ptr<const Scanner> exact_scanner(const Features& points, const Context& context);

/// Cuts the points into cells, and scans those that are nearest to a query.
std::unique_ptr<const Scanner> cell_scanner(const Features& points, const Context& context);
/// One that was saved in the record. It reads a cell's points only when a query first needs them.
std::unique_ptr<const Scanner> load_cell_scanner(const Features& points, const Record& record);

}  // namespace semisup
