#include "table/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "table/balance.hpp"
#include "table/cell_text.hpp"
#include "table/off_topic.hpp"

namespace semisup {
namespace {

/// Spellings of one category go by the commonest.
void learn_categories(const TypedColumn& typed, const arma::uvec& rows, Column& column) {
  std::vector<std::size_t> counts(typed.values.size());
  for (const std::size_t row : rows) ++counts[typed.codes[row]];
  column.any_case = !case_matters(typed.values);
  std::unordered_map<std::string, Code> commonest;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    const std::string& value = typed.values[code];
    Code& best =
        commonest.emplace(column.any_case ? loose_spelling(value) : value, code).first->second;
    if (counts[code] > counts[best]) best = code;
  }
  for (const auto& [meaning, code] : commonest) column.categories.push_back(typed.values[code]);
  std::ranges::sort(column.categories);
  if (column.categories.empty()) column.categories.emplace_back();
}

void learn_vocabulary(const TermBags& bags, const arma::uvec& rows, std::size_t text_columns,
                      Column& column) {
  constexpr std::size_t most_terms = 100'000;
  std::vector<std::size_t> counts(bags.terms().size());
  for (const std::size_t row : rows) {
    for (const TermCount entry : bags[row]) ++counts[entry.term];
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
    column.idf.push_back(inverse_document_frequency(counts[code], rows.n_elem));
  }
  const std::size_t least_count =
      kept.size() < most_terms
          ? 2
          : counts[std::ranges::min(kept, {}, [&](Code code) { return counts[code]; })];
  column.usual = usual_texts(bags, rows, counts, least_count, text_columns);
  if (kept.empty())
    std::tie(column.terms, column.idf) = std::pair(std::vector{std::string()}, std::vector{1.0});
}

std::size_t count_gaps(const Features& numbers, std::size_t feature, const arma::uvec& rows) {
  if (!numbers.has_missing()) return 0;
  const auto count = [&](const auto& values) -> std::size_t {
    return std::ranges::count_if(rows,
                                 [&](auto row) { return std::isnan(values.at(feature, row)); });
  };
  return numbers.is_sparse() ? count(numbers.sparse()) : count(numbers.dense());
}

}  // namespace

bool gaps_are_informative(std::size_t gaps, std::size_t rows) {
  return gaps >= std::clamp<std::size_t>(rows / 100, 2, 20) && gaps < rows;
}

void learn_encoding(const TypedTable& table, const arma::uvec& rows, const Context& context,
                    Schema& schema) {
  std::vector<arma::uword> filled;
  std::ranges::set_difference(rows, table.blank_rows, std::back_inserter(filled));
  const arma::uvec taught(filled);
  schema.columns.clear();
  schema.dimensions = 0;
  std::size_t most_in_row = 0;
  const std::size_t text_columns =
      std::ranges::count(table.columns, ColumnKind::text, &TypedColumn::kind);
  for (const TypedColumn& typed : table.columns) {
    Column& column = schema.columns.emplace_back(Column{.name = typed.name,
                                                        .dates = typed.dates,
                                                        .unit = typed.unit,
                                                        .gap_code = typed.gap_code,
                                                        .first_year = typed.first_year,
                                                        .any_form = typed.any_form});
    if (typed.kind == ColumnKind::category) learn_categories(typed, taught, column);
    if (typed.kind == ColumnKind::text) learn_vocabulary(typed.bags, taught, text_columns, column);
    if (typed.kind == ColumnKind::embedding) column.length = typed.width;
    column.marks_gaps =
        typed.width > 0 &&
        gaps_are_informative(count_gaps(table.numbers, typed.first, taught), taught.n_elem);
    schema.dimensions += column.dimensions();
    most_in_row += typed.kind == ColumnKind::category ? 1 : column.dimensions();
  }
  // Dense features are faster for most learners, until nearly all of them are zeros.
  schema.sparse = table.numbers.is_sparse() || text_columns > 0 ||
                  schema.dimensions > std::max<std::size_t>(256, 8 * most_in_row);
  balance_columns(table, taught, context, schema);
}

}  // namespace semisup
