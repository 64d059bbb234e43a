#include <fmt/ranges.h>

#include "core/cache.hpp"
#include "core/hash.hpp"
#include "core/remark.hpp"
#include "data/distinct_rows.hpp"
#include "data/feature_storage.hpp"
#include "data/pca.hpp"
#include "data/projection.hpp"
#include "learners/neural/reconstruction.hpp"
#include "learners/represent/kinds.hpp"
#include "model/layers.hpp"
#include "numeric/lbfgs.hpp"

namespace semisup {
namespace {

struct Encoding {
  Transformed code;
  /// The fraction of the components' variance that the decoder loses.
  double error;
};

/// The decoder mirrors the encoder.
Perceptron hourglass(const Autoencoder& options, std::size_t inputs) {
  std::vector<std::size_t> widths = options.hidden;
  widths.push_back(std::min(options.dimensions, inputs));
  widths.insert(widths.end(), options.hidden.rbegin(), options.hidden.rend());
  widths.push_back(inputs);
  return {inputs, std::move(widths)};
}

Encoding train_encoder(const Autoencoder& options, const Features& features,
                       const arma::vec& weights, const Context& context) {
  constexpr std::size_t max_rows = 4000;
  const auto [projection, scores] =
      principal_components(features, options.components, context, weights);
  Random random(0, "autoencoder");
  const arma::uvec rows = distinct_rows(features, context)->rows;
  const Normalized data(scores.select(rows.head(std::min<std::size_t>(rows.n_elem, max_rows))),
                        column_statistics(scores, weights, context));
  const Perceptron perceptron = hourglass(options, data.dimensions());
  perceptron.require_room(data.rows());

  const Reconstruction loss(perceptron, data, options.regularization, context);
  const Objective objective = [&](const arma::mat& at, arma::mat& gradient) {
    return loss(at, gradient, context);
  };
  arma::mat point = perceptron.start(data, random, context);
  minimize(objective, point, {1e-5, options.max_iterations}, context);

  std::vector<Affine> maps = perceptron.maps(point, data);
  maps.resize(options.hidden.size() + 1);
  // The projection and the first layer are one affine map.
  const Affine& first = dynamic_cast<const Projection&>(*projection).map();
  maps[0] = {maps[0].weights * first.weights, maps[0].weights * first.bias + maps[0].bias};
  const auto encoder = std::make_shared<Layers>(std::move(maps));
  return {{encoder, encoder->apply(features, context)}, loss.error(point, context)};
}

}  // namespace

void Autoencoder::describe(OptionTable& table) {
  table.add("dimensions", dimensions, at_least(1), "Most units in the code");
  table.add("hidden", hidden, at_least(1), "none", "Units in each layer before the code");
  table.add("components", components, at_least(1), "Most principal components to reproduce");
  table.add("regularization", regularization, above(0),
            "Weight of half the squared norm of the weights, against the mean squared error");
  table.add("max-iterations", max_iterations, at_least(1), "Most L-BFGS iterations");
}

Transformed Autoencoder::operator()(const Features& features, const std::optional<Graph>& /*given*/,
                                    const arma::vec& weights, const Context& context,
                                    Summary& summary) const {
  const std::string key =
      fmt::format("{} {} {} {} {} {} {}", dimensions, hidden, components, regularization,
                  max_iterations, fingerprint(features), hash(weights));
  const auto encoding = cached<Encoding>(
      context, key, [&] { return train_encoder(*this, features, weights, context); });
  summary.notes.push_back(
      remark(Topic::preparation,
             "the autoencoder reproduces {:.0f}% of the principal components' variance",
             100 * (1 - encoding->error)));
  return encoding->code;
}

}  // namespace semisup
