#include "experiment/revision.hpp"

#include <algorithm>

#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "experiment/earlier.hpp"
#include "experiment/folder.hpp"
#include "experiment/job.hpp"
#include "experiment/predictions.hpp"

namespace semisup::experiment {
namespace {

/// The folder's experiment, with a method for each file that cannot be fitted yet.
Experiment revised_experiment(const std::filesystem::path& folder, const Revision& revision) {
  Experiment experiment = read_experiment(folder, revision.data);
  experiment.measure = revision.measure.value_or(experiment.measure);
  experiment.reference = revision.reference.value_or(experiment.reference);
  for (const auto& [name, file] : revision.add) {
    if (name.empty() || !is_text(name))
      fail<OptionError>("{} needs a name, in UTF-8", file.string());
    if (std::ranges::count(revision.add, name, &PredictionFile::name) > 1) {
      fail<OptionError>("two methods are called {}", excerpt(name));
    }
    const Contender added{nullptr, name,
                          OutsideMethod{"predictions from " + file.filename().string()}};
    const auto old = std::ranges::find(experiment.methods, name, &Contender::name);
    if (old != experiment.methods.end() && old->outside) {
      *old = added;
    } else {
      experiment.methods.push_back(added);
    }
  }
  return experiment;
}

/// Puts the file's scores in the place of any that the method had.
void score_file(const PredictionFile& added, bool force, Plan& plan, std::vector<Run>& runs,
                const Context& context) {
  const std::size_t method = *find_reference(plan.manifest.methods, added.name);
  plan.fitters[method].answer = read_predictions(added.file, plan, context);
  std::vector<Run> fresh;
  for (const Job& job : plan.manifest.jobs()) {
    check_stop(context);
    if (job.method == method) fresh.push_back(run_job(plan, job, context));
  }
  if (std::ranges::none_of(fresh, [](const Run& run) { return run.metrics.has_value(); })) {
    fail("{}: {}", added.file.string(), fresh.front().error);
  }
  std::erase_if(runs, [&](const Run& old) {
    if (old.job.method != method) return false;
    if (force || same_scores(old, *std::ranges::lower_bound(fresh, old.job, {}, &Run::job)))
      return true;
    fail("the folder has other scores for {}; choose another name, or replace them with {}",
         excerpt(added.name), option("force"));
  });
  std::ranges::move(fresh, std::back_inserter(runs));
  std::ranges::sort(runs, {}, &Run::job);
}

Results with_predictions(const std::filesystem::path& folder, const Revision& revision,
                         const Context& context) {
  ResultsFolder store(folder);
  const Results& stored = *store.stored();
  Plan plan = make_plan(revised_experiment(folder, revision), context);
  Shared shared = shared_runs(stored, plan, Recognize::by_spec);
  if (!shared.cause.empty()) {
    fail("{} holds results {}; run its experiment again into another folder, and add to that",
         folder.string(), shared.cause);
  }
  for (const PredictionFile& added : revision.add)
    score_file(added, revision.force, plan, shared.runs, context);
  keep_records(plan, stored.manifest);
  plan.manifest.version = stored.manifest.version;
  plan.manifest.environments = stored.manifest.environments;
  store.start(plan, shared.runs);
  return {std::move(plan.manifest), std::move(shared.runs)};
}

}  // namespace

Results revise_results(const std::filesystem::path& folder, const Revision& revision,
                       const Context& context) {
  Results results = read_results(folder);
  const bool is_old = results.manifest.format == 1;
  if (is_old && (!revision.add.empty() || revision.measure == Measure::auc)) {
    fail(
        "{} holds results of format 1, which have no AUC and take no further method; run its "
        "experiment again into another folder",
        folder.string());
  }
  if (!revision.add.empty()) return with_predictions(folder, revision, context);
  if (!revision.measure && !revision.reference) return results;
  Manifest& manifest = results.manifest;
  manifest.measure = revision.measure.value_or(manifest.measure);
  if (revision.reference)
    manifest.reference = find_reference(manifest.methods, *revision.reference);
  // Format 1 has no place for either.
  if (!is_old) ResultsFolder(folder).revise(manifest);
  return results;
}

}  // namespace semisup::experiment
