#pragma once

#include "learners/generative/moments.hpp"
#include "numeric/anderson.hpp"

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

}  // namespace semisup
