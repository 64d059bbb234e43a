#pragma once

#include "experiment/methods.hpp"
#include "experiment/protocol.hpp"

namespace semisup::experiment {

/// An experiment made ready to run. The lists match the manifest's.
struct Plan {
  /// With its data loaded, and every name, budget and seed filled in.
  Experiment experiment;
  Manifest manifest;
  std::vector<Fitter> fitters;
  std::vector<Protocol> protocols;

  const Problem& truth(std::size_t data) const { return experiment.data[data].dataset->problem; }
  bool can_fit(std::size_t method) const {
    return fitters[method].learner || fitters[method].answer;
  }
  /// How much each of these rows counts in a score.
  arma::vec score_weights(std::size_t data, const arma::uvec& rows) const;
};

/// Its own, or else after its first file or its shape.
std::string name_of(const DataSource& source);

/// Throws for all that can be known to be wrong before the first fit.
Plan make_plan(Experiment experiment, const Context& context);

}  // namespace semisup::experiment
