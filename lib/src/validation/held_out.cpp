#include "validation/held_out.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "data/targets.hpp"
#include "model/inner_fit.hpp"
#include "validation/folds.hpp"

namespace semisup {

arma::mat held_out_probabilities(const Learner& learner, const Problem& problem, std::size_t folds,
                                 const Context& context) {
  const Labels& labels = problem.labels;
  const std::vector<Fold> dealt = problem_folds(problem, folds, context.seed);
  arma::mat held_out(labels.classes(), labels.labeled_rows().n_elem);
  for (std::size_t done = 0; const Fold& fold : dealt) {
    report_progress(context, {"holding out labels", done++, dealt.size()});
    const Fit fit = fit_inner(learner, problem.with_labels(fold.training), quiet(context));
    held_out.cols(places_among_labeled(fold.held_out, labels)) =
        fit.probabilities.cols(fold.held_out);
  }
  return held_out;
}

arma::vec Trials::hits() const {
  if (classes.empty()) return {};
  return arma::conv_to<arma::vec>::from(arma::index_max(probabilities, 0).t() == classes);
}

arma::vec Trials::brier_scores() const {
  arma::mat errors = probabilities;
  for (std::size_t i = 0; i < size(); ++i) errors(classes[i], i) -= 1;
  return arma::sum(arma::square(errors), 0).t();
}

Trials trials_of(const arma::mat& held_out, const Labels& labels) {
  const arma::uvec tried = arma::find(arma::sum(held_out, 0));
  return {held_out.cols(tried), given_classes(labels)(tried)};
}

Trials trials_of(const arma::mat& held_out, const Problem& problem) {
  Trials trials = trials_of(held_out, problem.labels);
  if (problem.weights.empty() || trials.size() == 0) return trials;
  const arma::uvec rows = problem.labels.labeled_rows()(arma::find(arma::sum(held_out, 0)));
  trials.weights = trials.size() * arma::normalise(problem.weights(rows), 1);
  return trials;
}

arma::uvec places_among_labeled(const arma::uvec& rows, const Labels& labels) {
  const arma::uvec labeled = labels.labeled_rows();
  arma::uvec places = rows;
  return places.transform(
      [&](arma::uword row) { return std::ranges::lower_bound(labeled, row) - labeled.begin(); });
}

}  // namespace semisup
