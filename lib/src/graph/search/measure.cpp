#include "graph/search/measure.hpp"

#include <bit>
#include <numeric>

#include "graph/search/metric.hpp"

namespace semisup {
namespace {

void sort_with_ties_by_row(std::vector<Neighbor>& neighbors) {
  std::ranges::sort(neighbors, {}, &Neighbor::distance);
  for (auto first = neighbors.begin(); first != neighbors.end();) {
    const double limit = first->distance * (1 + tie_tolerance);
    const auto end = std::find_if(first, neighbors.end(),
                                  [&](const Neighbor& other) { return other.distance > limit; });
    if (end - first > 1) std::ranges::sort(first, end, {}, &Neighbor::row);
    first = end;
  }
}

std::span<const Neighbor> wanted_among(std::vector<Neighbor>& neighbors, const Wanted& wanted) {
  std::erase_if(neighbors, [&](const Neighbor& neighbor) {
    return neighbor.distance > wanted.radius * (1 + tie_tolerance);
  });
  sort_with_ties_by_row(neighbors);
  const std::size_t most = std::min(wanted.count + wanted.ties, neighbors.size());
  std::size_t end = std::min(wanted.count, most);
  while (end < most && are_tied(neighbors[end].distance, neighbors[wanted.count - 1].distance))
    ++end;
  return std::span(neighbors).first(end);
}

/// The distance of each candidate of a run of queries, in their order. Near queries share many
/// candidates, so the pairs are taken by stored row, and each of those comes from memory once.
std::vector<double> distances_by_stored_row(std::span<const CandidateRows> run,
                                            const Features& queries, const Features& points) {
  struct Pair {
    std::uint32_t row;
    std::uint32_t place;
    std::size_t query;
  };
  // A counting sort on the low bits brings equal rows close enough together.
  std::size_t count = 0;
  for (const CandidateRows& some : run) count += some.rows.size();
  const std::size_t bins = std::bit_ceil(2 * std::min(count, points.rows()));
  std::vector<std::uint32_t> next(bins + 1);
  for (const CandidateRows& some : run) {
    for (const std::uint32_t row : some.rows) ++next[(row & (bins - 1)) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Pair> pairs(count);
  std::uint32_t place = 0;
  for (const auto& [query, rows] : run) {
    for (const std::uint32_t row : rows) pairs[next[row & (bins - 1)]++] = {row, place++, query};
  }

  constexpr std::size_t ahead = 6;
  std::vector<double> distances(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + ahead < count && pairs[i + ahead].row != pairs[i + ahead - 1].row) {
      prefetch_row(points, pairs[i + ahead].row);
    }
    distances[pairs[i].place] = row_distance(queries, pairs[i].query, points, pairs[i].row);
  }
  return distances;
}

}  // namespace

NeighborVisitor Neighbors::writer() {
  return [this](std::size_t query, std::span<const Neighbor> neighbors) {
    for (std::size_t k = 0; k < rows.n_rows; ++k) {
      rows.at(k, query) = neighbors[k].row;
      distances.at(k, query) = neighbors[k].distance;
    }
    tied[query].assign(neighbors.begin() + rows.n_rows, neighbors.end());
  };
}

void measure(const Candidates& candidates, const Features& queries, const Features& points,
             const Wanted& wanted, const NeighborVisitor& visit) {
  // A run's queries stay in the cache.
  const Blocks runs{candidates.size(), candidates.size() / (candidates.size() / 320 + 1) + 1};
  std::vector<Neighbor> neighbors;
  for (std::size_t i = 0; i < runs.count(); ++i) {
    const auto run = std::span(candidates).subspan(runs[i].begin, runs[i].size());
    const std::vector<double> distances = distances_by_stored_row(run, queries, points);
    auto distance = distances.begin();
    for (const auto& [query, rows] : run) {
      neighbors.clear();
      for (const std::size_t row : rows) neighbors.push_back({*distance++, row});
      visit(query, wanted_among(neighbors, wanted));
    }
  }
}

void measure_others(Candidates candidates, const Features& points, const Wanted& wanted,
                    const NeighborVisitor& visit) {
  for (CandidateRows& some : candidates) std::erase(some.rows, some.query);
  measure(candidates, points, points, wanted, visit);
}

}  // namespace semisup
