#pragma once

#include <semisup/neighbor_graph.hpp>

#include "core/option_table.hpp"
#include "learners/represent/representation.hpp"

// A kind of representation is its options, and a call like Representation::learn that also takes
// the rows' weights.

namespace semisup {

struct Pca {
  static constexpr const char* name = "pca";
  static constexpr const char* help = "The leading principal components";

  std::size_t dimensions = 30;

  void describe(OptionTable& table);
  Transformed operator()(const Features& features, const std::optional<Graph>& given,
                         const arma::vec& weights, const Context& context, Summary& summary) const;
};

/// Laplacian eigenmaps (Belkin and Niyogi 2003). Eigenvector i of the normalized Laplacian is
/// weighted by (λ_i − λ_1 + 0.02)^−decay, and each row is then scaled to unit length.
struct Eigenmaps {
  static constexpr const char* name = "eigenmaps";
  static constexpr const char* help = "The smoothest functions on the graph";

  std::size_t dimensions = 50;
  double decay = 2;
  GraphOptions graph{};

  void describe(OptionTable& table);
  Transformed operator()(const Features& features, const std::optional<Graph>& given,
                         const arma::vec& weights, const Context& context, Summary& summary) const;
};

/// `steps` times F ← alpha · S F + (1 − alpha) · X, from F = X, where X holds principal components
/// and S is the normalized adjacency with self loops.
struct Diffusion {
  static constexpr const char* name = "diffusion";
  static constexpr const char* help = "The principal components, smoothed over the graph";

  std::size_t dimensions = 100;
  double alpha = 0.85;
  std::size_t steps = 10;
  GraphOptions graph{};

  void describe(OptionTable& table);
  Transformed operator()(const Features& features, const std::optional<Graph>& given,
                         const arma::vec& weights, const Context& context, Summary& summary) const;
};

/// The middle layer of a tanh network that is trained to reproduce the principal components.
struct Autoencoder {
  static constexpr const char* name = "autoencoder";
  static constexpr const char* help = "The code of a small network that reproduces the rows";

  std::size_t dimensions = 16;
  std::vector<std::size_t> hidden{64};
  std::size_t components = 64;
  double regularization = 1e-4;
  std::size_t max_iterations = 100;

  void describe(OptionTable& table);
  Transformed operator()(const Features& features, const std::optional<Graph>& given,
                         const arma::vec& weights, const Context& context, Summary& summary) const;
};

}  // namespace semisup
