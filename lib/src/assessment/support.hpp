#pragma once

#include "assessment/weighted_trials.hpp"

// Whether the labels can speak for the unlabeled rows, and with which weights.

namespace semisup {

inline constexpr std::size_t least_audit = 10;

/// Whether enough of the labeled `rows` are of an audit for it to count.
bool has_audit(const Problem& problem, const arma::uvec& rows);

struct Support {
  /// Unset if the labels support no estimate, and then `withheld` says why.
  std::optional<WeightedTrials> evidence{};
  Estimate accuracy{};
  std::string withheld{};
  Sampling sampling = Sampling::random;
};

Support support_of(const Problem& problem, const Fit& fit, const Context& context);

}  // namespace semisup
