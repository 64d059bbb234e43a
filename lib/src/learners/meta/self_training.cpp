#include <algorithm>
#include <cmath>
#include <semisup/self_training.hpp>

#include "core/progress.hpp"
#include "data/expected_shares.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "model/inner_fit.hpp"
#include "model/iterations.hpp"
#include "model/mixture_model.hpp"
#include "model/precedence.hpp"

namespace semisup {
namespace {

void describe_self_training(SelfTrainingOptions& options, OptionTable& table) {
  add_learner(table, "base", options.base, "The method that labels the rows and learns from them");
  table.add("threshold", options.threshold, at_least(0).at_most(1),
            "Least probability at which a row is labeled");
  table.add("per-round", options.per_round, at_least(1),
            "Most rows that a class gains in a round; auto is a quarter of the guard's limit");
  table.add("guard", options.guard,
            "Limit each class to two thirds of the size that the labels suggest");
  table.add("weight", options.weight, at_least(0).at_most(1),
            "What a pseudo-label counts against a given one");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most rounds");
}

/// A problem, and the labels that its rows have been given so far. Rows count by their weights.
class PseudoLabels {
 public:
  PseudoLabels(const SelfTrainingOptions& options, const Problem& problem)
      : options_(options),
        problem_(problem),
        precedence_(class_precedence(problem)),
        weights_(problem.row_weights()),
        labels_(problem.labels.rows()),
        room_(arma::ceil(expected_shares(problem) *
                         arma::accu(weights_(problem.labels.unlabeled_rows())) * 2 / 3)),
        taken_(problem.labels.classes()) {
    for (const std::size_t row : problem.labels.labeled_rows()) labels_[row] = problem.labels[row];
  }

  /// Each class takes the unlabeled rows that are most probably its own. Returns how many in all.
  std::size_t grow(const Fit& fit) {
    std::vector<std::vector<std::size_t>> candidates(taken_.size());
    const arma::urowvec answers =
        arma::index_max(with_ties_broken(fit.probabilities, precedence_), 0);
    for (std::size_t row = 0; row < labels_.size(); ++row) {
      if (labels_[row] || std::ranges::binary_search(fit.unreached, row)) continue;
      const std::size_t best = answers[row];
      if (fit.probabilities(best, row) >= options_.threshold) candidates[best].push_back(row);
    }
    std::size_t added = 0;
    for (std::size_t k = 0; k < taken_.size(); ++k) {
      const auto sureness = [&](std::size_t row) { return fit.probabilities(k, row); };
      std::ranges::stable_sort(candidates[k], std::greater{}, sureness);
      const double goal = taken_[k] + allowance(k);
      // Rows that are equally sure are taken together, so that their order decides nothing.
      for (std::optional<double> last; const std::size_t row : candidates[k]) {
        if (taken_[k] >= goal && last != sureness(row)) break;
        last = sureness(row);
        labels_[row] = k;
        taken_[k] += weights_[row];
        ++added;
      }
    }
    return added;
  }

  /// With both kinds of label, and with less weight on the rows that have a pseudo-label.
  Problem shown() const {
    Problem shown = problem_.with_labels({labels_, taken_.size()});
    shown.weights = weights_;
    for (const std::size_t row : problem_.labels.unlabeled_rows()) {
      if (labels_[row]) shown.weights[row] *= *options_.weight;
    }
    return shown;
  }

 private:
  double allowance(std::size_t k) const {
    const std::optional<double> per_round = options_.per_round;
    if (!options_.guard) return per_round.value_or(arma::datum::inf);
    constexpr double usual_rounds = 4;
    return std::min(per_round.value_or(std::ceil(room_[k] / usual_rounds)), room_[k] - taken_[k]);
  }

  const SelfTrainingOptions& options_;
  const Problem& problem_;
  arma::uvec precedence_;
  arma::vec weights_;
  std::vector<Label> labels_;
  /// The guard's limit for each class. The last rows of a class are the likeliest to be another's.
  arma::vec room_;
  arma::vec taken_;
};

Fit fit_self_training(SelfTrainingOptions& options, const Problem& problem,
                      const Context& context) {
  const double given = arma::accu(label_weights(problem));
  const double others = arma::accu(problem.row_weights()(problem.labels.unlabeled_rows()));
  if (!options.weight) options.weight = others > 20 * given ? 20 * given / others : 1;

  PseudoLabels pseudo(options, problem);
  Fit fit = fit_inner(*options.base, problem, quiet(context));
  Summary summary;
  std::size_t rounds = 0;
  std::size_t total = 0;
  std::size_t added = *options.weight > 0 ? pseudo.grow(fit) : 0;
  for (; added > 0 && rounds < options.max_iterations; added = pseudo.grow(fit)) {
    total += added;
    report_progress(context, {"self-training", rounds++, options.max_iterations});
    summary.graph_seconds += fit.summary.graph_seconds;
    fit = fit_inner(*options.base, pseudo.shown(), quiet(context));
  }

  record_stop(summary, added == 0, rounds);
  if (added == 0) summary.stop_reason = "no row was left to label";
  summary.figures["pseudo-labels"] = total;
  adopt(summary, fit.summary);
  // The pseudo-labels have seen every given label, so the base's held-out answers prove nothing,
  // and nor do its standard errors.
  if (rounds > 0) {
    fit.held_out.reset();
    fit.candidates.clear();
    if (const auto* mixture = dynamic_cast<const MixtureModel*>(fit.model.get()))
      fit.model = mixture->with(std::nullopt);
  }
  summary.figures.merge(fit.summary.figures);
  fit.summary = std::move(summary);
  return fit;
}

}  // namespace

const Definition<SelfTrainingOptions>& definition(const SelfTrainingOptions& /*options*/) {
  static const Definition<SelfTrainingOptions> self_training{
      .name = "self-training",
      .help = "Refits another method on the rows that it is surest of",
      .describe = describe_self_training,
      .fit = fit_self_training,
      .counterpart =
          [](const SelfTrainingOptions& options) {
            const LearnerPtr inner = options.base->counterpart();
            return inner ? inner : options.base;
          },
      .traits =
          [](const SelfTrainingOptions& options) {
            Traits traits = options.base->traits();
            traits.assessed = false;  // the base's held-out answers prove nothing here
            return traits;
          }};
  return self_training;
}

template class Method<SelfTrainingOptions>;
template Entry entry<SelfTrainingOptions>();

}  // namespace semisup
