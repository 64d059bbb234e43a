#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/method.hpp>

namespace semisup {

/// Each class is a multinomial over nonnegative counts, such as those of words, refined by EM as
/// in GaussianEm. Counts are taken in units of the median nonzero value.
struct SEMISUP_API NaiveBayesOptions {
  /// Added to each class's count of each feature.
  double smoothing = 0.1;
  /// The weight of one unlabeled row; unset as in GaussianEmOptions. 0 is the supervised fit.
  std::optional<double> unlabeled_weight{};
  bool fixed_priors = true;
  /// Stop when no probability of a row moves more than this.
  double tolerance = 1e-4;
  std::size_t max_iterations = 500;
};
using NaiveBayes = Method<NaiveBayesOptions>;
extern template class Method<NaiveBayesOptions>;

}  // namespace semisup
