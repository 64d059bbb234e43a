#include <cmath>
#include <semisup/knn.hpp>

#include "data/distinct_rows.hpp"
#include "graph/construction.hpp"
#include "learners/definition.hpp"
#include "model/graph_model.hpp"

namespace semisup {
namespace {

void describe_knn(KnnOptions& options, OptionTable& table) {
  table.add("neighbors", options.neighbors, at_least(1),
            "Labeled rows that vote; auto is 1 + the root of the labels per class, up to 15");
  add_search_options(table, options.metric, options.search);
}

Fit fit_knn(KnnOptions& options, const Problem& problem, const Context& context) {
  const arma::uvec rows = problem.labels.labeled_rows();
  const Features labeled = problem.features.select(rows);
  const arma::vec weights = problem.row_weights()(rows);
  const DistinctRows distinct(labeled);
  const arma::vec masses = distinct.masses(weights);
  const double per_class =
      arma::accu(arma::clamp(masses, 1, arma::datum::inf)) / problem.labels.classes();
  options.neighbors = options.neighbors.value_or(std::min(1 + std::sqrt(per_class), 15.0));
  options.metric = with_search_resolved({.metric = options.metric}, problem.features).metric;
  options.search = with_search_resolved({.search = options.search}, labeled, masses.n_elem).search;

  arma::mat shares(problem.labels.classes(), masses.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    const std::size_t voter = distinct.numbers[i];
    shares(*problem.labels[rows[i]], voter) += weights[i] / masses[voter];
  }
  // These rows depend on the labels, so their index stays out of the context's cache.
  const GraphOptions search{
      .neighbors = options.neighbors, .metric = options.metric, .search = options.search};
  const Interpolator voters(std::make_shared<NeighborIndex>(labeled.select(distinct.rows), search),
                            masses, Interpolator::Rule::vote, search);
  Fit fit;
  fit.model = std::make_shared<GraphModel>(voters, std::move(shares));
  fit.probabilities = fit.model->predict(problem.features, context);
  return fit;
}

}  // namespace

const Definition<KnnOptions>& definition(const KnnOptions& /*options*/) {
  static const Definition<KnnOptions> knn{.name = "knn",
                                          .help = "A weighted vote among the nearest labeled rows",
                                          .describe = describe_knn,
                                          .fit = fit_knn};
  return knn;
}

template class Method<KnnOptions>;
template Entry entry<KnnOptions>();

}  // namespace semisup
