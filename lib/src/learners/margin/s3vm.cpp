#include <semisup/s3vm.hpp>

#include <cmath>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "data/expected_shares.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "learners/margin/separation.hpp"
#include "model/iterations.hpp"

namespace semisup {
namespace {

void describe_s3vm(S3vmOptions& options, OptionTable& table) {
  describe_machine(options, table);
  table.add("unlabeled-weight", options.unlabeled_weight, at_least(0),
            "Weight of all the unlabeled rows together, against 1 for all the labeled ones");
  table.add("balance", options.balance, above(0), "auto",
            "Relative size of each class among the unlabeled rows; auto estimates it");
  table.add("balance-weight", options.balance_weight, above(0),
            "Cost of leaving the balance; auto is binding if the balance is given");
  table.add("stages", options.stages, at_least(1),
            "Steps in which the unlabeled rows get their weight");
  table.add("restarts", options.restarts, at_least(0),
            "Further searches from random starts; auto is 30 up to 100 unlabeled rows, else 0");
  table.add("tolerance", options.tolerance, above(0), "Relative gradient norm at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1),
            "Most L-BFGS iterations in the last stage");
}

SvmOptions supervised_options(const S3vmOptions& options) {
  return {.kernel = options.kernel,
          .kernel_width = options.kernel_width,
          .landmarks = options.landmarks,
          .regularization = options.regularization};
}

Balance resolve_balance(S3vmOptions& options, const Problem& problem) {
  const Labels& labels = problem.labels;
  const bool given = !options.balance.empty() || !problem.shares.empty();
  if (options.balance.empty()) {
    options.balance = arma::conv_to<std::vector<double>>::from(expected_shares(problem));
  }
  if (options.balance.size() != labels.classes()) {
    fail("balance gives the sizes of {} classes, but {} have labels", options.balance.size(),
         labels.classes());
  }
  if (!options.balance_weight) options.balance_weight = given ? 1000 : 0.5;
  return {arma::normalise(arma::vec(options.balance), 1), *options.balance_weight};
}

/// Toward the means of random classes, for which each unlabeled row copies a labeled one. So it
/// depends on the order of neither the columns nor the classes.
arma::mat random_direction(const MarginScores& scores, const Labels& labels, Random& random,
                           const Context& context) {
  const arma::uvec given = given_classes(labels);
  arma::mat drawn(labels.classes(), labels.rows() - given.n_elem);
  for (std::size_t i = 0; i < drawn.n_cols; ++i) drawn(given[random.below(given.n_elem)], i) = 1;
  drawn.each_col() -= label_shares(labels);
  const arma::mat direction = scores.gradient(drawn, context);
  return direction / std::max(arma::norm(direction, "fro"), 1e-9);
}

/// Looks for a low minimum of the objective, which has many.
struct MarginSearch {
  const Machine& machine;
  const S3vmOptions& options;
  const Balance& balance;
  const Context& context;

  /// `to_go` falls from 1 to 0 over the stages, as the unlabeled rows gain weight and their
  /// assignment hardens.
  Descent descend(const MarginScores& scores, double to_go, arma::mat& point) const {
    constexpr std::size_t early_iterations = 10;
    const double strength = std::pow(0.01, to_go);
    // In the end a row on the margin is assigned with odds of 200 to 1.
    const double temperature = std::exp2(to_go) / std::log(200.0 * (point.n_rows - 1));
    Separation separation(scores, {balance, temperature, options.tolerance / 10});
    // Divided by the strength, so that the tolerance means the same at every stage.
    const Objective objective = [&](const arma::mat& at, arma::mat& gradient) {
      arma::mat pull;
      const double loss = machine.supervised_loss(at, gradient, context) / strength +
                          *options.unlabeled_weight * separation(at, pull, context);
      gradient = gradient / strength + *options.unlabeled_weight * pull;
      return loss;
    };
    const std::size_t iterations = to_go > 0 ? early_iterations : options.max_iterations;
    return minimize(objective, point, {options.tolerance, iterations}, context);
  }

  /// Moves `point` from the supervised solution to the lowest minimum that it finds.
  Descent run(const Labels& labels, arma::mat& point) const {
    const arma::uvec rows = labels.unlabeled_rows();
    Random random(context.seed, "s3vm");
    // The stages before the last only find the valley, for which a sample is enough.
    const std::size_t enough = std::max<std::size_t>(5000, 200 * labels.classes());
    const MarginScores sample(machine.problem(), rows(random.sample(rows.n_elem, enough)), context);
    for (std::size_t stage = 1; stage < options.stages; ++stage) {
      descend(sample, 1 - 1.0 * stage / options.stages, point);
    }
    const MarginScores scores(machine.problem(), rows, context);
    Descent best = descend(scores, 0, point);

    const double length = arma::norm(point, "fro");
    for (std::size_t restart = 0; restart < *options.restarts; ++restart) {
      arma::mat other = length * random_direction(scores, labels, random, context);
      Descent descent = descend(scores, 0, other);
      // The same minimum, reached again, must not win by rounding.
      if (descent.trace.back() < best.trace.back() - options.tolerance) {
        best = std::move(descent);
        point = std::move(other);
      }
    }
    return best;
  }
};

Fit fit_s3vm(S3vmOptions& options, const Problem& problem, const Context& context) {
  SvmOptions supervised = supervised_options(options);
  const Machine machine(supervised, problem, context);
  options.kernel_width = supervised.kernel_width;
  options.regularization = supervised.regularization;
  const Balance balance = resolve_balance(options, problem);
  const std::size_t open = problem.labels.unlabeled_rows().n_elem;
  if (!options.unlabeled_weight) {
    options.unlabeled_weight =
        std::min(1.0, 25.0 * problem.labels.classes() / arma::accu(label_weights(problem)));
  }
  // Few rows make a rugged objective, and a cheap one.
  if (!options.restarts) options.restarts = open <= 100 ? 30 : 0;

  arma::mat point = machine.origin();
  Descent descent = machine.solve_supervised(point, quiet(context));
  if (open > 0 && *options.unlabeled_weight > 0) {
    descent = MarginSearch{machine, options, balance, context}.run(problem.labels, point);
  }
  Fit fit = machine.fit_at(point, context);
  record_stop(fit.summary, std::move(descent));
  return fit;
}

}  // namespace

const Definition<S3vmOptions>& definition(const S3vmOptions& /*options*/) {
  static const Definition<S3vmOptions> s3vm{
      .name = "s3vm",
      .help = "A support vector machine whose boundaries also avoid the unlabeled rows",
      .describe = describe_s3vm,
      .fit = fit_s3vm,
      .counterpart = [](const S3vmOptions& options) -> LearnerPtr {
        return std::make_shared<Svm>(supervised_options(options));
      },
      .traits = [](const S3vmOptions&) { return Traits{.uses_shares = true}; }};
  return s3vm;
}

template class Method<S3vmOptions>;
template Entry entry<S3vmOptions>();

}  // namespace semisup
