#include "learners/automatic/blend.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "learners/automatic/constants.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "model/iterations.hpp"
#include "model/share_model.hpp"
#include "validation/label_shift.hpp"
#include "validation/verdict.hpp"
#include "validation/weighting.hpp"

namespace semisup {
namespace {

/// The candidates that are still in, or only the baselines among them.
Rivals rivals_among(const std::vector<CandidateFit>& candidates, const Problem& problem,
                    bool baselines) {
  Rivals rivals{.rate = tuning::weighting_rate};
  for (const CandidateFit& candidate : candidates) {
    if (!candidate.skipped.empty() || (baselines && !candidate.spec.is_baseline())) continue;
    rivals.add(candidate.prior, trials_of(candidate.fit.held_out, problem));
  }
  return rivals;
}

/// One for each candidate.
arma::vec candidate_weights(const std::vector<CandidateFit>& candidates, const Rivals& rivals) {
  const arma::vec shares = rivals.weights();
  arma::vec weights(candidates.size());
  for (std::size_t c = 0, r = 0; c < candidates.size(); ++c) {
    if (candidates[c].skipped.empty()) weights[c] = shares[r++];
  }
  return arma::normalise(weights.clean(tuning::least_relative_weight * weights.max()), 1);
}

/// The greatest weight first.
std::vector<Candidate> standings(const std::vector<CandidateFit>& candidates,
                                 const arma::vec& weights, const Problem& problem) {
  std::vector<Candidate> all;
  for (std::size_t c = 0; const CandidateFit& candidate : candidates) {
    Candidate& standing = all.emplace_back(candidate.spec.name(), weights[c++]);
    standing.skipped = candidate.skipped;
    if (!standing.skipped.empty()) continue;
    const Trials trials = trials_of(candidate.fit.held_out, problem);
    if (trials.size() == 0) continue;
    standing.accuracy = arma::mean(trials.hits());
    standing.brier_score = arma::mean(trials.weights % trials.brier_scores());
  }
  std::ranges::stable_sort(all, std::greater{}, &Candidate::weight);
  return all;
}

/// Each warning once, under the first member that gives it. The members' iterations are cut short
/// on purpose, and their notes are of views that the user never sees.
void pass_on_remarks(const CandidateFit& member, std::vector<std::string>& said, Summary& summary) {
  Summary cut_short;
  record_stop(cut_short, false, member.fit.summary.iterations);
  Summary remarks{.graph_seconds = member.fit.summary.graph_seconds};
  for (const std::string& warning : member.fit.summary.warnings) {
    if (warning == cut_short.warnings.at(0) || std::ranges::count(said, warning) > 0) continue;
    said.push_back(warning);
    remarks.warnings.push_back(warning);
  }
  adopt(summary, remarks, member.spec.name());
}

/// A row is unreached only if no member reaches it.
Fit weighted_mean(const std::vector<CandidateFit>& candidates, const arma::vec& weights,
                  double power) {
  const arma::uvec members = arma::find(weights);
  const Fit& first = candidates[members[0]].fit;
  Fit fit{.probabilities = arma::zeros(arma::size(first.probabilities)),
          .unreached = first.unreached,
          .held_out = first.held_out};
  std::vector<ModelPtr> models;
  std::vector<std::string> said;
  for (const std::size_t c : members) {
    const Fit& member = candidates[c].fit;
    fit.probabilities += weights[c] * member.probabilities;
    fit.unreached = arma::intersect(fit.unreached, member.unreached);
    models.push_back(member.model);
    pass_on_remarks(candidates[c], said, fit.summary);
  }
  fit.probabilities = tempered(fit.probabilities, power);
  fit.model = std::make_shared<BlendModel>(std::move(models), weights(members), power);
  if (!fit.unreached.empty()) {
    const std::string warning = count_of(fit.unreached.n_elem, "row has", "rows have") +
                                " no path to a label; label a row in each part of the graph";
    fit.summary.warnings.insert(fit.summary.warnings.begin(), warning);
  }
  fit.summary.stop_reason = "blended " + count_of(members.n_elem, "candidate");
  fit.summary.figures["calibration_power"] = power;
  return fit;
}

/// Equally many labels in each class were chosen by class, and say nothing of the classes' sizes.
/// The held-out answers stay as they are: they are of rows with the labels' shares.
void correct_shares(Fit& fit, const Problem& problem) {
  const arma::uvec counts = problem.labels.counts();
  const arma::uvec open = problem.labels.unlabeled_rows();
  const arma::vec weights = problem.row_weights();
  const arma::vec labeled = weights(problem.labels.labeled_rows());
  const bool even = counts.min() == counts.max() && labeled.min() == labeled.max();
  if (!even || !problem.shares.empty() || counts[0] <= tuning::labels_for_shares ||
      open.n_elem < labeled.n_elem) {
    return;
  }
  const double pull =
      std::max(tuning::least_pull, std::pow(tuning::labels_for_shares / counts[0], 2));
  const arma::vec equal(counts.n_elem, arma::fill::value(1.0 / counts.n_elem));
  const arma::vec shares = shifted_shares(fit.probabilities.cols(open), weights(open), equal, pull);
  fit.probabilities = arma::normalise(fit.probabilities.each_col() % shares, 1);
  fit.probabilities.cols(fit.unreached).fill(equal[0]);
  fit.model = std::make_shared<ShareModel>(fit.model, shares);
  fit.summary.notes.emplace_back(
      "each class has equally many labels, so their shares were estimated from the unlabeled rows");
}

}  // namespace

Fit blend(std::vector<CandidateFit> candidates, const Problem& problem,
          const AutoOptions& options) {
  for (CandidateFit& candidate : candidates) {
    if (!candidate.skipped.empty()) continue;
    temper(candidate.fit, candidate.power);
    candidate.fit.held_out = tempered(candidate.fit.held_out, candidate.power);
  }
  const Rivals rivals = rivals_among(candidates, problem, false);
  const arma::vec weights = candidate_weights(candidates, rivals);
  const Trials trials = rivals.blended_trials();
  const double power = calibration_power(trials, tuning::blend_power);
  Fit fit = weighted_mean(candidates, weights, power);
  fit.held_out.cols(arma::find(arma::sum(fit.held_out, 0))) = tempered(trials.probabilities, power);

  const Rivals baselines = rivals_among(candidates, problem, true);
  const bool comparable = !baselines.trials.empty() && !problem.labels.unlabeled_rows().empty();
  fit.summary.assessment =
      assess(trials, comparable ? std::optional(baselines.blended_trials()) : std::nullopt);
  fit.summary.assessment->candidates = standings(candidates, weights, problem);
  if (options.without != AutoPart::shares) correct_shares(fit, problem);
  if (trials.size() == 0) {
    fit.summary.warnings.emplace_back(
        "no class has a second label, so the candidates could not be judged, and the confidences "
        "are not calibrated");
  }
  return fit;
}

}  // namespace semisup
