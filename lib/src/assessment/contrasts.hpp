#pragma once

#include "assessment/weighted_trials.hpp"

// Two-sample tests between the labeled rows and the others. Each compares rows that got the same
// answers equally often, so that labels which were chosen class by class do not stand out for that.

namespace semisup {

/// Where the trials lie among the unlabeled rows, on some measure.
struct Contrast {
  /// For each trial, the share of those rows that measure less; NaN if it was not measured.
  arma::vec ranks{};
  /// The mean rank's distance from one half, in standard errors (Mann and Whitney).
  double deviation = 0;

  /// Chance gives each about once in a hundred runs.
  bool higher() const;
  bool lower() const;
};

struct Contrasts {
  Contrast confidence{};
  /// How near the nearest label is, apart from a trial's own unit.
  Contrast nearness{};
  /// How much nearer a row is to the labeled rows than to the others, on average: the witness of
  /// the energy distance (Székely and Rizzo 2013).
  Contrast side{};
  /// The share of the unlabeled rows whose answer is the class of their nearest label.
  double like_nearest_label = 0;
};

/// Only confidence is compared if the problem has a graph, whose links may join any rows.
Contrasts contrasts_of(const WeightedTrials& evidence, const Problem& problem,
                       const Context& context);

/// For each of the `values`, the weight of the `reference` values that are less; ties count half.
arma::vec ranks_among(arma::vec values, const arma::vec& reference, const arma::vec& weights);

}  // namespace semisup
