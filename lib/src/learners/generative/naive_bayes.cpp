// Nigam, McCallum, Thrun and Mitchell (2000), with their weight on the unlabeled documents.

#include <semisup/naive_bayes.hpp>

#include <algorithm>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "learners/generative/weight_choice.hpp"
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

Fit fit_naive_bayes(NaiveBayesOptions& options, const Problem& problem, const Context& context) {
  const Features& features = problem.features;
  const Labels& labels = problem.labels;
  const ColumnStatistics& statistics = column_statistics(features, context);
  if (statistics.min.min() < 0) {
    fail("naive-bayes needs counts, but feature {} has the value {}; use em",
         statistics.min.index_min(), statistics.min.min());
  }
  const arma::uvec varying = statistics.varying();
  const arma::vec row_weights = problem.row_weights();
  const double unit = count_unit(features, row_weights);
  const arma::uvec labeled = labels.labeled_rows();
  const arma::mat targets =
      one_hot(labels.select(labeled)).eval().each_row() % row_weights(labeled).t();
  const arma::vec shares = problem.shares.empty()
                               ? arma::vec(arma::normalise(arma::sum(targets, 1), 1))
                               : problem.shares;
  const bool fixed_priors = options.fixed_priors || !problem.shares.empty();
  const double weight = options.unlabeled_weight.value_or(
      default_unlabeled_weight(arma::accu(targets), arma::accu(row_weights), labels.classes()));
  options.unlabeled_weight = weight;

  Fit fit;
  Descent ascent{.converged = false};
  Affine scores{arma::mat(labels.classes(), features.dimensions()), {}};
  arma::mat posteriors(labels.classes(), labels.rows());
  posteriors.cols(labeled) = targets;
  for (std::size_t iteration = 0; !ascent.converged && iteration <= options.max_iterations;
       ++iteration) {
    report_progress(context, {"EM", iteration, options.max_iterations});
    arma::mat counts = weighted_sums(posteriors, features, context).eval().cols(varying) / unit +
                       options.smoothing;
    const arma::mat log_rates = arma::log(arma::normalise(counts, 1, 1));
    scores.weights.cols(varying) = log_rates / unit;
    scores.bias = arma::log(fixed_priors ? shares : arma::normalise(arma::sum(posteriors, 1), 1));

    arma::mat probabilities = scores(features, context);
    const double of_labels = arma::dot(arma::mat(probabilities.cols(labeled)), targets);
    arma::rowvec log_sums = softmax_in_place(probabilities);
    log_sums.cols(labeled).zeros();
    ascent.trace.push_back(of_labels + weight * arma::dot(log_sums, row_weights) +
                           options.smoothing * arma::accu(log_rates));
    ascent.converged =
        iteration > 0 && arma::abs(probabilities - fit.probabilities).max() < options.tolerance;
    fit.probabilities = std::move(probabilities);
    posteriors = fit.probabilities.each_row() % (weight * row_weights.t());
    posteriors.cols(labeled) = targets;
  }
  record_stop(fit.summary, std::move(ascent));
  fit.model = std::make_shared<LinearModel>(std::move(scores));
  return fit;
}

LearnerPtr naive_bayes_counterpart(const NaiveBayesOptions& options) {
  if (options.unlabeled_weight == 0.0) return nullptr;
  NaiveBayesOptions supervised = options;
  supervised.unlabeled_weight = 0;
  return std::make_shared<NaiveBayes>(supervised);
}

}  // namespace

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
