#pragma once

#include <algorithm>
#include <semisup/labels.hpp>
#include <span>
#include <vector>

#include "core/parallel.hpp"

namespace semisup {

/// Labels that take memory only for the rows that have one.
struct GivenLabels {
  struct Entry {
    std::size_t row;
    std::size_t label;
  };

  std::size_t rows = 0;
  /// By ascending row. A member of a team may hold only those of its own rows.
  std::vector<Entry> entries{};
  /// For each class.
  arma::uvec counts{};

  std::span<const Entry> within(Block block) const {
    return {std::ranges::lower_bound(entries, block.begin, {}, &Entry::row),
            std::ranges::lower_bound(entries, block.end, {}, &Entry::row)};
  }

  /// There may be more `classes` than have a label.
  Labels of(Block block, std::size_t classes = 0) const {
    std::vector<Label> labels(block.size());
    for (const auto& [row, label] : within(block)) labels[row - block.begin] = label;
    return {std::move(labels), std::max<std::size_t>(classes, counts.n_elem)};
  }

  /// Of some rows, which ascend.
  Labels select(const arma::uvec& some) const {
    std::vector<Label> labels(some.n_elem);
    for (const auto& [row, label] : entries) {
      const auto found = std::ranges::lower_bound(some, row);
      if (found != some.end() && *found == row) labels[found - some.begin()] = label;
    }
    return {std::move(labels), counts.n_elem};
  }

  Labels all() const { return of({0, rows}); }
};

}  // namespace semisup
