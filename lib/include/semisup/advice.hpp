#pragma once

#include <cstddef>
#include <semisup/learner.hpp>
#include <vector>

namespace semisup {

/// An unlabeled row that is worth labeling.
struct Suggestion {
  std::size_t row = 0;
  /// 1 less the probability of its most probable class.
  double uncertainty = 0;
  /// How many rows would have it as their nearest label (estimated from a sample, if many).
  std::size_t covers = 0;
};

/// At most `count` rows to label next, the best first: each stands for many uncertain rows that are
/// far from every label and from the earlier suggestions. `fit` is a fit of `problem`.
std::vector<Suggestion> suggest(const Problem& problem, const Fit& fit, std::size_t count,
                                const Context& context = {});

/// A given label that looks wrong, and what a fit without it says of its row.
struct Suspect {
  std::size_t row = 0;
  std::size_t given = 0;
  double given_probability = 0;
  /// The most probable other class.
  std::size_t likely = 0;
  double likely_probability = 0;
};

/// The labels that `learner` clearly contradicts when they are hidden from it, the most doubtful
/// first. Each is judged against its class's base rate, so a rare class is not doubted as such.
/// A class's only label cannot be hidden, and so is never a suspect. `fit` is the learner's fit of
/// `problem`; unless it has Fit::held_out, the learner is fitted ten times more.
std::vector<Suspect> suspects(const Problem& problem, const Fit& fit, const Learner& learner,
                              const Context& context = {});

}  // namespace semisup
