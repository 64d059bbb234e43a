#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <semisup/advice.hpp>
#include <semisup/dataset.hpp>
#include <semisup/explanation.hpp>
#include <semisup/export.hpp>
#include <semisup/model_file.hpp>
#include <semisup/outputs.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>
#include <semisup/team.hpp>
#include <string>
#include <vector>

// The whole job, as the command line and Python do it.
//
//     const semisup::Labeling result = semisup::label("penguins.csv");
//     result.write({.predictions = "labeled.csv", .model = "penguins.model"});

namespace semisup {

/// How the rows pass through memory. It follows from their size once they are encoded.
enum class Road {
  memory,
  /// The labeled rows and a sample of the others are fitted, and the model answers for the rest.
  sample,
  /// All rows are fitted or predicted, a block at a time.
  stream,
};

/// What was read.
struct Input {
  /// With the reader's remarks. Unless the road is `memory`, it holds only a sample of the rows.
  Dataset data{};
  std::size_t rows = data.problem.labels.rows();
  /// For each class.
  arma::uvec label_counts = data.problem.labels.counts();
  Road road = Road::memory;
  double seconds = 0;
};

/// What the calling program brings to a job.
struct Host {
  /// In bytes. Unset: all that the process may use.
  std::optional<double> memory{};
  /// Processes that share the job, and outlive its result. Null: this one alone.
  const Team* team = nullptr;
  /// How the summary, the report and describe() write an option.
  Spelling spelling{};
  /// Called before the fit, which may take long or fail.
  std::function<void(const Input&)> after_reading{};
};

struct LabelOptions {
  /// As in PipelineOptions.
  LearnerPtr method = std::make_shared<Auto>();
  Scale scale = Scale::automatic;
  std::string represent = "none";
  bool calibrate = true;
  bool assess = false;
  double precision = 0;

  /// Classes' known shares of all rows, by name.
  std::map<std::string, double> shares{};
  /// The name of a class for the rows that are of no labeled class.
  std::optional<std::string> rest{};
  /// A trial: hide all but so many labels of each class, and score the answers on them.
  std::optional<std::size_t> labels_per_class{};
  /// Rows that are less sure get no class.
  double min_confidence = 0;
  /// With `labels_optional`, fewer than two labeled classes give a result that is not fitted().
  ReadOptions reading{};
  /// They are checked before the work and written after it, and the job keeps what they need.
  Outputs outputs{};
  Host host{};
};

struct PredictOptions {
  double min_confidence = 0;
  ReadOptions reading{};
  /// Only the predictions, with `append`, `explain` and `force`.
  Outputs outputs{};
  Host host{};
};

/// What a pass over all answers found.
struct Tally {
  /// The rows that got each class, without those whose label was given.
  arma::uvec counts{};
  std::size_t unsure = 0;
  std::size_t unfamiliar = 0;
  std::size_t blank = 0;
  /// Of the labels that the model did not see: how many there are, got a class, and got their own.
  std::size_t hidden = 0;
  std::size_t answered = 0;
  std::size_t right = 0;
  /// Those that Answers::warnings() could not give before the pass.
  Remarks warnings{};
  /// If the answers were explained.
  std::vector<Importance> importance{};
};

/// The answers for some rows. Immutable and cheap to copy. Rows are numbered from 0 over all files.
/// Unless the road is `memory`, each pass over the answers reads the files again. The seed of a
/// later call's context is not used: the job's own holds.
class SEMISUP_API Answers {
 public:
  /// Gets the answers for a run of rows, and those rows with their numbers and ids.
  using Take = std::function<void(const Predictions&, const Dataset&)>;

  const Input& input() const;
  /// The reader's and the fit's, and those of the job's own pass over the answers.
  Remarks warnings() const;
  /// Of that pass. Unset if the rows stayed in their files and no predictions were written.
  const std::optional<Tally>& tally() const;
  /// Whether the predictions went to a pipe whose reader left early. All other files are whole.
  bool cut_short() const;

  /// In order. With `explain`, they have their reasons.
  Tally for_each_block(const Take& take, bool explain = false, const Context& context = {}) const;
  /// All at once.
  Predictions predictions(bool explain = false, const Context& context = {}) const;

  /// Writes all of the files or none. `append` and a sheet need ReadOptions::keep_cells.
  void write(const Outputs& outputs, const Context& context = {}) const;

  /// What was done, how right it is and what to do next, in a few lines; `verbose` adds tables.
  std::string describe(bool verbose = false) const;

  /// For the library's own use.
  explicit Answers(std::shared_ptr<const struct Job> job) : job_(std::move(job)) {}

 protected:
  std::shared_ptr<const struct Job> job_;
};

/// The answers for the rows that a model was fitted on, with that fit.
class SEMISUP_API Labeling : public Answers {
 public:
  using Answers::Answers;

  /// If not, it can only suggest rows, and write a sheet and a summary.
  bool fitted() const;
  /// Of input().data.
  const Fit& fit() const;
  /// With `keep_examples` it holds labeled rows and their ids, for explain() to cite.
  SavedModel model(bool keep_examples = false) const;

  /// Each is as the function of that name in advice.hpp.
  std::vector<Suggestion> suggest(std::size_t count, const Context& context = {}) const;
  std::vector<Suspect> suspects(const Context& context = {}) const;
  std::optional<LearningCurve> learning_curve(const Context& context = {}) const;

  /// The suggestions and suspects that LabelOptions::outputs asked for, in words.
  std::string describe_advice() const;
  /// The summary as JSON, and the report as HTML. With `explain`, that ranks the columns too.
  std::string summary() const;
  std::string report(const std::string& title = {}, bool explain = false,
                     const Context& context = {}) const;
};

/// Learns from the labeled and the unlabeled rows, and gives every row its answer. Several files
/// are joined in order.
SEMISUP_API Labeling label(const std::filesystem::path& file, const LabelOptions& options = {},
                           const Context& context = {});
SEMISUP_API Labeling label_files(const std::vector<std::filesystem::path>& files,
                                 const LabelOptions& options = {}, const Context& context = {});
/// If the features are a view, its buffer must outlive the result.
SEMISUP_API Labeling label(Dataset data, const LabelOptions& options = {},
                           const Context& context = {});

/// Answers for new rows. Labels that they have are used only to score the answers.
SEMISUP_API Answers predict(const SavedModel& saved, const std::filesystem::path& file,
                            const PredictOptions& options = {}, const Context& context = {});
SEMISUP_API Answers predict_files(const SavedModel& saved,
                                  const std::vector<std::filesystem::path>& files,
                                  const PredictOptions& options = {}, const Context& context = {});
/// `rows` were read for the model's schema.
SEMISUP_API Answers predict(const SavedModel& saved, Dataset rows,
                            const PredictOptions& options = {}, const Context& context = {});

/// How many rows, features and labels there are, and what the reader guessed.
SEMISUP_API std::string describe(const Input& input, const Spelling& spelling = {});

}  // namespace semisup
