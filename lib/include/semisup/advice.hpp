#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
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
/// far from every label and from the earlier suggestions. Fit::typical_unfamiliar come before all
/// others. `fit` is a fit of `problem`; before two classes have a label, pass an empty one, `{}`.
/// Every row is then wholly uncertain, and the picks are typical rows that cover the data.
SEMISUP_API std::vector<Suggestion> suggest(const Problem& problem, const Fit& fit,
                                            std::size_t count, const Context& context = {});

/// At most `count` unlabeled rows, drawn at random from those that are not `suggested`. Once they
/// are labeled, mark them in Problem::audited.
SEMISUP_API arma::uvec draw_audit(const Problem& problem, std::size_t count,
                                  const std::vector<Suggestion>& suggested = {},
                                  const Context& context = {});

/// Finds the rows that are unlike all labeled ones, as those of a class without a label are. Sets
/// Fit::unfamiliar, and warns of each clear group. A Pipeline has already done so.
SEMISUP_API void mark_unfamiliar(const Problem& problem, Fit& fit, const Context& context = {});

/// How the accuracy on the unlabeled rows grows with the labels.
struct LearningCurve {
  struct Point {
    std::size_t labels = 0;
    double accuracy = 0;
  };
  /// Each has about twice the labels of the one before, and the last has all.
  std::vector<Point> points{};
  /// What the second half of the labels gained, with its 90% interval.
  Estimate last_gain{};
  /// What twice as many labels would likely gain; unset if these cannot tell.
  std::optional<double> next_gain{};
  /// The range in which that gain is expected, even if it is too wide to name a figure.
  Estimate forecast{};
};

/// Halves the labels up to `halvings` times, and fits `learner` twice for each. `fit` is its
/// assessed fit of `problem`. Unset if the labels are too few to halve, or the accuracy is
/// withheld.
SEMISUP_API std::optional<LearningCurve> learning_curve(const Problem& problem, const Fit& fit,
                                                        const Learner& learner,
                                                        std::size_t halvings = 2,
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
SEMISUP_API std::vector<Suspect> suspects(const Problem& problem, const Fit& fit,
                                          const Learner& learner, const Context& context = {});

}  // namespace semisup
