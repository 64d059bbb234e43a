#include "table/encoding.hpp"

#include <algorithm>
#include <cmath>

namespace semisup {
namespace {

void learn_categories(const TypedColumn& typed, const arma::uvec& rows, Column& column) {
  std::vector<bool> seen(typed.values.size());
  for (const std::size_t row : rows) seen[typed.codes[row]] = true;
  for (std::size_t code = 0; code < seen.size(); ++code) {
    if (seen[code]) column.categories.push_back(typed.values[code]);
  }
  if (column.categories.empty()) column.categories.emplace_back();
}

void learn_vocabulary(const TermBags& bags, const arma::uvec& rows, Column& column) {
  constexpr std::size_t most_terms = 100'000;
  std::vector<std::size_t> counts(bags.terms().size());
  for (const std::size_t row : rows) {
    const std::span<const Code> bag = bags[row];
    for (std::size_t i = 0; i < bag.size(); ++i) {
      counts[bag[i]] += static_cast<std::size_t>(i == 0 || bag[i] != bag[i - 1]);
    }
  }
  // A term of one row links it to no other, so it counts only if no term does better.
  const bool shared = std::ranges::any_of(counts, [](std::size_t count) { return count > 1; });
  std::vector<Code> kept;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > (shared ? 1 : 0)) kept.push_back(code);
  }
  if (kept.size() > most_terms) {
    std::ranges::stable_sort(kept, std::greater{}, [&](Code code) { return counts[code]; });
    kept.resize(most_terms);
    std::ranges::sort(kept);
  }
  for (const Code code : kept) {
    column.terms.push_back(bags.terms()[code]);
    column.idf.push_back(1 + std::log((1.0 + rows.n_elem) / (1.0 + counts[code])));
  }
  if (kept.empty())
    std::tie(column.terms, column.idf) = std::pair(std::vector{std::string()}, std::vector{1.0});
}

std::size_t count_gaps(const Features& numbers, std::size_t feature, const arma::uvec& rows) {
  if (!numbers.has_missing()) return 0;
  const arma::mat& values = numbers.dense();
  return std::ranges::count_if(rows, [&](auto row) { return std::isnan(values.at(feature, row)); });
}

/// The root of the summed variances of a list's numbers.
double list_spread(const arma::mat& numbers, const TypedColumn& typed, const arma::uvec& rows) {
  arma::running_stat_vec<arma::vec> statistics;
  for (const std::size_t row : rows) {
    const arma::vec list(numbers.colptr(row) + typed.first, typed.width);
    if (!list.has_nan()) statistics(list);
  }
  const double spread = statistics.count() > 1 ? std::sqrt(arma::accu(statistics.var(1))) : 0;
  return spread > 0 ? spread : 1;
}

/// A standardized number has the variance 1, and so has, at most, a category or a text of length 1.
/// But a text or a list says as much as many numbers do, so each gets the variance of all the
/// numbers and categories together.
void balance(const TypedTable& table, const arma::uvec& rows, std::vector<Column>& columns) {
  if (columns.size() < 2) return;
  const auto is_wide = [](const Column& column) {
    return !column.terms.empty() || column.length > 0;
  };
  const double narrow = columns.size() - std::ranges::count_if(columns, is_wide);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!is_wide(columns[j])) continue;
    columns[j].scale = std::sqrt(std::max(narrow, 1.0));
    if (columns[j].length == 0) continue;
    columns[j].scale /= list_spread(table.numbers.dense(), table.columns[j], rows);
  }
}

}  // namespace

bool gaps_are_informative(std::size_t gaps, std::size_t rows) {
  return gaps >= std::clamp<std::size_t>(rows / 100, 2, 20) && gaps < rows;
}

void learn_encoding(const TypedTable& table, const arma::uvec& rows, Schema& schema) {
  std::vector<arma::uword> filled;
  std::ranges::set_difference(rows, table.blank_rows, std::back_inserter(filled));
  const arma::uvec taught(filled);
  schema.columns.clear();
  schema.dimensions = 0;
  std::size_t most_in_row = 0;
  bool has_text = false;
  for (const TypedColumn& typed : table.columns) {
    Column& column = schema.columns.emplace_back(Column{.name = typed.name, .dates = typed.dates});
    if (typed.kind == ColumnKind::category) learn_categories(typed, taught, column);
    if (typed.kind == ColumnKind::text) learn_vocabulary(typed.bags, taught, column);
    if (typed.kind == ColumnKind::embedding) column.length = typed.width;
    column.marks_gaps =
        typed.width > 0 &&
        gaps_are_informative(count_gaps(table.numbers, typed.first, taught), taught.n_elem);
    schema.dimensions += column.dimensions();
    most_in_row += typed.kind == ColumnKind::category ? 1 : column.dimensions();
    has_text = has_text || typed.kind == ColumnKind::text;
  }
  balance(table, taught, schema.columns);
  // Dense features are faster for most learners, until nearly all of them are zeros.
  schema.sparse = has_text || schema.dimensions > std::max<std::size_t>(256, 8 * most_in_row);
}

}  // namespace semisup
