#pragma once

#include <filesystem>
#include <optional>
#include <semisup/advice.hpp>
#include <semisup/dataset.hpp>
#include <semisup/explanation.hpp>
#include <semisup/export.hpp>
#include <semisup/model_file.hpp>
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
  Spelling spelling{};
};

/// Writes one self-contained HTML page on a fit of `data.problem`: first how right the answers are
/// and what to do next, then the evidence, a map of the rows, rows to label next and doubtful
/// labels, and last how it was fitted. It names rows by their numbers alone.
SEMISUP_API void write_fit_report(const std::filesystem::path& file, const Dataset& data,
                                  const Fit& fit, const FitReportOptions& options = {},
                                  const Context& context = {});
/// The same page as text.
SEMISUP_API std::string fit_report_html(const Dataset& data, const Fit& fit,
                                        const FitReportOptions& options = {},
                                        const Context& context = {});

// The findings in plain words, for a terminal. The wording may change between releases.

/// How right the fit's answers are, overall and for each class. Empty unless it was assessed.
SEMISUP_API std::string describe(const Dataset& data, const Fit& fit);
/// What a model was fitted on, what it holds, how right it was estimated to be, and any Gaussians'
/// parameters.
SEMISUP_API std::string describe(const SavedModel& saved);
/// The last of those alone, with each class's figures.
SEMISUP_API std::string describe(const Assessment& assessment, const Schema& schema);

}  // namespace semisup
