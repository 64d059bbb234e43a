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
  Random random(context.seed, "folds");
  const std::vector<Fold> dealt = label_folds(labels, units_of(problem), folds, random);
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

arma::uvec places_among_labeled(const arma::uvec& rows, const Labels& labels) {
  const arma::uvec labeled = labels.labeled_rows();
  arma::uvec places = rows;
  return places.transform(
      [&](arma::uword row) { return std::ranges::lower_bound(labeled, row) - labeled.begin(); });
}

}  // namespace semisup
