#pragma once

#include <filesystem>
#include <optional>
#include <semisup/dataset.hpp>
#include <semisup/explanation.hpp>
#include <semisup/export.hpp>
#include <semisup/model.hpp>
#include <semisup/summary.hpp>
#include <string>
#include <string_view>

namespace semisup {

/// What a model file holds.
///
///     semisup::write_model("penguins.model", {fit.model, data.schema, fit.summary.method});
///     semisup::SavedModel saved = semisup::read_model("penguins.model");
///     semisup::Dataset rows = semisup::read_new_rows({"new.csv"}, saved.schema);
///     semisup::Predictions answers = semisup::predict(*saved.model, rows.problem.features);
struct SavedModel {
  ModelPtr model{};
  /// If it is left empty, the classes are called 0, 1, 2 …
  Schema schema{};
  /// The spec that fitted it, for the reader's information.
  std::string method{};
  /// For explain() on new rows. May be empty.
  Examples examples{};
  /// What it was fitted on: all rows, and the labeled ones of each class. Formats 1 and 2 have
  /// neither these nor the assessment.
  std::size_t rows = 0;
  arma::uvec label_counts{};
  std::optional<Assessment> assessment{};
};

/// Writes the file whole or not at all. Every number is kept exactly.
SEMISUP_API void write_model(const std::filesystem::path& file, const SavedModel& saved);

/// Throws DataError for a file that is damaged, cut off, or of a newer format.
SEMISUP_API SavedModel read_model(const std::filesystem::path& file);

/// The same, with the file's bytes in memory.
SEMISUP_API std::string encode_model(const SavedModel& saved);
SEMISUP_API SavedModel decode_model(std::string_view bytes);

}  // namespace semisup
