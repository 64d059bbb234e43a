#pragma once

#include <filesystem>
#include <optional>
#include <semisup/advice.hpp>
#include <semisup/dataset.hpp>
#include <semisup/explanation.hpp>
#include <string>
#include <vector>

namespace semisup {

struct FitReportOptions {
  /// Such as the name of the data's file.
  std::string title{};
  /// Unset: those of suggest(), and of suspects() if a learner is given.
  std::optional<std::vector<Suggestion>> suggestions{};
  std::optional<std::vector<Suspect>> suspects{};
  /// The learner that made the fit. Finding suspects may take several more fits with it.
  LearnerPtr learner{};
  /// Each is shown if it is given.
  std::optional<LearningCurve> learning_curve{};
  std::vector<Importance> importance{};
};

/// Writes one self-contained HTML page on a fit of `data.problem`: its assessment, if it has one, a
/// map of the rows, their confidence, the classes' sizes, rows to label next, doubtful labels, and
/// then the verdict and `auto`'s candidates.
void write_fit_report(const std::filesystem::path& file, const Dataset& data, const Fit& fit,
                      const FitReportOptions& options = {}, const Context& context = {});

}  // namespace semisup
