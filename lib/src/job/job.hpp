#pragma once

#include <semisup/job.hpp>
#include <semisup/summary_file.hpp>

#include "job/plan.hpp"

namespace semisup {

/// What was found on the way to a job's outputs. Rows are places in the job's own data.
struct Findings {
  SummaryExtras extras{};
  std::optional<Tally> tally{};
  /// Of files that could not be written.
  Remarks warnings{};
  bool cut_short = false;
};

/// All that a finished job holds.
struct Job {
  std::vector<std::filesystem::path> files{};
  ReadOptions reading{};
  double min_confidence = 0;
  Outputs outputs{};
  Host host{};
  std::uint64_t seed = 0;

  Input input{};
  /// Of rows that stay in their files: the labels of all, and the size of a block.
  GivenLabels labels{};
  std::size_t rows_at_once = 0;
  /// Labels of input.data that the model has not seen; may be empty.
  Labels hidden{};

  /// Null if the rows are new.
  std::shared_ptr<const Pipeline> learner{};
  /// The answers for input.data. Empty if there was nothing to fit.
  Fit fit{};
  /// With the examples, if there are any.
  SavedModel saved{};
  Findings findings{};

  /// For work that a caller asks for later.
  Context context_for(Context context) const {
    context.seed = seed;
    return context;
  }
  /// As it is to be saved.
  SavedModel model(bool keep_examples) const;
  /// Each throws unless there is one.
  void require_model() const;
  void require_learner() const;
};

/// Takes the labels off rows that were read for a model, and returns them.
Labels take_labels(Dataset& rows, const Schema& model);

/// The saved model's answers for new rows.
Fit new_answers(const SavedModel& saved, const Problem& rows, const Context& context);

/// The one pass over a job's answers, by every road. With `append`, the blocks have their cells.
Tally answer_blocks(const Job& job, const Answers::Take& take, bool append, bool explain,
                    const Context& context);

/// Before any work: refuses outputs that do not go together, cannot be written, or would replace
/// something.
void check_outputs(const Job& job, const Outputs& outputs);

/// Finds what the outputs ask for, and writes them all or none.
Findings deliver(const Job& job, const Outputs& outputs, const Context& context);

/// "no row is labeled" or the like, for a job that had nothing to fit.
std::string why_unfitted(const Job& job);

}  // namespace semisup
