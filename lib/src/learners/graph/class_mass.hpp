#pragma once

#include <semisup/propagation.hpp>

#include "core/option_table.hpp"
#include "learners/graph/node_labels.hpp"

namespace semisup {

/// Adds class-mass and shares.
void add_mass_options(OptionTable& table, ClassMassOptions& options);

/// The options' shares, or else the `known` ones, or else an estimate from the labels.
arma::vec wanted_shares(const ClassMassOptions& options, const NodeLabels& labels,
                        const arma::vec& known);

/// The nodes' probabilities, rescaled as the options ask. `known_shares` are the problem's, which
/// count if the options have none.
arma::mat with_class_mass(arma::mat probabilities, const NodeLabels& labels,
                          const ClassMassOptions& options, const arma::vec& known_shares);

/// The factor that turns scores of any unit into log-probabilities: after it, the median row's
/// best class leads the next by 2 + log(classes − 1). Each column stands for its mass of rows.
double confidence_scale(const arma::mat& scores, const arma::vec& masses);

}  // namespace semisup
