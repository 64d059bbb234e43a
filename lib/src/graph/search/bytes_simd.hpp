#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/search/distances_simd.hpp"

// The search among points whose coordinates are whole numbers from −127 to 127. It is all done in
// integers, so every processor finds the same.

namespace semisup {

/// A panel holds `panel_width` points: first −½ (‖point‖² + its handicap) for each, then the first
/// word of each, and so on. A word is four coordinates, each raised by 128, the first one lowest.
struct BytePanels {
  static constexpr std::int32_t most_handicap = 1 << 28;
  /// In the place of −½ ‖point‖², where a panel has no point.
  static constexpr std::int32_t absent = -(1 << 30);

  const std::uint32_t* values;
  std::size_t words;
  /// The row of each place in each panel.
  const std::uint32_t* rows;

  const std::uint32_t* panel(std::size_t i) const { return values + i * (words + 1) * panel_width; }
};

/// A panel that a query may visit. Its score is half the squared distance to its cell's center,
/// plus its penalty.
struct PanelStop {
  std::uint32_t panel;
  std::uint32_t center;
  std::int32_t penalty;
};

/// A panel whose points are queries.
struct QueryPanel {
  std::uint32_t panel;
  std::uint32_t center;
  /// A bit for each point that asks.
  std::uint32_t askers;
};

struct ByteSearch {
  BytePanels points;
  /// The words of one center after another.
  std::span<const std::uint32_t> centers;
  std::span<const QueryPanel> queries;
  std::span<const PanelStop> stops;
  /// A query visits about this many stops of the least scores, and those of its own center.
  std::size_t visits;
  /// The length of each query's list; a multiple of 8.
  std::size_t listed;
};

struct ByteNeighbor {
  /// Half the squared distance and handicap.
  std::int32_t half_square;
  std::uint32_t row;
};

/// For each place in the panels of queries, the nearest points that it visited, nearest first.
/// What a query finds does not depend on which others ask.
std::vector<std::vector<ByteNeighbor>> search_bytes(const ByteSearch& search);

}  // namespace semisup
