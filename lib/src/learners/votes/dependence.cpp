// Sources that err independently agree only through the class, so their Cohen's κ is the product
// r_s r_t of their reliabilities. What two agree on beyond that is taken as shared error. No class
// is needed to tell, which matters: EM would take a block of copies for the truth, and see no
// error.

#include "learners/votes/dependence.hpp"

#include <cmath>

#include "data/cast_votes.hpp"

namespace semisup {
namespace {

/// How a source agrees with another, on the rows where both vote.
struct SourcePair {
  std::size_t other;
  double rows;
  double same;
  /// The share of the source's votes that those rows are.
  double overlap;
  double kappa = 0;
  double error = 0;
};

using SourcePairs = std::vector<std::vector<SourcePair>>;

/// For each source, the others that it meets often enough to tell.
SourcePairs meetings_of(const Votes& votes) {
  constexpr std::size_t enough_rows = 1000;
  constexpr double fewest_rows = 10;
  const std::size_t classes = votes.classes();
  struct Guess {
    std::size_t at;
    std::size_t label;
  };
  std::vector<std::vector<Guess>> by_source(votes.sources());
  std::vector<std::vector<Guess>> by_row(votes.rows());
  for (std::size_t row = 0; row < votes.rows(); ++row) {
    for_each_vote(votes, row, [&](const Vote& vote) {
      by_source[vote.source].push_back({row, vote.likeliest_entry() % classes});
      by_row[row].push_back({vote.source, by_source[vote.source].back().label});
    });
  }
  SourcePairs pairs(votes.sources());
  std::vector<double> both(votes.sources());
  std::vector<double> same(votes.sources());
  for (std::size_t s = 0; s < pairs.size(); ++s) {
    const std::size_t taken = std::min(by_source[s].size(), enough_rows);
    std::vector<std::size_t> met;
    for (std::size_t i = 0; i < taken; ++i) {
      const auto [row, own] = by_source[s][i * by_source[s].size() / taken];
      for (const auto [t, label] : by_row[row]) {
        if (both[t]++ == 0) met.push_back(t);
        same[t] += label == own ? 1 : 0;
      }
    }
    for (const std::size_t t : met) {
      if (t != s && both[t] >= fewest_rows)
        pairs[s].push_back({t, both[t], same[t], both[t] / taken});
      both[t] = same[t] = 0;
    }
  }
  return pairs;
}

/// Fits κ_st = r_s r_t by least squares. The pairs that agree least are the least likely to share
/// errors, and so count most.
arma::vec reliabilities_from(const SourcePairs& pairs) {
  arma::vec fitted(pairs.size(), arma::fill::value(0.5));
  for (int sweep = 0; sweep < 100; ++sweep) {
    const arma::vec last = fitted;
    for (std::size_t s = 0; s < pairs.size(); ++s) {
      // A weak prior at ½ decides where the pairs do not.
      double products = 0.05;
      double squares = 0.1;
      for (const SourcePair& pair : pairs[s]) {
        const double apart = 1 - std::clamp(pair.kappa, 0.0, 1.0);
        const double weight = pair.rows * apart * apart * apart * apart;
        products += weight * pair.kappa * last[pair.other];
        squares += weight * last[pair.other] * last[pair.other];
      }
      fitted[s] = std::clamp((last[s] + products / squares) / 2, -1.0, 1.0);
    }
  }
  return fitted;
}

/// The correlation of two rules' firing, given the share of the rows on which each fires.
double firing_correlation(const SourcePair& pair, double own, double other) {
  const double jointly = own * pair.overlap * pair.same / pair.rows;
  return (jointly - own * other) / std::sqrt(own * (1 - own) * other * (1 - other) + 1e-12);
}

}  // namespace

arma::uvec is_rule(const Votes& votes) { return (arma::sum(vote_totals(votes) > 0, 0) <= 1).t(); }

arma::vec independent_shares(const Votes& votes) {
  const arma::mat totals = vote_totals(votes);
  const arma::mat habits = arma::normalise(totals, 1);
  const arma::rowvec coverage = arma::sum(totals, 0) / votes.rows();
  const arma::uvec rules = is_rule(votes);
  // Each source, and the share of its errors' variance that each other one has too.
  arma::vec copies(votes.sources(), arma::fill::ones);
  SourcePairs pairs = meetings_of(votes);
  for (std::size_t s = 0; s < pairs.size(); ++s) {
    for (SourcePair& pair : pairs[s]) {
      if (rules[s] && rules[pair.other]) {
        copies[s] +=
            std::pow(std::max(0.0, firing_correlation(pair, coverage[s], coverage[pair.other])), 2);
      }
      const double chance = arma::dot(habits.col(s), habits.col(pair.other));
      const double rate = (pair.same + 1) / (pair.rows + 2);
      pair.kappa = (pair.same / pair.rows - chance) / (1 - chance + 1e-9);
      pair.error = std::sqrt(rate * (1 - rate) / (pair.rows + 2)) / (1 - chance + 1e-9);
    }
    std::erase_if(pairs[s], [&](const SourcePair& pair) { return rules[s] || rules[pair.other]; });
  }
  const arma::vec reliabilities = reliabilities_from(pairs);
  for (std::size_t s = 0; s < pairs.size(); ++s) {
    for (const SourcePair& pair : pairs[s]) {
      const double explained = reliabilities[s] * reliabilities[pair.other];
      const double excess = (pair.kappa - pair.error - explained) / (1 - explained + 1e-9);
      copies[s] += pair.overlap * std::pow(std::clamp(excess, 0.0, 1.0), 2);
    }
  }
  return 1 / copies;
}

}  // namespace semisup
