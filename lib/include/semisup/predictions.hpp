#pragma once

#include <armadillo>
#include <cstddef>
#include <filesystem>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/learner.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// Where a row's answer comes from, or why to doubt it.
enum class Status : unsigned char {
  given,
  inferred,
  /// No path leads to a label.
  unreached,
  /// Less probable than the caller's minimum.
  unsure,
  /// Unlike all labeled rows.
  unfamiliar,
  /// Its cells hold nothing that the model knows.
  blank,
};

SEMISUP_API std::string_view to_string(Status status);

/// The answer for each row.
struct SEMISUP_API Predictions {
  /// classes × rows.
  arma::mat probabilities{};
  /// A given label is kept. There is none for a row that is unreached, blank or below the minimum.
  std::vector<Label> predicted{};
  std::vector<Status> status{};
  /// Empty, or one for each row, from explain().
  std::vector<std::string> reasons{};

  /// The probability of the predicted class, or else of the most probable one.
  double confidence(std::size_t row) const;
};

/// The answers for the rows that were fitted, given these labels.
SEMISUP_API Predictions decide(const Fit& fit, const Labels& labels, double min_confidence = 0);

/// The answers for new rows.
SEMISUP_API Predictions predict(const Model& model, const Features& features,
                                double min_confidence = 0, const Context& context = {});

/// The same for rows with votes.
SEMISUP_API Predictions predict(const Model& model, const Features& features, const Votes& votes,
                                double min_confidence = 0, const Context& context = {});

/// Writes CSV, whole or not at all; "-" is standard output. A name that ends in .gz is compressed,
/// and one in .tsv, .jsonl, .xlsx or .parquet has that format. If the data has its cells, they
/// start each line.
SEMISUP_API void write_predictions(const std::filesystem::path& file,
                                   const Predictions& predictions, const Dataset& data,
                                   const Context& context = {});

}  // namespace semisup
