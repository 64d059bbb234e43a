// Nigam, McCallum, Thrun and Mitchell (2000), with their weight on the unlabeled documents.

#include "learners/generative/naive_bayes.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "learners/generative/expectation_maximization.hpp"
#include "learners/generative/search.hpp"
#include "model/iterations.hpp"
#include "model/linear_model.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

void describe_naive_bayes(NaiveBayesOptions& options, OptionTable& table) {
  table.add("smoothing", options.smoothing, above(0),
            "Added to each class's count of each feature");
  table.add("unlabeled-weight", options.unlabeled_weight, at_least(0).at_most(1),
            "Weight of one unlabeled row; auto gives them all that of the labels plus 10 a class");
  table.add("fixed-priors", options.fixed_priors,
            "Keep the classes' shares of the labels as priors");
  table.add("tolerance", options.tolerance, at_least(0), "Change of probability at which to stop");
  table.add("max-iterations", options.max_iterations, at_least(1), "Most EM iterations");
}

/// What counts as one occurrence: the median nonzero value in a sample of the rows.
double count_unit(const Features& features, const arma::vec& row_weights) {
  const arma::uvec rows = sampled_rows(features.rows());
  const Features sample = features.select(rows);
  const arma::sp_mat counts = sample.is_sparse() ? sample.sparse() : arma::sp_mat(sample.dense());
  if (counts.n_nonzero == 0) return 1;
  const arma::vec values = arma::nonzeros(counts);
  arma::vec weights(values.n_elem);
  for (auto entry = counts.begin(); entry != counts.end(); ++entry) {
    weights[entry.pos()] = row_weights[rows[entry.col()]];
  }
  const arma::uvec order = arma::sort_index(values);
  const arma::vec ends = arma::cumsum(weights(order));
  const auto [low, high] = std::ranges::equal_range(ends, ends.back() / 2);
  return (values[order[low - ends.begin()]] + values[order[high - ends.begin()]]) / 2;
}

/// The two steps of EM, for expectation_maximization(). It refers to its arguments.
class MultinomialSteps {
 public:
  struct Iterate {
    Affine scores{};
    arma::mat probabilities;
    double objective = 0;
  };

  /// Fills in the unlabeled weight.
  MultinomialSteps(NaiveBayesOptions& options, const Problem& problem, const Context& context)
      : options_(options),
        features_(problem.features),
        context_(context),
        varying_(column_statistics(features_, context).varying()),
        labeled_(problem.labels.labeled_rows()),
        weights_(problem.row_weights().t()),
        targets_(one_hot(problem.labels.select(labeled_)).eval().each_row() %
                 weights_.cols(labeled_)),
        unit_(count_unit(features_, problem.row_weights())),
        shares_(problem.shares) {
    if (shares_.empty() && options.fixed_priors) shares_ = arma::sum(targets_, 1);
    options.unlabeled_weight = options.unlabeled_weight.value_or(
        default_unlabeled_weight(arma::accu(targets_), arma::accu(weights_), targets_.n_rows));
    weights_ *= *options.unlabeled_weight;
    weights_.cols(labeled_).zeros();
  }

  Iterate expectation(Affine scores) const {
    arma::mat posteriors = scores(features_, context_);
    double objective = arma::dot(arma::mat(posteriors.cols(labeled_)), targets_) +
                       options_.smoothing * unit_ * arma::accu(scores.weights);
    objective += arma::dot(softmax_in_place(posteriors), weights_);
    return {std::move(scores), std::move(posteriors), objective};
  }

  Affine maximization(const Iterate& last) const {
    arma::mat responsibilities = last.probabilities.each_row() % weights_;
    responsibilities.cols(labeled_) = targets_;
    const arma::mat counts =
        weighted_sums(responsibilities, features_, context_).eval().cols(varying_) / unit_;
    const arma::vec sizes = shares_.empty() ? arma::sum(responsibilities, 1) : shares_;
    Affine scores{arma::mat(sizes.n_elem, features_.dimensions()),
                  arma::log(arma::normalise(sizes, 1))};
    scores.weights.cols(varying_) =
        arma::log(arma::normalise(counts + options_.smoothing, 1, 1)) / unit_;
    return scores;
  }

  static double movement(const Iterate& from, const Iterate& to) {
    return arma::abs(to.probabilities - from.probabilities).max();
  }

 private:
  const NaiveBayesOptions& options_;
  const Features& features_;
  const Context& context_;
  arma::uvec varying_;
  arma::uvec labeled_;
  /// What each unlabeled row counts, and 0 for the others.
  arma::rowvec weights_;
  /// classes × labeled rows: each one's weight, at its class.
  arma::mat targets_;
  double unit_;
  /// The priors, in any unit, if they are fixed.
  arma::vec shares_;
};

Fit fit_naive_bayes(NaiveBayesOptions& options, const Problem& problem, const Context& context) {
  return fit_multinomials(options, problem,
                          arma::mat(problem.labels.classes(), problem.labels.rows()), context);
}

LearnerPtr naive_bayes_counterpart(const NaiveBayesOptions& options) {
  if (options.unlabeled_weight == 0.0) return nullptr;
  NaiveBayesOptions supervised = options;
  supervised.unlabeled_weight = 0;
  return std::make_shared<NaiveBayes>(supervised);
}

}  // namespace

Fit fit_multinomials(NaiveBayesOptions& options, const Problem& problem, arma::mat responsibilities,
                     const Context& context) {
  const arma::vec& least = column_statistics(problem.features, context).min;
  if (least.min() < 0) {
    fail("naive-bayes needs counts, but feature {} has the value {}; use em", least.index_min(),
         least.min());
  }
  const MultinomialSteps steps(options, problem, context);
  Affine start = steps.maximization({.probabilities = std::move(responsibilities)});
  auto [last, course] = expectation_maximization(
      steps, std::move(start), {options.tolerance, options.max_iterations}, context);
  Fit fit{.probabilities = std::move(last.probabilities),
          .model = std::make_shared<LinearModel>(std::move(last.scores))};
  record_stop(fit.summary, std::move(course));
  return fit;
}

const Definition<NaiveBayesOptions>& definition(const NaiveBayesOptions& /*options*/) {
  static const Definition<NaiveBayesOptions> naive_bayes{
      .name = "naive-bayes",
      .help = "Multinomial classes for counts, such as words in documents, refined by EM",
      .describe = describe_naive_bayes,
      .fit = fit_naive_bayes,
      .counterpart = naive_bayes_counterpart,
      .traits = [](const NaiveBayesOptions&) {
        return Traits{.wants_raw_features = true, .uses_shares = true};
      }};
  return naive_bayes;
}

template class Method<NaiveBayesOptions>;
template Entry entry<NaiveBayesOptions>();

}  // namespace semisup
