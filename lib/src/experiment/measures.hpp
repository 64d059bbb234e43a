#pragma once

#include <array>
#include <limits>
#include <semisup/experiment.hpp>
#include <vector>

namespace semisup::experiment {

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();
/// −ln 10⁻¹⁵.
inline constexpr double worst_log_loss = 34.538776394910684;

struct MeasureInfo {
  Measure measure;
  /// In JSON and in flags; in CSV; in a sentence.
  const char *key, *column, *words;
  /// 1 if higher is better, else −1.
  double sign;
  /// What a failed fit counts as.
  double worst;
  /// Whether each class counts alike, so that the rare ones limit what is known.
  bool by_class;

  bool is_fraction() const { return measure != Measure::log_loss; }
};

inline constexpr std::array<MeasureInfo, 6> all_measures{{
    {Measure::accuracy, "accuracy", "accuracy", "accuracy", 1, 0, false},
    {Measure::balanced_accuracy, "balanced-accuracy", "balanced_accuracy", "balanced accuracy", 1,
     0, true},
    {Measure::macro_f1, "macro-f1", "macro_f1", "macro F1", 1, 0, true},
    {Measure::log_loss, "log-loss", "log_loss", "log loss", -1, worst_log_loss, false},
    {Measure::calibration_error, "calibration-error", "calibration_error", "calibration error", -1,
     1, false},
    {Measure::auc, "auc", "auc", "AUC", 1, 0, true},
}};

inline const MeasureInfo& info(Measure measure) {
  return all_measures[static_cast<std::size_t>(measure)];
}

/// The measure's member of a Metrics, an Influences, a Score or a SplitScore.
auto& measured(auto& all, Measure measure) {
  return *std::array{
      &all.accuracy, &all.balanced_accuracy, &all.macro_f1,
      &all.log_loss, &all.calibration_error, &all.auc}[static_cast<std::size_t>(measure)];
}

/// How well answers match the true classes. A row with no answer counts as wrong.
struct Metrics {
  double accuracy = not_measured;
  /// The mean recall of the classes that occur.
  double balanced_accuracy = not_measured;
  /// The mean F1 score of the classes that occur or are predicted.
  double macro_f1 = not_measured;
  /// The mean of −ln p(true class), with p at least 1e-15.
  double log_loss = not_measured;
  /// The mean gap between confidence and accuracy, over ten bins of equal weight.
  double calibration_error = not_measured;
  /// The mean area under the ROC curve of each class that occurs, against all others.
  double auc = not_measured;
};

/// A data set's rows are dealt into at most this many parts, the same for all its fits.
inline constexpr std::size_t max_parts = 30;

/// For each measure and each part: the measure's derivative by the logarithm of the part's weight.
/// The squares sum to its variance over the scored rows (the infinitesimal jackknife). Parts stand
/// in for rows, so that a results folder grows with neither the data nor its labels.
struct Influences {
  std::vector<double> accuracy{}, balanced_accuracy{}, macro_f1{}, log_loss{}, calibration_error{},
      auc{};
};

/// The class, the weight and the part of each scored row.
struct ScoredRows {
  std::size_t classes = 0;
  arma::uvec truth{};
  arma::vec weights{};
  arma::uvec parts{};
};

struct Measurement {
  Metrics metrics;
  Influences influences;
};

/// Throws Error for answers that do not suit the rows, and if no row has any weight.
Measurement measure_answers(const SplitAnswers& answers, const ScoredRows& rows);

}  // namespace semisup::experiment
