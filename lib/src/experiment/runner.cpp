#include "experiment/runner.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "experiment/earlier.hpp"
#include "experiment/files.hpp"
#include "experiment/folder.hpp"
#include "experiment/job.hpp"
#include "experiment/sources.hpp"
#include "experiment/specification.hpp"

namespace semisup::experiment {
namespace {

/// With this many rows, a graph takes long enough that all threads should build it.
constexpr std::size_t many_rows = 10'000;
/// Each thread of a team does this many fits before the members exchange their results.
constexpr std::size_t fits_between_exchanges = 16;

/// Runs jobs, which must come in their order, on this member's threads.
class Worker {
 public:
  Worker(const Plan& plan, const Context& context) : plan_(plan), context_(context) {}

  /// `take` gets each run as it ends, from one thread at a time.
  void work(std::span<const Job> jobs, const std::function<void(Run)>& take) {
    std::vector<Task> batch;
    for (const Job& job : jobs) {
      if (!plan_.fitters[job.method].learner) continue;
      const bool first = enter(job);
      const bool alone = first && plan_.manifest.data[job.data].rows >= many_rows;
      if (alone) finish(batch, take);
      batch.push_back({job, cache_});
      if (alone) finish(batch, take);
    }
    finish(batch, take);
    // Another program may be neither thread-safe nor content with one thread.
    for (const Job& job : jobs) {
      check_stop(context_);
      if (plan_.fitters[job.method].answer) take(run_job(plan_, job, context_));
    }
  }

 private:
  /// A cache is freed with the last task that holds it.
  struct Task {
    Job job;
    std::optional<Cache> cache;
  };

  /// Starts a new cache where the rows change. Tells whether the job's method is new to the cache.
  bool enter(const Job& job) {
    const std::pair rows(job.data, plan_.protocols[job.data].same_rows() ? 0 : job.split);
    if (rows != rows_) {
      rows_ = rows;
      cache_ = {};
      methods_.clear();
    }
    return methods_.insert(job.method).second;
  }

  void finish(std::vector<Task>& batch, const std::function<void(Run)>& take) const {
    std::mutex mutex;
    parallel_for(context_, batch.size(), [&](std::size_t i) {
      Context context = context_;
      context.cache = *std::exchange(batch[i].cache, std::nullopt);
      Run run = run_job(plan_, batch[i].job, std::move(context));
      const std::scoped_lock lock(mutex);
      take(std::move(run));
    });
    batch.clear();
  }

  const Plan& plan_;
  const Context& context_;
  std::optional<std::pair<std::size_t, std::size_t>> rows_;
  Cache cache_;
  std::set<std::size_t> methods_;
};

std::string lines_of(const std::vector<Run>& runs, const Manifest& manifest) {
  std::string lines;
  for (const Run& run : runs) lines += run_line(run, manifest);
  return lines;
}

/// With what else the folder's own experiment has, of which the first member tells the others.
Experiment with_stored(const Experiment& experiment, const std::filesystem::path& folder,
                       const Team& team) {
  const std::string text =
      together(team, [&]() -> std::string {
        const bool known = team.rank() == 0 && !folder.empty() &&
                           is_there(folder / manifest_file) && is_there(folder / experiment_file);
        return known ? read_text(folder / experiment_file, max_experiment_bytes) : "";
      }).front();
  try {
    Experiment stored = parse_experiment(text, folder);
    find_data(stored, folder, {});
    return extended(experiment, stored);
  } catch (const DataError&) {
    // There is none to go by. The manifest still tells if fits would be lost.
    return experiment;
  }
}

/// The plan, once every member is known to have the same one.
Plan agreed_plan(const Experiment& experiment, const Context& context, const Team& team) {
  std::optional<Plan> plan;
  const std::vector<std::string> manifests = together(
      team, [&] { return manifest_text(plan.emplace(make_plan(experiment, context)).manifest); });
  const auto design = [](Manifest manifest) {
    manifest.environments.clear();
    for (DataRecord& data : manifest.data) data.warnings.clear();  // they may name paths
    return manifest_text(std::move(manifest));
  };
  Manifest shared = parse_manifest(manifests.front());
  for (std::size_t rank = 1; rank < manifests.size(); ++rank) {
    const Manifest other = parse_manifest(manifests[rank]);
    if (design(other) != design(shared)) {
      fail("member {} of the team has other data, methods or settings, or another version", rank);
    }
    shared.add_environments(other.environments);
  }
  plan->manifest = std::move(shared);
  return std::move(*plan);
}

/// The stored runs, as the plan's. Throws if any would be lost, unless the experiment allows it.
std::vector<Run> resume(const Results& stored, Plan& plan, const std::filesystem::path& folder) {
  Shared shared = shared_runs(stored, plan, Recognize::by_spec);
  if (stored.manifest.version != plan.manifest.version)
    shared = {{}, "from version " + stored.manifest.version};
  if (stored.manifest.format == 1) shared = {{}, "of format 1, which cannot be extended"};
  if (!shared.cause.empty() && !plan.experiment.force) {
    fail("{} holds results {}; choose another folder, or discard them with {}", folder.string(),
         shared.cause, option("force"));
  }
  if (shared.runs.empty()) return {};
  keep_records(plan, stored.manifest);
  if (shared.runs.size() == plan.manifest.job_count()) plan.manifest.environments.clear();
  plan.manifest.add_environments(stored.manifest.environments);
  return std::move(shared.runs);
}

/// Adds the original's runs of the methods that cannot be fitted here.
void take_over(const Shared& claimed, const Plan& plan, std::vector<Run>& runs) {
  for (const Run& run : claimed.runs) {
    if (!plan.can_fit(run.job.method)) runs.push_back(run);
  }
  std::ranges::stable_sort(runs, {}, &Run::job);
  runs.erase(std::ranges::unique(runs, {}, &Run::job).begin(), runs.end());
}

std::vector<Job> missing_jobs(const Plan& plan, const std::vector<Run>& runs) {
  std::vector<Job> jobs = plan.manifest.jobs();
  std::erase_if(jobs, [&](const Job& job) {
    return !plan.can_fit(job.method) || std::ranges::binary_search(runs, job, {}, &Run::job);
  });
  return jobs;
}

/// A team of one needs no pauses to exchange results.
std::size_t round_size(const Context& context, const Team& team) {
  if (team.size() == 1) return max_jobs;
  double threads = thread_count(context);
  team.sum({&threads, 1});
  return fits_between_exchanges * static_cast<std::size_t>(threads);
}

/// Adds the runs that are missing, and stores each as it ends.
void fit_missing(const Plan& plan, std::vector<Run>& runs, std::optional<ResultsFolder>& store,
                 const Context& context, const Team& team) {
  const std::vector<Job> jobs = missing_jobs(plan, runs);
  const Blocks rounds{jobs.size(), round_size(context, team)};
  Worker worker(plan, context);
  for (std::size_t r = 0; r < rounds.count(); ++r) {
    // A stretch of jobs holds every method, so stretches take about equally long.
    const Block round = rounds[r];
    const auto start = [&](std::size_t rank) {
      return jobs.begin() + round.begin + round.size() * rank / team.size();
    };
    const std::vector<std::string> shares = together(team, [&] {
      std::string lines;
      std::size_t ended = 0;
      worker.work({start(team.rank()), start(team.rank() + 1)}, [&](Run run) {
        const std::string line = run_line(run, plan.manifest);
        if (store) store->append(line);
        if (team.size() > 1) lines += line;
        runs.push_back(std::move(run));
        const std::size_t done = std::min(round.end, round.begin + ++ended * team.size());
        report_progress(context, {"fitting", done, jobs.size()});
      });
      return lines;
    });
    together(team, [&] {
      for (std::size_t rank = 0; rank < shares.size(); ++rank) {
        if (rank == team.rank()) continue;
        if (store) store->append(shares[rank]);
        std::ranges::move(parse_runs(shares[rank], plan.manifest), std::back_inserter(runs));
      }
      return "";
    });
  }
  std::ranges::sort(runs, {}, &Run::job);
}

}  // namespace

std::vector<std::string> together(const Team& team, const std::function<std::string()>& step) {
  if (team.size() == 1) return {step()};
  // The last byte tells how the step ended.
  enum End : char { done, cancelled, option_error, other_error };
  std::string own;
  try {
    own = step() + char{done};
  } catch (const Cancelled&) {
    own = char{cancelled};
  } catch (const OptionError& error) {
    own = std::string(error.what()) + char{option_error};
  } catch (const std::exception& error) {
    own = std::string(error.what()) + char{other_error};
  }
  std::vector<std::string> all = team.gather(own);
  for (std::string& message : all) {
    const char end = message.back();
    message.pop_back();
    if (end == cancelled) throw Cancelled();
    if (end == option_error) throw OptionError(message);
    if (end == other_error) throw DataError(message);
  }
  return all;
}

Outcome run_all(const Experiment& experiment, const std::filesystem::path& folder,
                const Context& context, const Team& team) {
  const SerialBlas serial_blas;
  Plan plan = agreed_plan(with_stored(experiment, folder, team), context, team);
  std::optional<ResultsFolder> store;
  Outcome outcome;
  std::vector<Run>& runs = outcome.results.runs;
  Shared claimed;
  const auto from_first = [&](const std::function<std::string()>& step) {
    return together(team, [&] { return team.rank() == 0 ? step() : ""; }).front();
  };
  outcome.resumed = *parse_count(from_first([&] {
    std::error_code absent;
    if (!experiment.original.empty() && !equivalent(experiment.original, folder, absent)) {
      outcome.original = read_results(experiment.original);
      claimed = shared_runs(*outcome.original, plan, Recognize::by_name);
    }
    if (!folder.empty() && store.emplace(folder).stored())
      runs = resume(*store->stored(), plan, folder);
    const std::size_t resumed = runs.size();
    take_over(claimed, plan, runs);
    if (store) store->start(plan, runs);
    return std::to_string(resumed);
  }));
  if (team.size() > 1) {
    plan.manifest = parse_manifest(from_first([&] { return manifest_text(plan.manifest); }));
    runs = parse_runs(from_first([&] { return lines_of(runs, plan.manifest); }), plan.manifest);
  }

  fit_missing(plan, runs, store, context, team);
  from_first([&] {
    if (store) store->rewrite(runs);
    if (outcome.original) outcome.rerun = check_rerun(*outcome.original, claimed, plan, runs);
    return "";
  });
  outcome.results.manifest = std::move(plan.manifest);
  return outcome;
}

}  // namespace semisup::experiment
