#include "explanation/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <span>

#include "data/feature_storage.hpp"
#include "numeric/view.hpp"
#include "table/cell_text.hpp"
#include "table/terms.hpp"

namespace semisup {
namespace {

std::span<const RowEntries::value_type> entries_within(const RowEntries& row,
                                                       const ColumnSpan& span) {
  const auto from = [&](std::size_t feature) {
    return std::ranges::lower_bound(row, feature, {}, &RowEntries::value_type::first);
  };
  return {from(span.first), from(span.first + span.count)};
}

std::string date_text(double days) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(std::floor(days))))};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

}  // namespace

RowEntries entries_of(const Features& features, std::size_t row) {
  RowEntries entries;
  const auto add = [&](std::size_t feature, double value) {
    if (value != 0) entries.emplace_back(feature, value);
  };
  if (features.is_sparse()) {
    for_each_entry(features.sparse(), row, add);
  } else {
    const arma::mat values = dense_rows(features, {.begin = row, .end = row + 1});
    for (std::size_t j = 0; j < values.n_elem; ++j) add(j, values[j]);
  }
  return entries;
}

Features features_of(const std::vector<RowEntries>& rows, std::size_t dimensions, bool sparse) {
  if (!sparse) {
    arma::mat samples(dimensions, rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const auto& [feature, value] : rows[i]) samples.at(feature, i) = value;
    }
    return samples;
  }
  std::vector<arma::uword> starts{0};
  std::vector<arma::uword> indices;
  std::vector<double> values;
  for (const RowEntries& row : rows) {
    for (const auto& [feature, value] : row) {
      indices.push_back(feature);
      values.push_back(value);
    }
    starts.push_back(values.size());
  }
  return arma::sp_mat(arma::uvec(indices), arma::uvec(starts), arma::vec(values), dimensions,
                      rows.size());
}

CellLayout::CellLayout(const Schema& schema, const Features& features, arma::vec blanks)
    : blanks_(std::move(blanks)),
      first_index_(schema.first_index.value_or(0)),
      sparse_(features.is_sparse()) {
  std::size_t first = 0;
  for (const Column& column : schema.columns) {
    columns_.push_back({{column.name, column.kind(), first, column.dimensions()}, &column});
    first += column.dimensions();
  }
  if (!columns_.empty()) return;
  constexpr std::size_t most_columns = 256;
  if (features.dimensions() > most_columns) {
    const ColumnKind kind = sparse_ ? ColumnKind::text : ColumnKind::embedding;
    columns_.push_back({{"features", kind, 0, features.dimensions()}});
    return;
  }
  for (std::size_t j = 0; j < features.dimensions(); ++j) {
    columns_.push_back({{fmt::format("feature {}", j + first_index_), ColumnKind::number, j}});
  }
}

std::optional<std::size_t> CellLayout::stem_feature(const Cell& cell) const {
  const Source& source = columns_[cell.column];
  if (source.column == nullptr) return {};
  const std::vector<std::string>& terms = source.column->terms;
  const std::string& word = terms[*cell.word - source.first];
  const std::string stem = stem_of(word);
  const auto found = std::ranges::lower_bound(terms, stem);
  if (found == terms.end() || *found != stem || stem == word) return {};
  return source.first + (found - terms.begin());
}

std::vector<Cell> CellLayout::cells_of(const RowEntries& row) const {
  std::vector<Cell> cells;
  std::vector<std::size_t> stems;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (!is_text(column)) {
      // To name a sole vector would say nothing.
      if (columns_.size() > 1 || columns_[0].kind != ColumnKind::embedding)
        cells.push_back({column});
      continue;
    }
    for (const auto& [feature, value] : entries_within(row, columns_[column])) {
      if (const auto stem = stem_feature(cells.emplace_back(Cell{column, feature})))
        stems.push_back(*stem);
    }
  }
  std::ranges::sort(stems);
  std::erase_if(cells, [&](const Cell& cell) {
    return cell.word && std::ranges::binary_search(stems, *cell.word);
  });
  return cells;
}

std::vector<std::size_t> CellLayout::features_of(const Cell& cell) const {
  if (cell.word) {
    const std::optional<std::size_t> stem = stem_feature(cell);
    if (!stem) return {*cell.word};
    return {std::min(*stem, *cell.word), std::max(*stem, *cell.word)};
  }
  std::vector<std::size_t> features(columns_[cell.column].count);
  std::iota(features.begin(), features.end(), columns_[cell.column].first);
  return features;
}

RowEntries CellLayout::without(const RowEntries& row, const Cell& cell) const {
  const Source& source = columns_[cell.column];
  RowEntries rest = row;
  if (cell.word) {
    const std::optional<std::size_t> stem = stem_feature(cell);
    std::erase_if(
        rest, [&](const auto& entry) { return entry.first == cell.word || entry.first == stem; });
    return rest;
  }
  std::erase_if(rest, [&](const auto& entry) {
    return entry.first >= source.first && entry.first < source.first + source.count;
  });
  // As the reader does with a category that it does not know.
  const bool many_sparse = sparse_ && source.kind == ColumnKind::category && source.count > 1;
  if (source.kind == ColumnKind::text || many_sparse) return rest;
  // The mark of a gap stays 0: that a value is missing may itself speak for a class.
  const bool marks_gaps = source.column != nullptr && source.column->marks_gaps;
  const auto kept = std::ssize(rest);
  for (std::size_t j = source.first; j < source.first + source.count - (marks_gaps ? 1 : 0); ++j) {
    rest.emplace_back(j, blanks_[j]);
  }
  std::ranges::inplace_merge(rest, rest.begin() + kept, {}, &RowEntries::value_type::first);
  return rest;
}

std::string CellLayout::word_text(const Cell& cell) const {
  const Source& source = columns_[cell.column];
  if (source.column == nullptr) return fmt::format("feature {}", *cell.word + first_index_);
  return source.column->terms[*cell.word - source.first];
}

std::string CellLayout::describe(const RowEntries& row, const Cell& cell) const {
  const Source& source = columns_[cell.column];
  if (cell.word) {
    const std::string word = word_text(cell);
    if (word.starts_with('#')) return fmt::format("a {}-digit number", word.size());
    return source.column == nullptr ? word : excerpt(word);
  }
  const auto entries = entries_within(row, source);
  const double value = entries.empty() ? 0 : entries[0].second;
  if (std::isnan(value)) return source.name + " is missing";
  if (source.kind == ColumnKind::embedding) return source.name;
  if (source.kind == ColumnKind::number) {
    const bool is_date = source.column != nullptr && source.column->dates;
    return fmt::format("{} = {}", source.name,
                       is_date ? date_text(value) : fmt::format("{:.7g}", value));
  }
  if (source.count > 1 && entries.empty()) return source.name + " is missing";
  const std::size_t place = source.count > 1 ? entries[0].first - source.first : entries.size();
  const std::string& category = source.column->categories.at(place);
  return source.name + (category.empty() ? " is missing" : " = " + excerpt(category));
}

}  // namespace semisup
