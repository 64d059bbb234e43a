#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/generate.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/score.hpp>
#include <semisup/team.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace semisup {

/// Which labels the methods get. Set at most one of the first four. With none, partly labeled data
/// is cross-validated, and fully labeled data gets 1, 2, 5 and 10 labels per class.
struct Budgets {
  std::vector<std::size_t> labels_per_class{};
  /// Drawn at random, with at least one of each class.
  std::vector<std::size_t> labels{};
  /// Files with one split a line: the labeled rows' numbers, from 0, and perhaps | and the test
  /// rows'.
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

/// One split, as a method from outside gets it. It holds no hidden label.
struct SplitTask {
  std::string data{};
  /// As in SplitScore.
  std::string budget{};
  std::size_t split = 0;
  std::uint64_t seed = 0;
  /// What to fit: the rows `seen` of the data.
  Problem problem{};
  /// Row numbers of the data, ascending. Either all the scored rows are seen, or none is.
  arma::uvec seen{}, scored{};
  /// Of all the data's rows.
  Features features{};
  std::vector<std::string> classes{};
};

/// What a method says of a split's scored rows.
struct SplitAnswers {
  /// The number of classes stands for no answer.
  arma::uvec classes{};
  /// classes × rows, or empty. Without probabilities, any `scores` that rank the rows give an AUC.
  arma::mat probabilities{}, scores{};
  /// For the record of the fit.
  std::string spec{};
  std::vector<std::string> warnings{};
  std::optional<double> seconds{};
};

/// A method that is no Learner. It gets the data as it is, with no preparation.
struct OutsideMethod {
  /// It must tell the method's settings apart.
  std::string spec{};
  /// Called for one split at a time, on the thread that runs the experiment. An exception is a
  /// failed fit. If it is null, the method's scores can only be taken from a results folder.
  std::function<SplitAnswers(const SplitTask&)> answer{};
  LearnerPtr counterpart{};
};

/// A method to compare: a built-in one, your own Learner, or one from outside. Its spec must tell
/// its settings apart, since that is what keeps a resumed experiment from mixing them.
struct Contender {
  LearnerPtr learner{};
  /// Empty: its spec, less the options that are at their defaults.
  std::string name{};
  /// In place of the learner.
  std::optional<OutsideMethod> outside{};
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

  /// What gains, verdicts and ranks go by.
  Measure measure = Measure::accuracy;
  /// The name of a method to test every other one against.
  std::string reference{};
  /// Each scored row counts by its weight, and not once.
  bool weighted_scores = false;

  /// Put a copy of the data into the results folder.
  bool copy_data = false;
  /// Discard the folder's fits that are no part of this experiment, instead of refusing.
  bool force = false;
  /// The results folder that this is a rerun of. The numbers are checked against its own, and it
  /// supplies the scores of the methods that cannot be fitted here.
  std::filesystem::path original{};
};

/// Reads an experiment file, whose paths are relative to its own folder, or the one in a results
/// folder. Data that has a hash is looked for among the files and folders of `data`, and then, if
/// it has moved, around the file and the working directory. Throws DataError.
SEMISUP_API Experiment read_experiment(const std::filesystem::path& file,
                                       const std::vector<std::filesystem::path>& data = {});

/// How a rerun compares with the original.
struct RerunCheck {
  bool matches = false;
  std::string text{};
};

/// What an experiment found.
struct Comparison {
  std::vector<Score> scores{};
  /// Sentences in plain words, the most important first.
  std::vector<std::string> findings{};
  /// The main figures, aligned for a terminal.
  std::string table{};
  /// How many of the fits were taken from an earlier run.
  std::size_t resumed = 0;
  std::vector<SplitScore> splits{};
  /// Each method against the reference, or else against its counterpart; then, with several data
  /// sets, each pair across them.
  std::vector<PairTest> pairs{};
  /// With several data sets: the methods' names and mean ranks, the best first.
  std::vector<std::pair<std::string, double>> ranks{};
  /// One paragraph on how the results were obtained.
  std::string protocol{};
  std::optional<RerunCheck> rerun{};
};

/// Runs every fit that `folder` does not hold yet, and writes the tables and the report there; an
/// empty path writes nothing. The folder keeps its other methods and data sets. A fit that fails is
/// recorded as such. Throws DataError if fits in the folder would be lost. All members of a team
/// make the same call and get the same result, or the same error; only the first touches the
/// folder.
///
///     semisup::Experiment experiment{.data = {{.files = {"iris.csv"}}},
///                                    .methods = {{semisup::make_learner("em")}, {my_learner}}};
///     std::cout << semisup::run_experiment(experiment, "results").table;
SEMISUP_API Comparison run_experiment(const Experiment& experiment,
                                      const std::filesystem::path& folder = {},
                                      const Context& context = {}, const Team& team = {});

/// A table of another program's answers on a folder's splits. It has the columns data, budget,
/// split, row and predicted, and may have p_<class>.
struct PredictionFile {
  std::string name{};
  std::filesystem::path file{};
};

/// Changes to a results folder that need no fit.
struct Revision {
  /// Each becomes one more method. This needs the data, for its labels.
  std::vector<PredictionFile> add{};
  /// As in Experiment.
  std::optional<std::string> reference{};
  std::optional<Measure> measure{};
  /// As in read_experiment().
  std::vector<std::filesystem::path> data{};
  /// Replace the scores of an added method that has the same name.
  bool force = false;
};

/// Writes the tables and the report again from the fits in a folder, even if some are missing. If
/// the revision is refused, the folder stays as it was.
SEMISUP_API Comparison report_experiment(const std::filesystem::path& folder,
                                         const Revision& revision = {},
                                         const Context& context = {});

}  // namespace semisup
