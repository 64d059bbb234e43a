#include "comparison.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>

#include "launch.hpp"
#include "terminal.hpp"

namespace semisup::cli {
namespace {

std::string time_left(const Progress& progress, double seconds_spent) {
  const double left = seconds_spent * (progress.total - progress.done) / progress.done;
  return left < 120 ? fmt::format("about {:.0f} s left", left)
                    : fmt::format("about {:.0f} min left", left / 60);
}

/// Adds the time left. Where there is no terminal to redraw, as in a log, a line comes now and
/// then.
Context with_time_left(const CommandLine& command) {
  Context context = command.context();
  if (!context.progress) return context;
  context.progress = [&command, start = seconds_running(),
                      next_line = 10.0](const Progress& now) mutable {
    if (now.done == 0) return;
    const double spent = seconds_running() - start;
    const std::string stage = fmt::format("{}, {}", now.stage, time_left(now, spent));
    command.context().progress({stage, now.done, now.total});
    if (spent < next_line || isatty(STDERR_FILENO) != 0) return;
    next_line = 10 + 1.2 * spent;
    command.say(fmt::format("{}: {} of {}", stage, now.done, now.total));
  };
  return context;
}

/// Fits free and take the same memory again and again. Returning it to the system each time costs a
/// fifth of the run in page faults.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

}  // namespace

void add_results_folder(CommandLine& command, std::filesystem::path& folder, bool& copy_data,
                        bool& force) {
  command.add("out", "DIR", folder, "The results folder; only the fits that it lacks are made");
  command.add("copy-data", copy_data, "Put the data into the folder too");
  command.add("force", force, "Discard the folder's fits that are no part of this experiment");
}

void add_judging(CommandLine& command, Revision& revision) {
  command.add("reference", "METHOD", revision.reference,
              "Test every other method against this one");
  command.add("measure", "NAME",
              "What tests and ranks go by: accuracy (default), balanced-accuracy, macro-f1, auc, "
              "log-loss or calibration-error",
              [&revision](const std::string& name) { revision.measure = measure_named(name); });
}

void add_data_places(CommandLine& command, Revision& revision) {
  command.add("data", "PATH", revision.data,
              "A data file that has moved, or its folder; repeatable");
}

void conduct(const CommandLine& command, Experiment experiment, const Revision& revision,
             const std::filesystem::path& folder) {
  if ((folder.empty() && experiment.original.empty()) || folder == "-")
    refuse("--out must name a folder for the results");
  if (folder.empty() && experiment.copy_data) refuse("--copy-data needs --out");
  experiment.reference = revision.reference.value_or(experiment.reference);
  experiment.measure = revision.measure.value_or(experiment.measure);
  const bool speaks = leads_team();
  for (DataSource& source : experiment.data) {
    source.dataset = source.load(command.context());
    command.tell(Input{*source.dataset});
  }
  keep_freed_memory();
  const Comparison comparison = run_experiment(experiment, folder, with_time_left(command), team());
  if (!speaks) return;
  if (comparison.resumed > 0) {
    command.say(fmt::format("Took {} from the earlier run.", count_of(comparison.resumed, "fit")));
  }
  tell(command, comparison, folder);
  if (std::ranges::all_of(comparison.scores, [](const Score& score) { return score.runs == 0; })) {
    throw DataError("every fit failed");
  }
}

void tell(const CommandLine& command, const Comparison& comparison,
          const std::filesystem::path& folder) {
  clear_progress();
  print_output(comparison.table);
  std::string findings = "\n";
  for (const std::string& finding : comparison.findings) findings += wrapped(finding);
  command.say(findings +
              (folder.empty() ? "" : "The report is " + (folder / "report.html").string()));
  if (comparison.rerun && comparison.rerun->matches) {
    // It was asked for, so --quiet does not silence it.
    print_message(comparison.rerun->text);
  } else if (comparison.rerun) {
    command.warn(comparison.rerun->text);
  }
  std::size_t failed = 0;
  for (const Score& score : comparison.scores) failed += score.failed;
  if (failed == 0 || folder.empty()) return;
  command.warn(
      fmt::format("{} failed; see {}", count_of(failed, "fit"), (folder / "summary.md").string()));
}

}  // namespace semisup::cli
