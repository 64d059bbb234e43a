#pragma once

#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/summary.hpp>
#include <string>
#include <string_view>

// Each Estimate here is a mean over splits, with a 95% interval that counts which rows were labeled
// and which were scored. One split gives no interval. What a method cannot have, such as a log loss
// without probabilities, is NaN.

namespace semisup {

/// All are fractions but the log loss, which is in nats.
enum class Measure { accuracy, balanced_accuracy, macro_f1, log_loss, calibration_error, auc };

/// From a name such as "macro-f1" or "macro_f1". Throws OptionError.
SEMISUP_API Measure measure_named(std::string_view name);

/// How much better a method is than another, by the experiment's measure.
struct Gain {
  std::string reference{};
  /// Above 0 is better, also for a loss.
  Estimate amount{};
  /// Two-sided; NaN if there is nothing to test, as with one split.
  double p_value = 1;
  /// The same after Holm's correction for all tests of its kind in the experiment.
  double adjusted_p_value = 1;
  /// cannot_tell unless the adjusted p-value is below 0.05.
  Verdict verdict = Verdict::cannot_tell;
};

/// How one method did on one data set with one budget of labels: a line of summary.csv.
struct Score {
  std::string data{};
  /// Such as "5 per class".
  std::string budget{};
  /// The mean numbers of labeled and of unlabeled rows that a fit saw.
  double labels = 0;
  double unlabeled = 0;
  std::string method{};
  /// The fits that gave a result, over which the means are taken, and those that failed.
  std::size_t runs = 0;
  std::size_t failed = 0;
  Estimate accuracy{}, balanced_accuracy{}, macro_f1{}, log_loss{}, calibration_error{}, auc{};
  /// The median time of a fit, without its graph.
  double seconds = 0;
  /// Over its supervised counterpart, if it has one.
  std::optional<Gain> gain{};
};

/// How one fit did.
struct SplitScore {
  std::string data{};
  /// With any limit on the unlabeled rows: "5 per class, 100 unlabeled".
  std::string budget{};
  std::size_t split = 0;
  std::string method{};
  double accuracy{}, balanced_accuracy{}, macro_f1{}, log_loss{}, calibration_error{}, auc{};
  double seconds = 0;
  /// Empty unless the fit failed.
  std::string error{};
};

/// A test between two methods: a line of pairs.csv.
struct PairTest {
  /// As in SplitScore. Both are empty for a test across the data sets.
  std::string data{}, budget{};
  std::string method{};
  Gain gain{};
};

}  // namespace semisup
