#include <semisup/advice.hpp>

#include "core/random.hpp"

namespace semisup {

arma::uvec draw_audit(const Problem& problem, std::size_t count,
                      const std::vector<Suggestion>& suggested, const Context& context) {
  if (count == 0) return {};
  const Labels& labels = problem.labels;
  arma::uvec open(labels.rows());
  open(labels.unlabeled_rows()).ones();
  for (const Suggestion& suggestion : suggested) open(suggestion.row) = 0;
  // One order for all rounds, so that their audits together are one random sample.
  const arma::uvec order = Random(context.seed, "audit").permutation(labels.rows());
  return order(arma::find(open(order), count));
}

}  // namespace semisup
