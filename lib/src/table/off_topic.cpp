#include "table/off_topic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace semisup {
namespace {

/// `idf` has an entry for each of the bags' terms. The text has at least one.
double rarity_of(std::span<const TermCount> text, const std::vector<double>& idf) {
  double sum = 0;
  for (const TermCount entry : text) sum += idf[entry.term];
  return sum / text.size();
}

/// The value that a new one exceeds with a chance of at most `risk`. There are 1 / risk or more.
double conformal_bound(std::vector<double> values, double risk) {
  const auto beyond = std::max<std::size_t>(1, risk * (values.size() + 1));
  std::ranges::nth_element(values, values.end() - beyond);
  return *(values.end() - beyond);
}

}  // namespace

double inverse_document_frequency(std::size_t count, std::size_t rows) {
  return 1 + std::log((1.0 + rows) / (1.0 + count));
}

std::optional<UsualTexts> usual_texts(const TermBags& bags, const arma::uvec& rows,
                                      const std::vector<std::size_t>& counts,
                                      std::size_t least_count, std::size_t text_columns) {
  // How often a text of the table's own kind is taken for too rare, and for too long or too short.
  const double rarity_risk = 0.02 / text_columns;
  const double length_risk = 0.0025 / text_columns;
  const double unknown_idf = inverse_document_frequency(0, rows.n_elem);
  std::vector<double> idf;
  idf.reserve(counts.size());
  for (const std::size_t count : counts) {
    idf.push_back(count > least_count ? inverse_document_frequency(count - 1, rows.n_elem)
                                      : unknown_idf);
  }
  std::vector<double> rarities;
  std::vector<double> lengths;
  std::vector<double> negated_lengths;
  for (const std::size_t row : rows) {
    if (bags[row].empty()) continue;
    rarities.push_back(rarity_of(bags[row], idf));
    negated_lengths.push_back(-lengths.emplace_back(bags[row].size()));
  }
  if (rarity_risk * rarities.size() < 1) return {};
  const double most_rarity = conformal_bound(std::move(rarities), rarity_risk);
  // Too few texts cannot show that a length is as rare as that.
  if (length_risk * lengths.size() < 1)
    return UsualTexts{unknown_idf, most_rarity, 0, std::numeric_limits<double>::max()};
  return UsualTexts{unknown_idf, most_rarity,
                    -conformal_bound(std::move(negated_lengths), length_risk),
                    conformal_bound(std::move(lengths), length_risk)};
}

arma::uvec off_topic_rows(const TypedTable& table, const Schema& schema) {
  arma::uvec marks;
  for (std::size_t j = 0; j < schema.columns.size(); ++j) {
    const Column& column = schema.columns[j];
    if (!column.usual) continue;
    const auto [unknown_idf, most_rarity, least_terms, most_terms] = *column.usual;
    const TermBags& bags = table.columns[j].bags;
    std::vector<double> idf;
    // Both lists of terms are sorted.
    auto known = column.terms.begin();
    for (const std::string& term : bags.terms()) {
      while (known != column.terms.end() && *known < term) ++known;
      const bool found = known != column.terms.end() && *known == term;
      idf.push_back(found ? column.idf[known - column.terms.begin()] : unknown_idf);
    }
    marks.resize(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::span<const TermCount> text = bags[row];
      if (text.empty()) continue;
      // The margin is for rounding, where all texts are equally rare.
      if (text.size() < least_terms || text.size() > most_terms ||
          rarity_of(text, idf) > most_rarity + 1e-9)
        marks[row] = 1;
    }
  }
  return arma::find(marks);
}

}  // namespace semisup
