#pragma once

#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>

#include "core/random.hpp"
#include "numeric/view.hpp"

namespace semisup::testing {

struct Drawn {
  Problem problem;
  Labels truth;

  /// Among the unlabeled rows that have an answer, or among those of class `k`.
  double rate_right(const Predictions& answers, Label k = {}) const {
    double right = 0;
    double count = 0;
    for (const std::size_t row : problem.labels.unlabeled_rows()) {
      if (!answers.predicted[row] || (k && truth[row] != k)) continue;
      right += answers.predicted[row] == truth[row] ? 1 : 0;
      ++count;
    }
    return count > 0 ? right / count : 1;
  }
  double accuracy_of(const Fit& fit, Label k = {}) const {
    return rate_right(decide(fit, problem.labels), k);
  }
  void label(const arma::uvec& rows) { problem.labels = truth.keep(rows); }
};

/// Two Gaussian classes `gap` deviations apart, of which class 1 has `share`.
inline Drawn two_gaussians(Random& random, std::size_t rows, double gap, double share,
                           std::size_t labeled) {
  arma::mat samples = random.normal(3, rows);
  std::vector<Label> truth(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    truth[row] = row < 4 ? row % 2 : random.uniform() < share ? 1 : 0;
    samples(0, row) += gap * *truth[row];
  }
  return {{samples, Labels(truth).keep(sequence(labeled))}, truth};
}

inline Fit assessed(const Problem& problem, const char* spec = "logistic", double precision = 0) {
  return Pipeline({.method = make_learner(spec), .assess = true, .precision = precision})
      .fit(problem, {.threads = 1});
}

inline bool covers(const std::optional<Estimate>& interval, double value) {
  return interval && interval->low <= value && value <= interval->high;
}

/// In how many of the draws the event happens.
inline std::size_t count_of_draws(std::size_t draws, const std::function<bool(Random&)>& event) {
  std::size_t count = 0;
  for (std::uint64_t seed = 0; seed < draws; ++seed) {
    Random random(seed, "coverage");
    count += event(random) ? 1 : 0;
  }
  return count;
}

}  // namespace semisup::testing
