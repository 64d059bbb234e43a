#include "learners/automatic/hops.hpp"

#include "data/pca.hpp"
#include "data/products.hpp"
#include "graph/node_graph.hpp"
#include "learners/automatic/constants.hpp"
#include "model/interpolation.hpp"
#include "numeric/view.hpp"

namespace semisup {

Transformed hop_features(const Features& features, const Graph& graph, const Context& context) {
  const Transformed components = principal_components(features, tuning::narrowed_width, context);
  const Features averaging = arma::sp_mat(arma::normalise(graph.weights(), 1));
  arma::mat hop = components.features.dense();
  const double own_size = arma::norm(hop, "fro");
  arma::mat all = hop;
  for (int step = 0; step < 2; ++step) {
    hop = project(hop, averaging, context);
    hop.each_col() -= arma::mean(hop, 1);
    // Less is rounding, as where all rows have the same neighbors.
    const double size = arma::norm(hop, "fro");
    all = arma::join_cols(all, hop * (size > 1e-9 * own_size ? own_size / size : 0));
  }

  // A new row has no links, and so gets the mean hops.
  Affine own = dynamic_cast<const Projection&>(*components.transform).map();
  own.weights.resize(all.n_rows, own.weights.n_cols);
  own.bias.resize(all.n_rows);
  GraphOptions options;
  Summary unused;
  SavedRows stored =
      stored_rows(features, node_graph(features, graph, {}, options, context, unused), all,
                  sequence(all.n_cols), {}, options, context, unused);
  return {std::make_shared<Interpolation>(std::move(stored.interpolator), std::move(stored.values),
                                          Interpolation::Own{Projection(own), 1}),
          std::move(all)};
}

}  // namespace semisup
