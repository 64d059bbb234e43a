#pragma once

#include "learners/generative/mixture_steps.hpp"
#include "numeric/anderson.hpp"
#include "numeric/lbfgs.hpp"

namespace semisup {

/// Guesses where EM is heading. It extrapolates the moments, not the parameters, so the M-step
/// still keeps every constraint of the family.
class Extrapolation {
 public:
  /// `spreads` are the numbers' standard deviations, so that their units do not matter.
  explicit Extrapolation(arma::vec spreads) : spreads_(std::move(spreads)) {}

  /// An M-step and an E-step led `from` some moments `to` others. The guess may be a bad one.
  std::optional<Moments> guess(const Moments& from, const Moments& to);
  /// After a bad guess: starts afresh, and pauses for longer each time in a row.
  void back_off();

 private:
  /// Calls visit(values, units) for each part of the moments.
  template <class AnyMoments, class Visit>
  void for_each_part(AnyMoments& moments, const Visit& visit) const;
  arma::vec packed(const Moments& moments) const;

  static constexpr std::size_t remembered_steps = 9;

  arma::vec spreads_;
  Anderson anderson_{remembered_steps};
  double last_residual_ = arma::datum::inf;
  bool guessed_ = false;
  std::size_t pause_ = 0;
  std::size_t next_pause_ = 1;
};

/// The same steps, made to reach the maximum sooner. Each E-step is first tried at an extrapolated
/// estimate, which is kept if the objective rises. On many rows, the early ones run in single
/// precision. It serves one run of expectation_maximization() under `rule`.
class AcceleratedSteps {
 public:
  using Estimate = MixtureSteps::Estimate;
  using Iterate = MixtureSteps::Iterate;

  AcceleratedSteps(const MixtureSteps& plain, StoppingRule rule);

  Iterate expectation(Estimate estimate);
  Estimate maximization(const Iterate& last);
  /// That of the plain step, which is 0 only at a fixed point of EM.
  double movement(const Iterate& /*from*/, const Iterate& /*to*/) const { return movement_; }

 private:
  const MixtureSteps& plain_;
  /// With the iterations that are left.
  StoppingRule rule_;
  Extrapolation extrapolation_;
  bool single_precision_;
  double movement_ = 0;
  std::optional<Moments> guess_;
  /// The last objective, less its rounding.
  double least_objective_ = -arma::datum::inf;
};

}  // namespace semisup
