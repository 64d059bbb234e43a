#pragma once

#include <semisup/context.hpp>
#include <semisup/problem.hpp>

namespace semisup {

/// A connected part of a graph that gets less label mass than it should.
struct LabelDesert {
  arma::uvec nodes;
  /// How often labels that are placed at random leave a desert as great, anywhere.
  double p_value;
};

/// The deserts of a problem that has a graph. The random labels keep the number of labels in each
/// of the `strata`, which has a number for each row, and they come in whole Problem::groups.
std::vector<LabelDesert> label_deserts(const Problem& problem, const arma::uvec& strata,
                                       const Context& context);

/// The connected parts that some ascending nodes of a graph form by themselves.
std::vector<arma::uvec> connected_parts(const Graph& graph, const arma::uvec& nodes);

}  // namespace semisup
