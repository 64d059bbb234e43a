#include "learners/generative/extrapolation.hpp"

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

}  // namespace semisup
