#include "learners/automatic/evidence.hpp"

#include <cmath>

#include "learners/automatic/constants.hpp"

namespace semisup {

double gap_factor(const Graph& graph, const arma::mat& probabilities, double labels_per_class) {
  const arma::urowvec classes = arma::index_max(probabilities, 0);
  arma::vec volumes(probabilities.n_rows);
  double cut = 0;
  for (auto edge = graph.weights().begin(); edge != graph.weights().end(); ++edge) {
    volumes[classes[edge.row()]] += *edge;
    if (classes[edge.row()] != classes[edge.col()]) cut += *edge;
  }
  // What classes of the same sizes would cut if they were dealt at random.
  const double total = arma::accu(volumes);
  const double by_chance = total - arma::dot(volumes, volumes) / total;
  if (!(by_chance > 0)) return 1;
  return std::pow(
      1 + tuning::thin_cut / labels_per_class / (cut / by_chance + tuning::thinnest_cut), 2);
}

}  // namespace semisup
