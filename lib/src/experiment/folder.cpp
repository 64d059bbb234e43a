#include "experiment/folder.hpp"

#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <system_error>

#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "experiment/files.hpp"
#include "experiment/json.hpp"
#include "experiment/sources.hpp"
#include "experiment/specification.hpp"
#include "formats/csv_cell.hpp"

namespace semisup::experiment {
namespace {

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

std::string splits_stem(const Manifest& manifest, std::size_t d, std::size_t s) {
  const DataRecord& data = manifest.data[d];
  return slug(fmt::format("{} {:.20} {} {}", d + 1, data.name, s + 1, data.settings[s].name()));
}

/// The scored and the seen rows are saved only where they do not follow from the labeled ones.
void save_splits(const std::filesystem::path& folder, const Plan& plan) {
  make_folder(folder);
  std::string index = "data,budget,splits,labeled,scored,seen\n";
  for (std::size_t d = 0; d < plan.protocols.size(); ++d) {
    const DataRecord& data = plan.manifest.data[d];
    for (std::size_t s = 0; s < data.settings.size(); ++s) {
      const Setting& setting = data.settings[s];
      const auto save = [&](bool needed, const char* extension, arma::uvec Split::* rows) {
        const std::string name = needed ? splits_stem(plan.manifest, d, s) + extension : "";
        if (needed) save_rows(folder / name, plan.protocols[d], s, rows);
        index += "," + name;
      };
      const auto falls_short = [&](double others, std::size_t all) {
        return setting.inductive || (all - setting.labels - others) * setting.splits > 0.5;
      };
      index +=
          fmt::format("{},{},{}", csv_cell(data.name), csv_cell(setting.name()), setting.splits);
      save(true, ".splits", &Split::labeled);
      save(falls_short(setting.scored, data.labeled), ".test", &Split::scored);
      save(falls_short(setting.unlabeled, data.rows) || setting.unlabeled_limit, ".seen",
           &Split::seen);
      index += '\n';
    }
  }
  write_file(folder / "index.csv", index);
}

/// Splits and figures are numbered, and the numbers may change.
void remove_numbered_files(const std::filesystem::path& folder, const Manifest& manifest) {
  std::error_code absent;
  remove(folder / "figures/ranks.svg", absent);
  for (std::size_t d = 0; d < manifest.data.size(); ++d) {
    for (const char* kind : {"accuracy", "unlabeled", "regions", "confusions", "objective"}) {
      remove(folder / fmt::format("figures/{}-{}.svg", study_name(d, manifest.data[d].name), kind),
             absent);
    }
    for (std::size_t s = 0; s < manifest.data[d].settings.size(); ++s) {
      for (const char* extension : {".splits", ".test", ".seen"}) {
        remove(folder / "splits" / (splits_stem(manifest, d, s) + extension), absent);
      }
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
  } catch (const Error& error) {
    fail("{}: {}", (folder / reading).string(), error.what());
  }
}

ResultsFolder::ResultsFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  make_folder(folder_);
  lock();
  if (is_there(folder_ / manifest_file)) {
    stored_ = read_results(folder_);
    return;
  }
  for (const char* name : {experiment_file, runs_file, "summary.csv", "summary.md", "summary.tex",
                           "pairs.csv", "report.html", "figures", "splits"}) {
    if (!is_there(folder_ / name)) continue;
    fail("{} holds no results, and its {} would be replaced; choose another folder",
         folder_.string(), name);
  }
}

void ResultsFolder::start(const Plan& plan, const std::vector<Run>& runs) {
  manifest_ = plan.manifest;
  // The manifest comes first: it is what marks the other files as ours to replace.
  if (!stored_) write_file(folder_ / manifest_file, manifest_text(manifest_));
  // These three must agree, so none is replaced until all are written.
  OutputFile manifest(folder_ / manifest_file), experiment(folder_ / experiment_file),
      lines(folder_ / runs_file);
  manifest.write(manifest_text(manifest_));
  experiment.write(experiment_text(with_files_in(folder_, plan.experiment), folder_));
  for (const Run& run : runs) lines.write(run_line(run, manifest_));
  for (OutputFile* file : {&manifest, &lines, &experiment}) file->commit();
  if (stored_) remove_numbered_files(folder_, stored_->manifest);
  save_splits(folder_ / "splits", plan);
}

void ResultsFolder::revise(const Manifest& manifest) {
  if (is_there(folder_ / experiment_file)) {
    Json experiment = parse_json(read_text(folder_ / experiment_file, max_experiment_bytes));
    if (!experiment.is_object()) fail("{} is damaged", (folder_ / experiment_file).string());
    experiment["measure"] = info(manifest.measure).key;
    experiment.erase("reference");
    if (manifest.reference) experiment["reference"] = manifest.methods[*manifest.reference].name;
    write_file(folder_ / experiment_file, json_text(experiment, 2) + "\n");
  }
  write_file(folder_ / manifest_file, manifest_text(manifest));
}

void ResultsFolder::lock() {
  lock_.reset(std::fopen(folder_.c_str(), "re"));
  if (!lock_) fail_to_write(folder_);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("another experiment is running in {}", folder_.string());
  }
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
  for (const Run& run : runs) file.write(run_line(run, manifest_));
  file.commit();
}

}  // namespace semisup::experiment
