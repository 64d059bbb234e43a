// Nigam, McCallum, Thrun and Mitchell (2000), with their weight on the unlabeled documents.

#include <semisup/naive_bayes.hpp>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "data/targets.hpp"
#include "learners/definition.hpp"
#include "learners/generative/gaussian_fit.hpp"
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
double count_unit(const Features& features) {
  const Features sample = features.select(sampled_rows(features.rows()));
  const arma::vec values = sample.is_sparse() ? arma::vec(arma::nonzeros(sample.sparse()))
                                              : arma::vec(arma::nonzeros(sample.dense()));
  return values.empty() ? 1 : arma::median(values);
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
  const double unit = count_unit(features);
  const arma::uvec labeled = labels.labeled_rows();
  const arma::mat targets = one_hot(labels.select(labeled));
  const double weight = options.unlabeled_weight.value_or(
      default_unlabeled_weight(labeled.n_elem, labels.rows(), labels.classes()));
  options.unlabeled_weight = weight;

  Fit fit;
  Descent ascent{.converged = false};
  Affine scores{arma::mat(labels.classes(), features.dimensions()), {}};
  arma::mat posteriors = one_hot(labels);
  for (std::size_t iteration = 0; !ascent.converged && iteration <= options.max_iterations;
       ++iteration) {
    report_progress(context, {"EM", iteration, options.max_iterations});
    arma::mat counts = weighted_sums(posteriors, features, context).eval().cols(varying) / unit +
                       options.smoothing;
    const arma::mat log_rates = arma::log(arma::normalise(counts, 1, 1));
    scores.weights.cols(varying) = log_rates / unit;
    scores.bias = arma::log(options.fixed_priors ? label_shares(labels)
                                                 : arma::normalise(arma::sum(posteriors, 1), 1));

    arma::mat probabilities = scores(features, context);
    const double of_labels = arma::dot(arma::mat(probabilities.cols(labeled)), targets);
    arma::rowvec log_sums = softmax_in_place(probabilities);
    log_sums.cols(labeled).zeros();
    ascent.trace.push_back(of_labels + weight * arma::accu(log_sums) +
                           options.smoothing * arma::accu(log_rates));
    ascent.converged =
        iteration > 0 && arma::abs(probabilities - fit.probabilities).max() < options.tolerance;
    fit.probabilities = std::move(probabilities);
    posteriors = weight * fit.probabilities;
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
      .traits = [](const NaiveBayesOptions&) { return Traits{.wants_raw_features = true}; }};
  return naive_bayes;
}

template class Method<NaiveBayesOptions>;
template Entry entry<NaiveBayesOptions>();

}  // namespace semisup
