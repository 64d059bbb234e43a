#include <algorithm>
#include <cmath>
#include <semisup/self_training.hpp>

#include "core/progress.hpp"
#include "data/expected_shares.hpp"
#include "learners/definition.hpp"
#include "model/inner_fit.hpp"
#include "model/iterations.hpp"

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
            "What a pseudo-label counts against a given one: the fraction of them that is used");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most rounds");
}

/// The rows that each class has taken, in the order in which it took them.
class PseudoLabels {
 public:
  PseudoLabels(const SelfTrainingOptions& options, const Labels& given)
      : options_(options),
        given_(given),
        room_(arma::ceil(expected_shares(given) * given.unlabeled_rows().n_elem * 2 / 3)),
        taken_(given.classes()),
        open_(given.rows()) {
    open_(given.unlabeled_rows()).ones();
  }

  /// Each class takes the open rows that are most probably its own. Returns how many in all.
  std::size_t grow(const Fit& fit) {
    arma::uvec eligible = open_;
    eligible(fit.unreached).zeros();
    std::vector<std::vector<std::size_t>> candidates(taken_.size());
    for (const std::size_t row : arma::uvec(arma::find(eligible))) {
      const std::size_t best = fit.probabilities.col(row).index_max();
      if (fit.probabilities(best, row) >= options_.threshold) candidates[best].push_back(row);
    }
    std::size_t added = 0;
    for (std::size_t k = 0; k < taken_.size(); ++k) {
      std::vector<std::size_t>& rows = candidates[k];
      std::ranges::stable_sort(rows, std::greater{},
                               [&](std::size_t row) { return fit.probabilities(k, row); });
      rows.resize(static_cast<std::size_t>(std::min<double>(rows.size(), allowance(k))));
      for (const std::size_t row : rows) open_[row] = 0;
      taken_[k].insert(taken_[k].end(), rows.begin(), rows.end());
      added += rows.size();
    }
    return added;
  }

  /// The given labels, and the fraction `weight` of each class's pseudo-labels.
  Labels shown() const {
    std::vector<Label> labels(given_.rows());
    for (const std::size_t row : given_.labeled_rows()) labels[row] = given_[row];
    for (std::size_t k = 0; k < taken_.size(); ++k) {
      for (std::size_t i = 0; i < taken_[k].size(); ++i) {
        const double weight = *options_.weight;
        if (std::round(weight * (i + 1)) > std::round(weight * i)) labels[taken_[k][i]] = k;
      }
    }
    return labels;
  }

 private:
  double allowance(std::size_t k) const {
    if (!options_.guard) return options_.per_round.value_or(given_.rows());
    constexpr double usual_rounds = 4;
    const double step =
        options_.per_round ? *options_.per_round : std::ceil(room_[k] / usual_rounds);
    return std::min(step, room_[k] - taken_[k].size());
  }

  const SelfTrainingOptions& options_;
  const Labels& given_;
  /// The guard's limit for each class. The last rows of a class are the likeliest to be another's.
  arma::vec room_;
  std::vector<std::vector<std::size_t>> taken_;
  /// 1 for a row that has no label of either kind.
  arma::uvec open_;
};

Fit fit_self_training(SelfTrainingOptions& options, const Problem& problem,
                      const Context& context) {
  const double given = arma::accu(problem.labels.counts());
  const double open = problem.labels.rows() - given;
  if (!options.weight) options.weight = std::min(1.0, 20 * given / std::max(open, 1.0));

  PseudoLabels pseudo(options, problem.labels);
  Fit fit = fit_inner(*options.base, problem, quiet(context));
  double graph_seconds = fit.summary.graph_seconds;
  std::size_t rounds = 0;
  std::size_t total = 0;
  std::size_t added = *options.weight > 0 ? pseudo.grow(fit) : 0;
  for (; added > 0 && rounds < options.max_iterations; added = pseudo.grow(fit)) {
    total += added;
    report_progress(context, {"self-training", rounds++, options.max_iterations});
    fit = fit_inner(*options.base, problem.with_labels(pseudo.shown()), quiet(context));
    graph_seconds += fit.summary.graph_seconds;
  }

  Summary& summary = fit.summary;
  if (rounds > 0) summary.assessment.reset();
  const bool base_converged = summary.converged;
  record_stop(summary, added == 0, rounds);
  if (added == 0) summary.stop_reason = "no row was left to label";
  summary.converged = summary.converged && base_converged;
  summary.objective.clear();
  summary.figures["pseudo-labels"] = total;
  summary.graph_seconds = graph_seconds;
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
      .traits = [](const SelfTrainingOptions& options) { return options.base->traits(); }};
  return self_training;
}

template class Method<SelfTrainingOptions>;
template Entry entry<SelfTrainingOptions>();

}  // namespace semisup
