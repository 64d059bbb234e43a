#include <semisup/advice.hpp>

#include "core/random.hpp"
#include "data/targets.hpp"

namespace semisup {

arma::uvec draw_audit(const Problem& problem, std::size_t count,
                      const std::vector<Suggestion>& suggested, const Context& context) {
  if (count == 0) return {};
  const Labels& labels = problem.labels;
  arma::uvec eligible(labels.rows());
  eligible(counted_rows(problem, labels.unlabeled_rows())).ones();
  for (const Suggestion& suggestion : suggested) eligible(suggestion.row) = 0;
  // One order for all rounds, so that their audits together are one random sample.
  const arma::uvec order = Random(context.seed, "audit").permutation(labels.rows());
  return order(arma::find(eligible(order), count));
}

}  // namespace semisup
