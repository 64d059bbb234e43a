#include "experiment/folder.hpp"

#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <system_error>

#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "experiment/files.hpp"
#include "experiment/specification.hpp"

namespace semisup::experiment {
namespace {

constexpr const char* manifest_file = "results.json";
constexpr const char* runs_file = "runs.jsonl";
constexpr std::size_t max_manifest_bytes = std::size_t{64} << 20;
constexpr std::size_t max_runs_bytes = std::size_t{4096} << 20;

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
  fail("cannot write {}: {}", path.string(), std::generic_category().message(errno));
}

void save_rows(const std::filesystem::path& path, const Protocol& protocol, std::size_t setting,
               arma::uvec Split::* rows) {
  OutputFile file(path);
  for (std::size_t number = 0; number < protocol.settings()[setting].splits; ++number) {
    file.write(fmt::format("{}\n", fmt::join(protocol.split(setting, number).*rows, " ")));
  }
  file.commit();
}

/// The scored and the seen rows are saved only where they do not follow from the labeled ones.
void save_splits(const std::filesystem::path& folder, const Plan& plan) {
  make_folder(folder);
  for (std::size_t d = 0; d < plan.protocols.size(); ++d) {
    const DataRecord& data = plan.manifest.data[d];
    for (std::size_t s = 0; s < data.settings.size(); ++s) {
      const Setting& setting = data.settings[s];
      const std::string stem =
          folder / slug(fmt::format("{} {:.20} {} {}", d + 1, data.name, s + 1, setting.name()));
      save_rows(stem + ".splits", plan.protocols[d], s, &Split::labeled);
      if (plan.manifest.test_fraction > 0) {
        save_rows(stem + ".test", plan.protocols[d], s, &Split::scored);
      }
      if (setting.unlabeled_limit) save_rows(stem + ".seen", plan.protocols[d], s, &Split::seen);
    }
  }
}

}  // namespace

std::vector<Run> parse_runs(std::string_view lines, const Manifest& manifest) {
  std::vector<Run> runs;
  // A last line with no end was cut off by a crash.
  for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;) {
    try {
      runs.push_back(parse_run(lines.substr(0, end), manifest));
    } catch (const DataError& error) {
      fail("line {}: {}", runs.size() + 1, error.what());
    }
    lines.remove_prefix(end + 1);
  }
  std::ranges::stable_sort(runs, {}, &Run::job);
  runs.erase(std::ranges::unique(runs, {}, &Run::job).begin(), runs.end());
  return runs;
}

Results read_results(const std::filesystem::path& folder) {
  if (!is_there(folder / manifest_file)) {
    fail("{} is not a results folder: it has no {}", folder.string(), manifest_file);
  }
  const std::string manifest = read_text(folder / manifest_file, max_manifest_bytes);
  const std::string lines =
      is_there(folder / runs_file) ? read_text(folder / runs_file, max_runs_bytes) : "";
  const char* reading = manifest_file;
  try {
    Results results{parse_manifest(manifest), {}};
    reading = runs_file;
    results.runs = parse_runs(lines, results.manifest);
    return results;
  } catch (const DataError& error) {
    fail("{}: {}", (folder / reading).string(), error.what());
  }
}

ResultsFolder::ResultsFolder(std::filesystem::path folder, const Plan& plan)
    : folder_(std::move(folder)), earlier_{plan.manifest, {}} {
  make_folder(folder_);
  lock();
  take_up_earlier();
  // The manifest comes first: it is what marks the other files as ours to replace.
  write_file(folder_ / manifest_file, manifest_text(earlier_.manifest));
  write_file(folder_ / "experiment.json", experiment_text(plan.experiment, folder_));
  save_splits(folder_ / "splits", plan);
  rewrite(earlier_.runs);
}

void ResultsFolder::lock() {
  lock_.reset(std::fopen(folder_.c_str(), "re"));
  if (!lock_) fail_to_write(folder_);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("another experiment is running in {}", folder_.string());
  }
}

void ResultsFolder::take_up_earlier() {
  if (!is_there(folder_ / manifest_file)) {
    for (const char* name : {"experiment.json", runs_file, "summary.csv", "summary.md",
                             "report.html", "figures", "splits"}) {
      if (!is_there(folder_ / name)) continue;
      fail("{} holds no results, and its {} would be replaced; choose another folder",
           folder_.string(), name);
    }
    return;
  }
  Results stored = read_results(folder_);
  if (const std::string cause = conflict(stored.manifest, earlier_.manifest); !cause.empty()) {
    fail("{} holds results {}; choose another folder, or remove it", folder_.string(), cause);
  }
  const bool complete = stored.runs.size() == stored.manifest.job_count();
  if (complete) earlier_.manifest.environments.clear();
  earlier_.manifest.add_environments(stored.manifest.environments);
  earlier_.runs = std::move(stored.runs);
}

void ResultsFolder::append(std::string_view lines) {
  if (!journal_) journal_.reset(std::fopen((folder_ / runs_file).c_str(), "ae"));
  if (!journal_ || std::fwrite(lines.data(), 1, lines.size(), journal_.get()) != lines.size() ||
      std::fflush(journal_.get()) != 0) {
    fail_to_write(folder_ / runs_file);
  }
}

void ResultsFolder::rewrite(const std::vector<Run>& runs) {
  journal_.reset();
  OutputFile file(folder_ / runs_file);
  for (const Run& run : runs) file.write(run_line(run, earlier_.manifest));
  file.commit();
}

}  // namespace semisup::experiment
