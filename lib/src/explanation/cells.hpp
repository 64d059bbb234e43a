#pragma once

#include <optional>
#include <semisup/dataset.hpp>
#include <string>
#include <vector>

namespace semisup {

/// A row's features that are not 0, ascending, with their values.
using RowEntries = std::vector<std::pair<std::size_t, double>>;

RowEntries entries_of(const Features& features, std::size_t row);
Features features_of(const std::vector<RowEntries>& rows, std::size_t dimensions, bool sparse);

/// What a reason can name: a row's cell in some column, or one word of it.
struct Cell {
  std::size_t column = 0;
  /// The word's feature.
  std::optional<std::size_t> word{};
};

/// The input's columns, and which features a cell is. Without a table, each feature counts as a
/// column; but many dense ones are one vector, and many sparse ones are like the words of one text.
class CellLayout {
 public:
  /// `blanks` has, for each feature, the value that stands in for a missing one.
  CellLayout(const Schema& schema, const Features& features, arma::vec blanks);

  std::size_t columns() const { return columns_.size(); }
  const std::string& name(std::size_t column) const { return columns_[column].name; }
  bool is_text(std::size_t column) const { return columns_[column].kind == ColumnKind::text; }

  /// Each cell of the row that is not text, and each of its words.
  std::vector<Cell> cells_of(const RowEntries& row) const;
  /// Ascending.
  std::vector<std::size_t> features_of(const Cell& cell) const;
  /// The row as if that cell were blank, or lacked that word.
  RowEntries without(const RowEntries& row, const Cell& cell) const;

  std::string word_text(const Cell& cell) const;
  /// Such as: mass = 5200
  std::string describe(const RowEntries& row, const Cell& cell) const;

 private:
  struct Source : ColumnSpan {
    /// Null without a table.
    const Column* column = nullptr;
  };

  /// The feature of the word's first letters, which comes and goes with it.
  std::optional<std::size_t> stem_feature(const Cell& cell) const;

  std::vector<Source> columns_;
  arma::vec blanks_;
  std::size_t first_index_;
  bool sparse_;
};

}  // namespace semisup
