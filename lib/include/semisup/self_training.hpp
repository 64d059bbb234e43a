#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/logistic.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// Fits `base`, labels the rows that it is surest of, and fits it again, until no row is added.
/// Around a graph learner this is iterated thresholded propagation.
struct SEMISUP_API SelfTrainingOptions {
  LearnerPtr base = std::make_shared<Logistic>();
  /// The least probability at which a row is labeled.
  double threshold = 0;
  /// The most rows that a class gains in a round. Unset: a quarter of the guard's limit, or
  /// any number without the guard.
  std::optional<std::size_t> per_round{};
  /// No class takes more than two thirds of the unlabeled rows that the labels suggest for it.
  bool guard = true;
  /// What a pseudo-label counts against a given one, from 0 to 1: a factor on its row's weight.
  /// Unset: 1, or less so that all unlabeled rows together count 20 times the given labels.
  std::optional<double> weight{};
  /// The most rounds.
  std::size_t max_iterations = 50;
};
using SelfTraining = Method<SelfTrainingOptions>;
extern template class Method<SelfTrainingOptions>;

}  // namespace semisup
