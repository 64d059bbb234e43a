#pragma once

#include <semisup/report.hpp>

#include "report/figure.hpp"

namespace semisup::report {

/// A fit, as its report shows it.
struct ShownFit {
  const Dataset& data;
  const Fit& fit;
  std::vector<Suggestion> suggestions;
  /// Unset if they were not looked for.
  std::optional<std::vector<Suspect>> suspects;
  /// Each row's label, or else the fit's answer; the number of classes if it has neither.
  arma::uvec answered;

  const Labels& labels() const { return data.problem.labels; }
  std::size_t classes() const { return labels().classes(); }
  std::string class_name(std::size_t k) const;
  /// The probability of each inferred row's answer.
  arma::vec confidences() const;
  /// How many rows of each class were inferred.
  arma::vec inferred_counts() const;
};

Figure map_figure(const ShownFit& labeling, const Context& context);

/// The histogram of confidence, and the classes' sizes.
Figure answers_figure(const ShownFit& labeling);

}  // namespace semisup::report
