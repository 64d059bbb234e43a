#include "data/component_columns.hpp"

#include "data/feature_storage.hpp"

namespace semisup {

// The tests are loose, since the table may hold only some of the rows that made the components.
bool are_principal_components(const ColumnStatistics& statistics, const Features& sample) {
  constexpr std::size_t fewest = 5;
  constexpr std::size_t most_tested = 50;
  const std::size_t d = std::min<std::size_t>(statistics.variance.n_elem, most_tested);
  if (d < fewest || sample.is_sparse() || statistics.variance.head(d).min() == 0) return false;
  const arma::vec variances = statistics.variance.head(d);
  const double pairs = d * (d - 1) / 2.0;
  double falling = 0;
  for (std::size_t j = 1; j < d; ++j) falling += arma::accu(variances.head(j) > variances[j]);
  const bool centered = arma::median(arma::square(statistics.mean.head(d)) / variances) < 0.1;
  if (!centered || falling < 0.9 * pairs) return false;
  const arma::mat correlations = arma::cor(to_dense(sample).head_rows(d).t());
  const double mean_square = (arma::dot(correlations, correlations) - d) / (2 * pairs);
  return mean_square < 0.02 + 2.0 / sample.rows();  // chance gives 1 / rows
}

}  // namespace semisup
