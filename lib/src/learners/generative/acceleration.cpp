#include "learners/generative/acceleration.hpp"

namespace semisup {

template <class AnyMoments, class Visit>
void Extrapolation::for_each_part(AnyMoments& moments, const Visit& visit) const {
  visit(moments.counts, arma::mat(arma::size(moments.counts), arma::fill::ones));
  visit(moments.masses, arma::mat(arma::size(moments.masses), arma::fill::ones));
  visit(moments.tallies, arma::mat(arma::size(moments.tallies), arma::fill::ones));
  visit(moments.sums, arma::mat(arma::repmat(spreads_, 1, moments.sums.n_cols)));
  for (auto& scatter : moments.scatters) visit(scatter, arma::mat(spreads_ * spreads_.t()));
}

arma::vec Extrapolation::packed(const Moments& moments) const {
  std::vector<double> all;
  for_each_part(moments, [&](const arma::mat& values, const arma::mat& units) {
    for (std::size_t i = 0; i < values.n_elem; ++i) all.push_back(values[i] / units[i]);
  });
  return all;
}

std::optional<Moments> Extrapolation::guess(const Moments& from, const Moments& to) {
  // The history of more numbers than this would take hundreds of megabytes.
  constexpr std::size_t most_numbers = 1'000'000;
  const std::size_t d = spreads_.n_elem;
  if (to.sums.n_elem + to.tallies.n_elem + to.scatters.size() * d * d > most_numbers) return {};
  if (std::exchange(guessed_, false)) next_pause_ = 1;

  const arma::vec point = packed(from);
  const arma::vec image = packed(to);
  // Steps that grow lead away from a saddle point, and extrapolation would lead back to it.
  const double residual = arma::norm(image - point);
  if (residual > 2 * std::exchange(last_residual_, residual)) anderson_.forget();
  const std::optional<arma::vec> next = anderson_.next(point, image);
  if (pause_ > 0) {
    --pause_;
    return {};
  }
  if (!next) return {};

  Moments moments = to;
  const double* value = next->memptr();
  for_each_part(moments, [&](arma::mat& values, const arma::mat& units) {
    for (std::size_t i = 0; i < values.n_elem; ++i) values[i] = *value++ * units[i];
  });
  if (moments.counts.min() < 0 || moments.masses.min() < 0) return {};
  moments.tallies.clamp(0, arma::datum::inf);
  guessed_ = true;
  return moments;
}

void Extrapolation::back_off() {
  anderson_.forget();
  guessed_ = false;
  pause_ = std::exchange(next_pause_, 2 * next_pause_);
}

AcceleratedSteps::AcceleratedSteps(const MixtureSteps& plain, StoppingRule rule)
    : plain_(plain),
      rule_(rule),
      extrapolation_(arma::sqrt(plain.variances())),
      // On fewer rows, it would save too little time to notice.
      single_precision_(plain.rows().total(plain.rows().rows()) >= 30'000) {}

AcceleratedSteps::Iterate AcceleratedSteps::expectation(Estimate estimate) {
  if (plain_.rows().all_agree(guess_.has_value())) {
    auto next = plain_.expectation_if_regular(plain_.maximization(*guess_), single_precision_);
    if (next && next->objective >= least_objective_) return std::move(*next);
    extrapolation_.back_off();
  }
  Iterate next = plain_.expectation(std::move(estimate), single_precision_);
  // EM's own step never falls, but for rounding.
  if (next.objective < least_objective_ && std::exchange(single_precision_, false))
    return plain_.expectation(std::move(next.estimate));
  return next;
}

AcceleratedSteps::Estimate AcceleratedSteps::maximization(const Iterate& last) {
  // Below this movement, the rounding of single precision would hide the objective's gain.
  constexpr double finest_movement = 1e-5;
  Estimate estimate = plain_.maximization(last);
  movement_ = std::max(plain_.movement(last.estimate.mixture, estimate.mixture),
                       single_precision_ ? finest_movement : 0);
  const bool ends = --rule_.max_iterations == 0 || movement_ < rule_.tolerance;
  if (ends || movement_ <= finest_movement) single_precision_ = false;
  least_objective_ = last.objective - 4e-15 * std::abs(last.objective);
  if (!last.estimate.source.counts.empty())
    guess_ = extrapolation_.guess(last.estimate.source, last.moments);
  return estimate;
}

}  // namespace semisup
