#include "learners/meta/labeled_rest.hpp"

#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/generative/rest.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "validation/held_out.hpp"
#include "validation/weighting.hpp"

namespace semisup {
namespace {

/// Of the fit that found the rest without its labels, and of the `plain` one.
arma::vec rest_blend_weights(const Fit& found, const Fit& plain, const Problem& problem) {
  const arma::vec counts = label_weights(problem);
  const arma::vec priors{arma::mean(counts.head(counts.n_elem - 1)), counts.back()};
  if (plain.held_out.empty() || problem.labels.counts().back() < 2)
    return arma::normalise(priors, 1);
  // The labels hardly move the clusters, so their answers are as good as held out.
  arma::mat answers = found.probabilities.cols(problem.labels.labeled_rows());
  answers.each_row() %= arma::sum(plain.held_out, 0);
  const TrialDesign design(problem);
  Rivals rivals{.rate = tuning::weighting_rate};
  rivals.add(priors[0], design.trials(answers));
  rivals.add(priors[1], design.trials(plain.held_out));
  return rivals.weights();
}

class LabeledRest final : public Learner {
 public:
  LabeledRest(LearnerPtr method, LearnerPtr finder)
      : method_(std::move(method)), finder_(std::move(finder)) {}

  std::string spec() const override { return finder_->spec(); }
  Traits traits() const override { return finder_->traits(); }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    const Labels& labels = problem.labels;
    const arma::uvec known =
        labels.labeled_rows().eval()(arma::find(given_classes(labels) + 1 < labels.classes()));
    Fit fit = fit_inner(*finder_, problem.with_labels(labels.keep(known)), context);
    if (labels.counts().back() == 0) return fit;

    // The labels' counts say nothing of how large the rest is.
    Problem as_class = problem;
    as_class.rest = false;
    if (as_class.shares.empty()) {
      as_class.shares =
          arma::normalise(fit.probabilities * problem.row_weights() + label_weights(problem), 1);
    }
    Fit plain = fit_inner(*method_, as_class, context);
    if (plain.held_out.empty())
      plain.held_out = held_out_probabilities(*method_, as_class, 5, context);
    const arma::vec weights = rest_blend_weights(fit, plain, as_class);
    fit.probabilities = weights[0] * fit.probabilities + weights[1] * plain.probabilities;
    fit.model = std::make_shared<BlendModel>(std::vector{fit.model, plain.model}, weights);
    fit.baseline.reset();
    return fit;
  }

  LearnerPtr method_;
  LearnerPtr finder_;
};

}  // namespace

LearnerPtr with_labeled_rest(LearnerPtr method, const Problem& problem) {
  LearnerPtr finder = with_rest(method, problem);
  if (finder == method || problem.labels.counts().back() == 0) return finder;
  return std::make_shared<LabeledRest>(std::move(method), std::move(finder));
}

}  // namespace semisup
