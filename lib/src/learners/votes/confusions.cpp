#include "learners/votes/confusions.hpp"

#include "data/cast_votes.hpp"
#include "learners/votes/dependence.hpp"

namespace semisup {
namespace {

/// The share of a source's votes that are no mere guesses. Before any vote it is taken to be right
/// 70% of the time, and never for certain.
double reliability_of(double right, double votes, double chance) {
  const double accuracy = (right + 2 * 0.7) / (votes + 2);
  return std::clamp((accuracy - chance) / (1 - chance + 1e-9), 0.0, 0.99);
}

}  // namespace

Confusions::Confusions(const Votes& votes, double prior_votes)
    : votes_(votes), prior_votes_(prior_votes), rules_(is_rule(votes)) {
  const arma::mat totals = vote_totals(votes);
  habits_ = arma::normalise(totals + 1.0 / votes.classes(), 1);
  entries_ = arma::find(totals);
  places_ = arma::uvec(votes.cast().row_indices, votes.cast().n_nonzero);
  places_.transform([&](arma::uword entry) {
    return std::ranges::lower_bound(entries_, entry) - entries_.begin();
  });
  if (arma::all(rules_)) silent_classes_ = arma::find(arma::sum(totals, 1) == 0);
}

/// classes × entries: the rows of each class that get each vote.
arma::mat Confusions::counts(const arma::mat& responsibilities, const VoteTables& last) const {
  const std::size_t classes = votes_.classes();
  arma::mat ratios = last.ratios;
  if (ratios.empty()) {
    // At first, a source's probabilities are taken nearly at their word.
    ratios.set_size(classes, entries_.n_elem);
    ratios.fill(0.01 / classes);
    for (std::size_t e = 0; e < entries_.n_elem; ++e) ratios(entries_[e] % classes, e) = 1;
  }
  arma::mat sums(classes, entries_.n_elem);
  arma::vec scaled(classes);
  const arma::uword* places = places_.memptr();
  for (std::size_t row = 0; row < votes_.rows(); ++row) {
    for_each_vote(votes_, row, [&](const Vote& vote) {
      const std::span own(std::exchange(places, places + vote.shares.size()), vote.shares.size());
      if (own.size() == 1) {
        sums.col(own[0]) += responsibilities.col(row);
        return;
      }
      // Which vote the source meant is hidden too.
      scaled.fill(1e-300);
      for (std::size_t i = 0; i < own.size(); ++i) scaled += vote.shares[i] * ratios.col(own[i]);
      scaled = responsibilities.col(row) / scaled;
      for (std::size_t i = 0; i < own.size(); ++i)
        sums.col(own[i]) += vote.shares[i] * ratios.col(own[i]) % scaled;
    });
  }
  return sums;
}

VoteTables Confusions::fitted(const arma::mat& responsibilities, const arma::vec& priors,
                              const VoteTables& last) const {
  const std::size_t classes = votes_.classes();
  const arma::vec sizes = arma::sum(responsibilities, 1);
  VoteTables tables{.entries = entries_,
                    .ratios = counts(responsibilities, last),
                    .reliabilities = arma::vec(votes_.sources()),
                    .weights = last.weights,
                    .silence = arma::vec(classes)};
  for (std::size_t s = 0; s < votes_.sources(); ++s) {
    const std::size_t begin = tables.place(s * classes);
    const std::size_t end = tables.place((s + 1) * classes);
    arma::vec voted(classes);
    double right = 0;
    for (std::size_t e = begin; e < end; ++e) {
      voted += tables.ratios.col(e);
      right += tables.ratios(entries_[e] % classes, e);
    }
    const double total = arma::accu(voted);
    const bool fires = end == begin + 1;
    const double chance = fires ? priors[entries_[begin] % classes]
                                : arma::dot(habits_.col(s), voted) / (total + 1e-9);
    const double reliability = tables.reliabilities[s] = reliability_of(right, total, chance);
    for (std::size_t e = begin; e < end; ++e) {
      const std::size_t vote = entries_[e] % classes;
      auto column = tables.ratios.col(e);
      column[vote] += prior_votes_ * reliability;
      if (fires) {
        // P(class | it fires) / P(class).
        column += prior_votes_ * (1 - reliability) * priors;
        column /= (total + prior_votes_) * priors;
      } else {
        // P(vote | class) / P(vote).
        column += prior_votes_ * (1 - reliability) * habits_(vote, s);
        column /= (voted + prior_votes_) * habits_(vote, s);
      }
    }
    if (!fires || silent_classes_.empty()) continue;
    const arma::vec silent =
        arma::clamp(sizes - voted, 0, arma::datum::inf) + prior_votes_ * priors;
    const arma::vec ratio = arma::normalise(silent, 1) / priors;
    tables.ratios.col(begin) /= ratio;
    tables.silence += tables.weights[s] * arma::log(ratio);
  }
  return tables;
}

}  // namespace semisup
