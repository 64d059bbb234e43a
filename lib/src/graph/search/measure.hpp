#pragma once

#include <functional>

#include "graph/search/scanner.hpp"

namespace semisup {

struct Neighbor {
  double distance;
  std::size_t row;
};

/// Gets a query's number and its neighbors, nearest first, on any thread.
using NeighborVisitor = std::function<void(std::size_t, std::span<const Neighbor>)>;

/// One column for each query, nearest first. Rows at the same distance come in their own order.
struct Neighbors {
  arma::umat rows;
  arma::mat distances;
  /// For each query, the further rows that tie with its last, up to most_ties().
  std::vector<std::vector<Neighbor>> tied;
  /// For an approximate search: the share of the true neighbors that it found, on a sample.
  std::optional<double> recall{};

  Wanted wanted() const { return {.count = rows.n_rows, .ties = most_ties(rows.n_rows)}; }
  NeighborVisitor writer();
};

/// The second stage of a search: measures the candidates on the features themselves, and hands on
/// those that are wanted. Serial.
void measure(const Candidates& candidates, const Features& queries, const Features& points,
             const Wanted& wanted, const NeighborVisitor& visit);

/// The same where the points are the queries, and are not their own neighbors.
void measure_others(Candidates candidates, const Features& points, const Wanted& wanted,
                    const NeighborVisitor& visit);

}  // namespace semisup
