#include "validation/held_out.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "model/inner_fit.hpp"
#include "validation/folds.hpp"

namespace semisup {

arma::mat held_out_probabilities(const Learner& learner, const Problem& problem, std::size_t folds,
                                 const Context& context, Unlabeled others) {
  const Labels& labels = problem.labels;
  const std::vector<Fold> dealt = problem_folds(problem, folds, context.seed);
  arma::mat held_out(labels.classes(), labels.labeled_rows().n_elem);
  for (std::size_t done = 0; const Fold& fold : dealt) {
    report_progress(context, {"holding out labels", done++, dealt.size()});
    const arma::uvec places = places_among_labeled(fold.held_out, labels);
    const Problem training = problem.with_labels(fold.training);
    // Known shares are those of all rows.
    const bool all = others == Unlabeled::kept || !problem.shares.empty();
    try {
      const Fit fit = fit_inner(learner, all ? training : training.select(labels.labeled_rows()),
                                quiet(context));
      held_out.cols(places) = fit.probabilities.cols(all ? fold.held_out : places);
    } catch (const NumericalError&) {
      continue;  // the other labels are too few for this learner, so these stay untried
    }
  }
  return held_out;
}

arma::uvec places_among_labeled(const arma::uvec& rows, const Labels& labels) {
  const arma::uvec labeled = labels.labeled_rows();
  arma::uvec places = rows;
  return places.transform(
      [&](arma::uword row) { return std::ranges::lower_bound(labeled, row) - labeled.begin(); });
}

}  // namespace semisup
