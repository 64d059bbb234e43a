#include <semisup/report.hpp>

#include "core/fail.hpp"
#include "job/job.hpp"

namespace semisup {
namespace {

template <class Advice>
std::vector<Advice> with_file_rows(std::vector<Advice> advice, const Dataset& data) {
  for (Advice& item : advice) item.row = data.row_number(item.row);
  return advice;
}

void append_all(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

}  // namespace

std::string why_unfitted(const Job& job) {
  return arma::any(job.input.label_counts) ? "only one class is labeled" : "no row is labeled";
}

void Job::require_model() const {
  if (!saved.model) fail("nothing is fitted yet, since {}", why_unfitted(*this));
}

SavedModel Job::model(bool keep_examples) const {
  require_model();
  SavedModel result = saved;
  if (!keep_examples) result.examples = {};
  return result;
}

void Job::require_learner() const {
  if (!learner) fail<OptionError>("of new rows, only the predictions can be written");
}

const Input& Answers::input() const { return job_->input; }
const std::optional<Tally>& Answers::tally() const { return job_->findings.tally; }
bool Answers::cut_short() const { return job_->findings.cut_short; }

Remarks Answers::warnings() const {
  Remarks all = input().data.warnings;
  append_all(all, job_->fit.summary.warnings);
  if (tally()) append_all(all, tally()->warnings);
  append_all(all, job_->findings.warnings);
  return all;
}

Tally Answers::for_each_block(const Take& take, bool explain, const Context& context) const {
  return answer_blocks(*job_, take, job_->reading.keep_cells, explain, job_->context_for(context));
}

Predictions Answers::predictions(bool explain, const Context& context) const {
  Predictions all;
  std::vector<double> probabilities;
  const auto take = [&](const Predictions& block, const Dataset& /*rows*/) {
    append_all(probabilities, block.probabilities);
    append_all(all.predicted, block.predicted);
    append_all(all.status, block.status);
    append_all(all.reasons, block.reasons);
  };
  const Tally tally = for_each_block(take, explain, context);
  all.probabilities = arma::mat(probabilities.data(), tally.counts.n_elem, all.status.size());
  return all;
}

void Answers::write(const Outputs& outputs, const Context& context) const {
  check_outputs(*job_, outputs);
  if (!outputs.predictions.empty() || !outputs.model.empty() || !outputs.report.empty()) {
    job_->require_model();
  }
  deliver(*job_, outputs, job_->context_for(context));
}

bool Labeling::fitted() const { return job_->saved.model != nullptr; }
const Fit& Labeling::fit() const { return job_->fit; }

SavedModel Labeling::model(bool keep_examples) const { return job_->model(keep_examples); }

std::vector<Suggestion> Labeling::suggest(std::size_t count, const Context& context) const {
  const Dataset& data = input().data;
  return with_file_rows(semisup::suggest(data.problem, fit(), count, job_->context_for(context)),
                        data);
}

std::vector<Suspect> Labeling::suspects(const Context& context) const {
  job_->require_model();
  const Dataset& data = input().data;
  return with_file_rows(
      semisup::suspects(data.problem, fit(), *job_->learner, job_->context_for(context)), data);
}

std::optional<LearningCurve> Labeling::learning_curve(const Context& context) const {
  return semisup::learning_curve(input().data.problem, fit(), *job_->learner, 2,
                                 job_->context_for(context));
}

std::string Labeling::summary() const {
  return summary_json(fit().summary, input().data, job_->findings.extras);
}

std::string Labeling::report(const std::string& title, bool explain, const Context& context) const {
  job_->require_model();
  FitReportOptions page{.title = title,
                        .learner = job_->learner,
                        .learning_curve = learning_curve(context),
                        .spelling = job_->host.spelling};
  if (explain) page.importance = for_each_block([](auto&, auto&) {}, true, context).importance;
  return fit_report_html(input().data, fit(), page, job_->context_for(context));
}

}  // namespace semisup
