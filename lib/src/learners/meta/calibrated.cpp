#include "learners/meta/calibrated.hpp"

#include "data/drawn_rows.hpp"
#include "learners/meta/second_opinion.hpp"
#include "model/inner_fit.hpp"
#include "model/tempered_model.hpp"
#include "validation/calibration.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

class Calibrated final : public Learner {
 public:
  Calibrated(LearnerPtr method, bool all_held_out)
      : method_(std::move(method)), all_held_out_(all_held_out) {}

  std::string spec() const override { return method_->spec(); }
  Traits traits() const override { return method_->traits(); }

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override {
    Fit fit = fit_inner(*method_, problem, context);
    if (all_held_out_) {
      fit.held_out = held_out_probabilities(*method_, problem, held_out_folds, context);
    }
    calibrate(fit, *method_, problem, context);
    return fit;
  }

  LearnerPtr method_;
  bool all_held_out_;
};

}  // namespace

void calibrate(Fit& fit, const Learner& method, const Problem& problem, const Context& context) {
  const arma::uvec rows = judging_rows(problem.labels, context.seed);
  // A given graph cannot be sampled.
  const bool whole = problem.graph || rows.n_elem == problem.labels.rows();
  const Problem sample = whole ? problem : problem.select(rows);
  Context own = context;
  if (!whole) own.cache = {};  // the sample depends on the labels
  // One number needs few trials, and a fit loses little by a third of many labels.
  const std::size_t folds = arma::accu(sample.labels.counts()) > 500 ? 3 : 5;
  arma::mat held_out = fit.held_out.n_cols == sample.labels.labeled_rows().n_elem
                           ? fit.held_out
                           : held_out_probabilities(method, sample, folds, own);
  const TrialDesign design(sample);
  TemperatureGuess guess;
  // Beside more trials than this, it would have no say.
  if (arma::accu(design.trials(held_out).weights) < 5 * second_opinion_worth) {
    guess = second_opinion(method, sample, whole ? fit.probabilities : fit.probabilities.cols(rows),
                           own);
  }
  const double inverse_temperature =
      calibrate_held_out(held_out, design, loose_temperature_prior, guess);
  temper(fit, inverse_temperature);
  fit.summary.figures["calibration_power"] = inverse_temperature;
  if (whole) {
    fit.held_out = std::move(held_out);
  } else if (!fit.held_out.empty()) {
    fit.held_out = tempered(fit.held_out, inverse_temperature);
  }
}

LearnerPtr calibrated(LearnerPtr method, bool all_held_out) {
  return std::make_shared<Calibrated>(std::move(method), all_held_out);
}

}  // namespace semisup
