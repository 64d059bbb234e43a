#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/score.hpp>
#include <semisup/team.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// Which labels the methods get. Set at most one of the first four. With none, partly labeled data
/// is cross-validated, and fully labeled data gets 1, 2, 5 and 10 labels per class.
struct Budgets {
  std::vector<std::size_t> labels_per_class{};
  /// Drawn at random, with at least one of each class.
  std::vector<std::size_t> labels{};
  /// Files with one split a line: the labeled rows' numbers, from 0.
  std::vector<std::filesystem::path> splits{};
  /// Cross-validation over the labeled rows.
  std::optional<std::size_t> folds{};
  /// Limits on the unlabeled rows that a fit sees. Each is tried with each budget.
  std::vector<std::size_t> unlabeled_rows{};
};

struct GeneratedData {
  std::string shape{};
  GenerateOptions options{};
};

/// A data set with its true labels: from files, generated, or already in memory.
struct SEMISUP_API DataSource {
  /// Empty: after the first file, or the shape.
  std::string name{};
  std::vector<std::filesystem::path> files{};
  ReadOptions reading{};
  std::optional<GeneratedData> generated{};
  /// If set, it is used, and the members above only record where it came from.
  std::optional<Dataset> dataset{};
  /// What is set here replaces the experiment's own.
  Budgets budgets{};
  /// If not empty, data with another hash is refused.
  std::string hash{};

  Dataset load(const Context& context = {}) const;
};

/// A method to compare: a built-in one, or your own Learner. Its spec() must tell its settings
/// apart, since that is what keeps a resumed experiment from mixing them.
struct Contender {
  LearnerPtr learner{};
  /// Empty: its spec, less the options that are at their defaults.
  std::string name{};
};

/// One for a spec, or one for each point of a grid such as "em:shrinkage=0|0.1,components=1|2".
SEMISUP_API std::vector<Contender> contenders(std::string_view grid);

/// Data sets × methods × budgets × repeats. Each method's supervised counterpart is added.
struct Experiment {
  std::string title{};
  std::vector<DataSource> data{};
  std::vector<Contender> methods{};
  Budgets budgets{};
  /// Draws of each budget. A splits file brings its own number.
  std::size_t repeats = 10;
  /// The share of the labeled rows that is kept from the fit altogether, and then scored. With 0,
  /// the rows whose labels were hidden are scored.
  double test_fraction = 0;
  /// The Pipeline around each method that is not a Pipeline itself. Its `method` is not used.
  PipelineOptions preparation{};
  /// Unset: the context's.
  std::optional<std::uint64_t> seed{};
};

/// Reads an experiment file, whose paths are relative to its own folder. Throws DataError.
SEMISUP_API Experiment read_experiment(const std::filesystem::path& file);

/// What an experiment found.
struct Comparison {
  std::vector<Score> scores{};
  /// Sentences in plain words, the most important first.
  std::vector<std::string> findings{};
  /// The main figures, aligned for a terminal.
  std::string table{};
  /// How many of the fits were taken from an earlier run.
  std::size_t resumed = 0;
};

/// Runs every fit that `folder` does not hold yet, and writes the tables and the report there; an
/// empty path writes nothing. A fit that fails is recorded as such. Throws DataError if the folder
/// holds results for other data or settings. All members of a team make the same call and get the
/// same result, or the same error; only the first touches the folder.
///
///     semisup::Experiment experiment{.data = {{.files = {"iris.csv"}}},
///                                    .methods = {{semisup::make_learner("em")}, {my_learner}}};
///     std::cout << semisup::run_experiment(experiment, "results").table;
SEMISUP_API Comparison run_experiment(const Experiment& experiment,
                                      const std::filesystem::path& folder = {},
                                      const Context& context = {}, const Team& team = {});

/// Writes the tables and the report again from the fits in a folder, even if some are missing.
SEMISUP_API Comparison report_experiment(const std::filesystem::path& folder);

}  // namespace semisup
