#include "table/balance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "numeric/view.hpp"
#include "table/encoder.hpp"

// The inner product of two random centered rows has the spread ‖C‖, the Frobenius norm of their
// covariance. That is √p for p independent standardized numbers. Equal total variances would not
// do: a text spreads its variance over thousands of terms, so all texts are about equally far
// apart, and a single number would choose the neighbors.

namespace semisup {
namespace {

/// A few hundred rows that differ, chosen by their contents so that their order does not matter.
/// `key` gives a row's hash, or 0 to pass it over.
arma::uvec distinct_sample(const arma::uvec& rows, const auto& key) {
  constexpr std::size_t most = 400;
  std::map<std::uint64_t, arma::uword> least;
  for (const std::size_t row : rows) {
    const std::uint64_t own = key(row);
    if (own == 0 || (least.size() == most && own >= least.rbegin()->first)) continue;
    least.emplace(own, row);
    if (least.size() > most) least.erase(std::prev(least.end()));
  }
  arma::uvec sample(least.size());
  std::ranges::transform(least, sample.begin(), [](const auto& entry) { return entry.second; });
  return sample;
}

/// The root mean square of the centered inner products of different rows; 0 if there are none.
double similarity_spread(arma::mat products) {
  const double n = products.n_rows;
  if (n < 2) return 0;
  products.each_row() -= arma::mean(products, 0).eval();
  products.each_col() -= arma::mean(products, 1).eval();
  products.diag().zeros();
  return arma::norm(products, "fro") / std::sqrt(n * (n - 1));
}

double list_spread(const arma::mat& numbers, const TypedColumn& typed, const arma::uvec& rows) {
  const arma::uvec sample = distinct_sample(rows, [&](std::size_t row) {
    const arma::mat list(numbers.colptr(row) + typed.first, typed.width, 1);
    return list.has_nan() ? 0 : hash(list);
  });
  if (sample.empty()) return 0;
  arma::mat lists =
      numbers(arma::regspace<arma::uvec>(typed.first, typed.first + typed.width - 1), sample);
  lists.each_col() -= arma::mean(lists, 1).eval();
  return similarity_spread(lists.t() * lists);
}

double text_spread(const Features& features, Block terms, const arma::uvec& rows) {
  const arma::uvec sample = distinct_sample(rows, [&](std::size_t row) {
    std::vector<double> entries;
    for_each_entry(features.sparse(), row, [&](std::size_t feature, double value) {
      if (feature >= terms.begin && feature < terms.end)
        entries.push_back(feature - terms.begin + value);
    });
    return entries.empty() ? 0 : hash(arma::vec(entries));
  });
  if (sample.empty()) return 0;
  const arma::sp_mat texts = features.select(sample).sparse().rows(terms.begin, terms.last());
  return similarity_spread(arma::mat(texts.t() * texts));
}

}  // namespace

void balance_columns(const TypedTable& table, const arma::uvec& rows, const Context& context,
                     Schema& schema) {
  const auto is_text = [](const Column& column) { return column.kind() == ColumnKind::text; };
  const auto is_narrow = [&](const Column& column) {
    return !is_text(column) && column.length == 0;
  };
  const std::size_t narrow = std::ranges::count_if(schema.columns, is_narrow);
  if (schema.columns.size() < 2 || narrow == schema.columns.size()) return;
  const SerialBlas serial;
  Remarks unseen;
  const Features unscaled = std::ranges::any_of(schema.columns, is_text)
                                ? encode(table, schema, context, unseen)
                                : Features();
  const double wanted = std::sqrt(std::max<std::size_t>(narrow, 1));
  for (std::size_t j = 0, first = 0; j < schema.columns.size(); ++j) {
    Column& column = schema.columns[j];
    const Block features{first, first + column.dimensions()};
    first = features.end;
    if (is_narrow(column)) continue;
    const double spread = is_text(column)
                              ? text_spread(unscaled, features, rows)
                              : list_spread(table.numbers.dense(), table.columns[j], rows);
    if (const double scale = std::sqrt(wanted / spread); std::isnormal(scale)) column.scale = scale;
  }
}

}  // namespace semisup
