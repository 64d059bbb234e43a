#include "experiment/results.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "experiment/json.hpp"

namespace semisup::experiment {

void members(auto& io, MethodRecord& method) {
  io("name", method.name);
  io("spec", method.spec);
  io("counterpart", method.counterpart);
  io("added", method.added);
  io("outside", method.outside);
}

void members(auto& io, Setting& setting) {
  io("budget", setting.budget);
  io("unlabeled-limit", setting.unlabeled_limit);
  io("splits", setting.splits);
  io("cross-validated", setting.cross_validated);
  io("inductive", setting.inductive);
  io("labels", setting.labels);
  io("unlabeled", setting.unlabeled);
  io("scored", setting.scored);
  io("hash", setting.hash);
  io("overlap", setting.overlap);
  io("parts", setting.parts);
  io("effective-rows", setting.effective_rows);
  io("balanced-rows", setting.balanced_rows);
}

void members(auto& io, Dot& dot) {
  io("x", dot.x);
  io("y", dot.y);
  io("class", dot.label);
  io("given", dot.given);
}

void members(auto& io, DataRecord& data) {
  io("name", data.name);
  io("hash", data.hash);
  io("rows", data.rows);
  io("labeled", data.labeled);
  io("dimensions", data.dimensions);
  io("classes", data.classes);
  io("warnings", data.warnings);
  io("methods", data.methods);
  io("settings", data.settings);
  io("featured", data.featured);
  io("axes", data.axes);
  io("dots", data.dots);
}

void members(auto& io, Environment& environment) {
  io("compiler", environment.compiler);
  io("armadillo", environment.armadillo);
  io("blas", environment.blas);
  io("processor", environment.processor);
}

void members(auto& io, Manifest& manifest) {
  io("semisup-results", manifest.format);
  if (manifest.format != 1 && manifest.format != 2) {
    fail("the results are in format {}; this version reads formats 1 and 2", manifest.format);
  }
  io("title", manifest.title);
  io("version", manifest.version);
  io("environments", manifest.environments);
  io("seed", manifest.seed);
  io("test-fraction", manifest.test_fraction);
  io("weighted-scores", manifest.weighted_scores);
  measure_member(io, manifest.measure);
  io("reference", manifest.reference);
  io("methods", manifest.methods);
  io("data", manifest.data);
}

void members(auto& io, Metrics& metrics) {
  for (const MeasureInfo& it : all_measures) io(it.key, measured(metrics, it.measure));
}

void members(auto& io, Influences& influences) {
  for (const MeasureInfo& it : all_measures) io(it.key, measured(influences, it.measure));
}

void members(auto& io, Seconds& seconds) {
  io("graph", seconds.graph);
  io("fit", seconds.fit);
  io("predict", seconds.predict);
}

/// A run as it is stored: with names, not places, so that the line can be read by itself.
struct NamedRun {
  std::string data{}, setting{}, method{};
  Run run{};
};

void members(auto& io, NamedRun& named) {
  Run& run = named.run;
  io("data", named.data);
  io("setting", named.setting);
  io("split", run.job.split);
  io("method", named.method);
  io("seed", run.seed);
  io("metrics", run.metrics);
  io("error", run.error);
  io("seconds", run.seconds);
  io("spec", run.spec);
  io("converged", run.converged);
  io("iterations", run.iterations);
  io("warnings", run.warnings);
  io("confusion", run.confusion);
  io("objective", run.objective);
  io("regions", run.regions);
  io("influences", run.influences);
}

namespace {

void require_valid(bool valid, std::string_view what) {
  if (!valid) fail("the record of {} is damaged", what);
}

void check_data_record(const DataRecord& data, std::size_t methods) {
  require_valid(data.featured < data.settings.size(), "the settings");
  for (const Setting& setting : data.settings) {
    require_valid(setting.splits > 0 && setting.splits <= max_jobs && setting.labels >= 1 &&
                      setting.labels <= data.rows && setting.unlabeled >= 0 &&
                      setting.unlabeled <= data.rows && setting.overlap >= 0 &&
                      setting.overlap <= data.rows && setting.parts <= max_parts &&
                      setting.effective_rows >= 0 && setting.balanced_rows >= 0 &&
                      std::max(setting.effective_rows, setting.balanced_rows) <= data.rows + 1.0,
                  "the settings");
  }
  require_valid(
      !data.methods.empty() && data.methods.back() < methods &&
          std::ranges::adjacent_find(data.methods, std::greater_equal{}) == data.methods.end(),
      "the methods");
  require_valid(data.dots.empty() || data.axes.size() == 2, "the axes");
  for (const Dot& dot : data.dots) require_valid(dot.label < data.classes.size(), "the rows");
}

void complete_format_1(DataRecord& data, double test_fraction) {
  for (Setting& setting : data.settings) {
    setting.inductive = test_fraction > 0;
    if (!setting.cross_validated) continue;
    setting.overlap = setting.scored / setting.labels;
    setting.effective_rows = setting.balanced_rows = setting.labels + setting.scored;
  }
}

void check_run(const Run& run, const DataRecord& data) {
  const std::size_t classes = data.classes.size();
  require_valid(run.job.split < data.settings[run.job.setting].splits &&
                    std::ranges::binary_search(data.methods, run.job.method),
                "the job");
  for (const MeasureInfo& it : all_measures) {
    const double top = it.is_fraction() ? 1 : 100;
    const double value = run.metrics ? measured(*run.metrics, it.measure) : 0;
    const std::vector<double>& parts = measured(run.influences, it.measure);
    require_valid((std::isnan(value) || std::abs(value / top - 0.5) < 0.501) &&
                      (parts.empty() || parts.size() == max_parts) &&
                      std::ranges::all_of(parts, [&](double x) { return std::abs(x) <= 2 * top; }),
                  "the metrics");
  }
  require_valid(!run.seconds || (run.seconds->fit >= 0 && run.seconds->fit < 1e9), "the times");
  require_valid(run.confusion.empty() || run.confusion.size() == classes, "the confusions");
  for (const auto& row : run.confusion) require_valid(row.size() == classes + 1, "the confusions");
  require_valid(run.regions.empty() || run.regions.size() == classes, "the regions");
}

template <class Item, class Name>
std::size_t place_named(const std::vector<Item>& items, const std::string& wanted, Name name) {
  const auto found = std::ranges::find(items, wanted, name);
  if (found == items.end()) fail("'{:.60}' is not part of this experiment", wanted);
  return found - items.begin();
}

}  // namespace

std::string Setting::name() const {
  return unlabeled_limit ? fmt::format("{}, {} unlabeled", budget, *unlabeled_limit) : budget;
}

void check_job_count(std::size_t count) {
  if (count > max_jobs) fail("the experiment has {} fits; the limit is {}", count, max_jobs);
}

void Manifest::add_environments(const std::vector<Environment>& more) {
  for (const Environment& environment : more) {
    if (std::ranges::count(environments, environment) == 0) environments.push_back(environment);
  }
}

std::size_t Manifest::job_count() const {
  std::size_t count = 0;
  for (const DataRecord& record : data) {
    for (const Setting& setting : record.settings) count += setting.splits * record.methods.size();
  }
  return count;
}

std::vector<Job> Manifest::jobs() const {
  std::vector<Job> all;
  for (std::size_t d = 0; d < data.size(); ++d) {
    for (std::size_t s = 0; s < data[d].settings.size(); ++s) {
      for (std::size_t split = 0; split < data[d].settings[s].splits; ++split) {
        for (const std::size_t method : data[d].methods) all.push_back({d, split, s, method});
      }
    }
  }
  std::ranges::sort(all);
  return all;
}

std::string manifest_text(Manifest manifest) {
  return json_text(JsonWriter::write(manifest), 1) + "\n";
}

Manifest parse_manifest(std::string_view text) {
  Manifest manifest;
  read_value(parse_json(text), "", manifest);
  require_valid(!manifest.data.empty(), "the data");
  for (const MethodRecord& method : manifest.methods) {
    require_valid(method.counterpart < manifest.methods.size(), "the methods");
  }
  require_valid(manifest.reference < manifest.methods.size(), "the methods");
  for (DataRecord& data : manifest.data) {
    if (manifest.format == 1) complete_format_1(data, manifest.test_fraction);
    check_data_record(data, manifest.methods.size());
  }
  check_job_count(manifest.job_count());
  return manifest;
}

std::string run_line(Run run, const Manifest& manifest) {
  const DataRecord& data = manifest.data[run.job.data];
  NamedRun named{data.name, data.settings[run.job.setting].name(),
                 manifest.methods[run.job.method].name, std::move(run)};
  return json_text(JsonWriter::write(named)) + "\n";
}

Run parse_run(std::string_view line, const Manifest& manifest) {
  NamedRun named;
  read_value(parse_json(line), "", named);
  Job& job = named.run.job;
  job.data = place_named(manifest.data, named.data, &DataRecord::name);
  job.setting = place_named(manifest.data[job.data].settings, named.setting, &Setting::name);
  job.method = place_named(manifest.methods, named.method, &MethodRecord::name);
  check_run(named.run, manifest.data[job.data]);
  return std::move(named.run);
}

std::string other_design(const Manifest& stored, const Manifest& wanted) {
  if (stored.seed != wanted.seed) return fmt::format("with the seed {}", stored.seed);
  if (stored.test_fraction != wanted.test_fraction) return "with another test fraction";
  if (stored.weighted_scores == wanted.weighted_scores) return "";
  return stored.weighted_scores ? "with weighted scores" : "with unweighted scores";
}

bool same_data(const DataRecord& a, const DataRecord& b) {
  // The mark after a hash is no part of it.
  const auto digits = [](const std::string& hash) { return hash.substr(0, hash.find('-')); };
  return digits(a.hash) == digits(b.hash) && a.classes == b.classes;
}

}  // namespace semisup::experiment
