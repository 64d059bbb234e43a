#pragma once

#include <armadillo>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/learner.hpp>
#include <semisup/team.hpp>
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
  /// Unlike all labeled rows or, if the row is new, far from all training rows.
  unfamiliar,
};

SEMISUP_API std::string_view to_string(Status status);

/// The answer for each row.
struct SEMISUP_API Predictions {
  /// classes × rows.
  arma::mat probabilities{};
  /// A given label is kept. There is none for a row that is unreached or below the minimum.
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

/// Writes predictions as CSV, block by block. The file appears, whole, at commit(); "-" is
/// standard output. A name that ends in .gz is compressed, and one in .parquet is Parquet.
class SEMISUP_API PredictionWriter {
 public:
  /// `data` gives the class names, and the id column or the kept header. `with_reasons` adds a
  /// last column for Predictions::reasons.
  PredictionWriter(const std::filesystem::path& file, const Dataset& data, Context context = {},
                   bool with_reasons = false);
  /// Each member of a team writes its own run of the rows, from `first_row` on, and commit() joins
  /// them in order of rank. It refers to the team.
  PredictionWriter(const std::filesystem::path& file, const Dataset& data, Context context,
                   const Team& team, std::size_t first_row, bool with_reasons = false);
  ~PredictionWriter();

  /// The next rows. `data` gives their ids or kept cells, if the constructor's had any.
  void write(const Predictions& predictions, const Dataset& data = {});
  void commit();

 private:
  void write_csv(const Predictions& predictions, const Dataset& data);
  void write_parquet(const Predictions& predictions, const Dataset& data);

  std::unique_ptr<class OutputFile> file_;
  Context context_;
  std::vector<std::string> classes_;
  bool with_ids_;
  bool with_cells_;
  bool with_reasons_;
  /// Whether the constructor saw all ids and cells, so that their types are known.
  bool saw_all_;
  std::size_t rows_ = 0;
  std::vector<std::string> names_;
  std::unique_ptr<class ParquetWriter> parquet_;
};

/// Writes all rows at once.
SEMISUP_API void write_predictions(const std::filesystem::path& file,
                                   const Predictions& predictions, const Dataset& data,
                                   const Context& context = {});

}  // namespace semisup
