#pragma once

#include <vector>

#include "table/dictionary.hpp"
#include "table/source.hpp"

namespace semisup {

/// Copies of some of a table's rows. Their places still refer to the table's sources.
class HeldRows {
 public:
  /// `skipped` rows of the table lie between the last one and this.
  void add(const Row& row, std::size_t skipped = 0);
  std::size_t size() const { return rows_.size(); }
  void for_each(const RowVisitor& visit) const;

 private:
  struct Held {
    Place place;
    std::size_t skipped;
    bool has_numbers;
    bool is_sparse;
  };

  std::vector<Held> rows_;
  std::size_t width_ = 0;
  /// Of a sparse row only the listed ones.
  TextList cells_;
  /// Of the sparse rows: how many columns each lists, and then those.
  std::vector<std::uint32_t> listed_;
  /// Of the rows that have numbers: those of all cells end to end, and how many each cell has.
  std::vector<double> numbers_;
  std::vector<std::uint32_t> lengths_;
};

}  // namespace semisup
