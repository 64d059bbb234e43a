#include "learners/automatic/blend.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "model/blend_model.hpp"
#include "model/inner_fit.hpp"
#include "model/share_model.hpp"
#include "validation/label_shift.hpp"
#include "validation/weighting.hpp"

namespace semisup {
namespace {

/// The candidates that were not skipped, or only the baselines among them.
Rivals rivals_among(const std::vector<CandidateFit>& candidates, const TrialDesign& design,
                    bool baselines) {
  Rivals rivals{.rate = tuning::weighting_rate};
  for (const CandidateFit& candidate : candidates) {
    if (!candidate.skipped.empty() || (baselines && !candidate.spec.is_baseline())) continue;
    const arma::mat& held_out = candidate.fit.held_out;
    rivals.add(candidate.prior, design.trials(held_out),
               candidate.held_out_priors(tried_places(held_out)));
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
                                 const arma::vec& weights, const TrialDesign& design) {
  std::vector<Candidate> all;
  for (std::size_t c = 0; const CandidateFit& candidate : candidates) {
    Candidate& standing = all.emplace_back(candidate.spec.name(), weights[c++]);
    standing.skipped = candidate.skipped;
    if (!standing.skipped.empty()) continue;
    const Trials trials = design.trials(candidate.fit.held_out);
    if (trials.size() == 0) continue;
    const arma::vec shares = arma::normalise(trials.weights, 1);
    standing.accuracy = std::min(1.0, arma::dot(shares, trials.hits()));
    standing.brier_score = arma::dot(shares, trials.brier_scores());
  }
  std::ranges::stable_sort(all, std::greater{}, &Candidate::weight);
  return all;
}

/// Each warning once, under the first member that gives it. The members' iterations are cut short
/// on purpose, and their notes are of views that the user never sees.
void pass_on_remarks(const CandidateFit& member, Remarks& said, Summary& summary) {
  Summary remarks{.graph_seconds = member.fit.summary.graph_seconds};
  for (const Remark& warning : member.fit.summary.warnings) {
    if (warning.topic() == Topic::iteration_limit || std::ranges::count(said, warning) > 0)
      continue;
    said.push_back(warning);
    remarks.warnings.push_back(warning);
  }
  adopt(summary, remarks, member.spec.name());
}

/// A row is unreached only if no member reaches it.
Fit weighted_mean(const std::vector<CandidateFit>& candidates, const arma::vec& weights,
                  double inverse_temperature) {
  const arma::uvec members = arma::find(weights);
  const Fit& first = candidates[members[0]].fit;
  Fit fit{.probabilities = arma::zeros(arma::size(first.probabilities)),
          .unreached = first.unreached};
  std::vector<ModelPtr> models;
  Remarks said;
  for (const std::size_t c : members) {
    const Fit& member = candidates[c].fit;
    fit.probabilities += weights[c] * member.probabilities;
    fit.unreached = arma::intersect(fit.unreached, member.unreached);
    models.push_back(member.model);
    pass_on_remarks(candidates[c], said, fit.summary);
  }
  fit.model = std::make_shared<BlendModel>(std::move(models), weights(members));
  temper(fit, inverse_temperature);
  if (!fit.unreached.empty()) {
    const std::string warning = count_of(fit.unreached.n_elem, "row has", "rows have") +
                                " no path to a label; label a row in each part of the graph";
    fit.summary.warnings.emplace(fit.summary.warnings.begin(), Topic::unreached, warning);
  }
  fit.summary.stop_reason = "blended " + count_of(members.n_elem, "candidate");
  fit.summary.figures["calibration_power"] = inverse_temperature;
  return fit;
}

/// Labels that were chosen class by class say nothing of the classes' sizes, so those are estimated
/// from the unlabeled rows. The labels' own shares count as one observation against that estimate.
/// It counts as the labels on both sides of a border, times their skill: overlapping classes tell
/// little.
void correct_shares(Fit& fit, const Problem& problem, const Trials& trials) {
  const arma::uvec rows = problem.labels.unlabeled_rows();
  if (!problem.shares.empty() || rows.empty() || trials.size() == 0) return;
  const arma::vec counts = label_weights(problem);
  const arma::vec weights = problem.row_weights()(rows);
  // A quota is missed by about one label. Random counts differ by much more.
  const double by_quota = std::exp(-arma::var(counts, 1) / 2);
  // How far the labels' own probabilities rise from chance toward 1.
  const arma::vec own =
      trials.probabilities(sequence(trials.size()) * counts.n_elem + trials.classes);
  const double rise = counts.n_elem * arma::dot(arma::normalise(trials.weights, 1), own) - 1;
  // A few trials cannot show that there is no skill, so two good ones are added.
  const double tried = arma::accu(trials.weights);
  const double skill = (tried * std::max(0.0, rise / (counts.n_elem - 1)) + 2) / (tried + 2);
  const double observations = 1 / (1 / arma::accu(counts) + 1 / arma::accu(weights));
  const double pull = 1 / (1 + by_quota * skill * 2 * observations / counts.n_elem);
  const arma::vec assumed = arma::normalise(counts, 1);
  const arma::vec changes =
      shifted_shares(fit.probabilities.cols(rows), weights, assumed, pull) / assumed - 1;

  // A change that so few labels could cause by chance is dropped, and a clear one is kept whole.
  // Chance is as in a count of two labels a class, and fades as more labels calibrate the answers.
  const double chi_squared = observations * arma::dot(assumed, arma::square(changes));
  const double by_chance = (counts.n_elem - 1) * 2 / arma::mean(counts);
  if (chi_squared <= by_chance) return;
  scale_classes(fit, 1 + (1 - std::pow(by_chance / chi_squared, 2)) * changes);
  fit.summary.notes.emplace_back(Topic::fitting,
                                 "the classes have about equally many labels, so their shares were "
                                 "estimated from the unlabeled rows");
}

}  // namespace

Fit blend(const std::vector<CandidateFit>& candidates, const Problem& problem,
          const AutoOptions& options) {
  const TrialDesign design(problem);
  const auto held_out_of = [&](const Rivals& members) {
    if (members.trials.empty()) return arma::mat();
    arma::mat held_out = std::ranges::find(candidates, "", &CandidateFit::skipped)->fit.held_out;
    held_out.cols(tried_places(held_out)) = members.blended_trials().probabilities;
    return held_out;
  };
  const Rivals rivals = rivals_among(candidates, design, false);
  const arma::vec weights = candidate_weights(candidates, rivals);
  arma::mat held_out = held_out_of(rivals);
  const double inverse_temperature =
      calibrate_held_out(held_out, design, tuning::blend_temperature);
  Fit fit = weighted_mean(candidates, weights, inverse_temperature);
  fit.held_out = std::move(held_out);
  fit.folds = options.folds;
  fit.baseline = held_out_of(rivals_among(candidates, design, true));
  fit.candidates = standings(candidates, weights, design);
  if (options.without != AutoPart::shares)
    correct_shares(fit, problem, design.trials(fit.held_out));
  if (fit.held_out.is_zero()) {
    fit.summary.warnings.emplace_back(
        Topic::calibration,
        "the confidences are rough, and the candidates could not be judged, since " +
            why_none_is_held_out(problem));
  }
  return fit;
}

double softening(const std::vector<CandidateFit>& candidates, const Fit& blended,
                 const Problem& problem) {
  const arma::uvec rows = problem.labels.unlabeled_rows();
  const double tried = tried_places(blended.held_out).n_elem;
  const double untried = blended.held_out.n_cols - tried;
  if (rows.empty() || untried == 0) return 1;
  const arma::vec weights =
      candidate_weights(candidates, rivals_among(candidates, TrialDesign(problem), false));
  const arma::uvec members = arma::find(weights);
  if (members.n_elem < 2) return 1;
  arma::mat votes(problem.labels.classes(), rows.n_elem);
  for (const std::size_t c : members) {
    const arma::mat& own = candidates[c].fit.probabilities;
    for (std::size_t i = 0; i < rows.n_elem; ++i)
      votes(own.col(rows[i]).index_max(), i) += weights[c];
  }
  // The chance that two different members, drawn by their weights, agree.
  const arma::vec shares = arma::normalise(problem.row_weights()(rows), 1);
  const double same = arma::dot(weights, weights);
  const double agreement =
      (arma::dot(arma::sum(arma::square(votes), 0), shares) - same) / (1 - same);
  const double wanted =
      inverse_temperature_for(agreement, blended.probabilities.cols(rows), shares);
  return std::pow(std::min(1.0, wanted), untried * untried / (untried * untried + tried * tried));
}

}  // namespace semisup
