#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <semisup/advice.hpp>
#include <semisup/dataset.hpp>
#include <semisup/explanation.hpp>
#include <semisup/export.hpp>
#include <semisup/summary.hpp>
#include <string>
#include <vector>

namespace semisup {

/// What a run found besides the fit itself.
struct SummaryExtras {
  double read_seconds = 0;
  /// Of all the data, if the fit is of a sample.
  std::optional<std::size_t> rows{};
  std::optional<std::size_t> labeled_rows{};
  std::vector<Suggestion> suggestions{};
  std::vector<Suspect> suspects{};
  arma::uvec audit{};
  std::optional<LearningCurve> learning_curve{};
  std::vector<Importance> importance{};
  Spelling spelling{};
  /// The fit's model. If it holds Gaussians, their parameters are written too.
  ModelPtr model{};
};

/// The summary of a fit of `data` as JSON, with the reader's notes and warnings before the fit's.
SEMISUP_API std::string summary_json(const Summary& summary, const Dataset& data,
                                     const SummaryExtras& extras = {});

/// Writes summary_json() whole or not at all.
SEMISUP_API void write_summary(const std::filesystem::path& file, const Summary& summary,
                               const Dataset& data, const SummaryExtras& extras = {});

}  // namespace semisup
