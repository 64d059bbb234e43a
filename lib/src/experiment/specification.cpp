#include "experiment/specification.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "experiment/files.hpp"
#include "experiment/json.hpp"
#include "experiment/methods.hpp"
#include "experiment/sources.hpp"

namespace semisup::experiment {
namespace {

constexpr std::size_t max_data_sets = 200;
constexpr std::size_t max_budgets = 100;
constexpr std::size_t max_repeats = 10'000;
constexpr std::size_t max_folds = 1000;
constexpr std::size_t max_name_bytes = 1000;

/// An enumerator as one of `words`.
template <class Enum>
void choice_member(auto& io, const char* key, Enum& value, const std::vector<std::string>& words) {
  std::string word = words[static_cast<std::size_t>(value)];
  io(key, word);
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) fail_unknown(key, word, words);
  value = static_cast<Enum>(found - words.begin());
}

void character_member(auto& io, const char* key, std::optional<char>& value) {
  std::optional<std::string> word;
  if (value) word.emplace(1, *value);
  io(key, word);
  if (word && word->size() != 1) fail("{} must be one character", key);
  if (word) value = word->front();
}

}  // namespace

void members(auto& io, Budgets& budgets) {
  io("labels-per-class", budgets.labels_per_class);
  io("labels", budgets.labels);
  io("splits", budgets.splits);
  io("folds", budgets.folds);
  io("unlabeled-rows", budgets.unlabeled_rows);
}

void members(auto& io, ReadOptions& reading) {
  io("label", reading.label);
  io("id", reading.id);
  io("ignore", reading.ignore);
  io("numeric", reading.numeric);
  io("categorical", reading.categorical);
  io("unlabeled", reading.unlabeled);
  io("missing", reading.missing);
  io("label-file", reading.label_files);
  io("graph", reading.graph);
  choice_member(io, "format", reading.format,
                {"auto", "table", "libsvm", "npy", "idx", "arff", "parquet", "xlsx", "jsonl"});
  character_member(io, "delimiter", reading.delimiter);
  character_member(io, "decimal", reading.decimal);
  io("header", reading.header);
  io("first-line", reading.first_line);
  io("encoding", reading.encoding);
  io("tab", reading.tab);
  io("text", reading.text);
  io("weight", reading.weight);
  io("group", reading.group);
  io("literal", reading.literal);
  if (!reading.votes.empty())
    fail<OptionError>("only auto can use {}, so no methods can be compared on them",
                      option("votes"));
}

void members(auto& io, GeneratedData& generated) {
  io("shape", generated.shape);
  io("rows", generated.options.rows);
  io("dimensions", generated.options.dimensions);
  io("classes", generated.options.classes);
  io("labels-per-class", generated.options.labels_per_class);
  io("seed", generated.options.seed);
}

void members(auto& io, DataSource& source) {
  io("file", source.files);
  io("generate", source.generated);
  io("name", source.name);
  if (!source.files.empty()) members(io, source.reading);
  io("hash", source.hash);
  members(io, source.budgets);
}

/// A method, or a grid of them, as a file gives it.
struct MethodText {
  std::string spec{}, name{};
  /// What another program is, in place of a spec. It is only ever shown.
  std::optional<std::string> outside{};
  std::string counterpart{};
};

void members(auto& io, MethodText& method) {
  io("spec", method.spec);
  io("name", method.name);
  io("outside", method.outside);
  io("counterpart", method.counterpart);
}

struct ExperimentFile {
  Experiment experiment{};
  std::vector<MethodText> methods{};
};

void members(auto& io, ExperimentFile& file) {
  std::size_t format = 1;
  io("semisup-experiment", format);
  if (format != 1) fail("the experiment is in format {}; this version reads format 1", format);
  Experiment& experiment = file.experiment;
  io("title", experiment.title);
  io("data", experiment.data);
  io("methods", file.methods);
  members(io, experiment.budgets);
  io("repeats", experiment.repeats);
  io("test-fraction", experiment.test_fraction);
  choice_member(io, "scale", experiment.preparation.scale, {"auto", "none", "standard"});
  io("represent", experiment.preparation.represent);
  io("calibrate", experiment.preparation.calibrate);
  io("seed", experiment.seed);
  measure_member(io, experiment.measure);
  io("reference", experiment.reference);
  io("weighted-scores", experiment.weighted_scores);
}

namespace {

void require_within(std::size_t value, std::size_t low, std::size_t high, std::string_view what) {
  if (value >= low && value <= high) return;
  fail<OptionError>("{} is {}, but must be from {} to {}", what, value, low, high);
}

void check_budgets(const Budgets& budgets, double test_fraction) {
  const auto& [per_class, labels, splits, folds, unlabeled] = budgets;
  if (!per_class.empty() + !labels.empty() + !splits.empty() + folds.has_value() > 1) {
    fail<OptionError>("give only one of labels-per-class, labels, splits and folds");
  }
  require_within(std::max({per_class.size(), labels.size(), splits.size(), unlabeled.size()}), 0,
                 max_budgets, "the number of budgets");
  if (std::ranges::count(per_class, 0) + std::ranges::count(labels, 0) > 0) {
    fail<OptionError>("a budget of 0 labels leaves nothing to learn from");
  }
  if (folds) require_within(*folds, 2, max_folds, "folds");
  if (folds && test_fraction > 0) {
    fail<OptionError>("folds hold out their own rows; give either folds or test-fraction");
  }
  if (test_fraction == 0 && std::ranges::count(unlabeled, 0) > 0) {
    fail<OptionError>("0 unlabeled-rows leave nothing to score; give a test-fraction");
  }
}

void check_source(const DataSource& source) {
  if (source.files.empty() && !source.generated && !source.dataset) {
    fail<OptionError>("each data set needs a \"file\" or a shape to \"generate\"");
  }
  if (!source.files.empty() && source.generated) {
    fail<OptionError>("a data set has either a \"file\" or a shape to \"generate\", not both");
  }
  require_within(source.name.size(), 0, max_name_bytes, "the length of a name");
}

/// Standard input, "-", is left as it is.
void change_paths(
    Experiment& experiment,
    const std::function<std::filesystem::path(const std::filesystem::path&)>& change) {
  const auto change_all = [&](std::span<std::filesystem::path> paths) {
    for (std::filesystem::path& path : paths) {
      if (path != "-") path = change(path);
    }
  };
  change_all(experiment.budgets.splits);
  for (DataSource& source : experiment.data) {
    change_all(source.budgets.splits);
    for (std::filesystem::path* file : files_of(source)) change_all({file, 1});
  }
}

std::vector<Contender> contenders_of(const MethodText& method) {
  const auto& [spec, name, outside, counterpart] = method;
  if (outside && spec.empty() && !name.empty()) {
    return {{nullptr, name,
             OutsideMethod{*outside, nullptr,
                           counterpart.empty() ? nullptr : make_learner(counterpart)}}};
  }
  if (outside || !counterpart.empty()) {
    fail(R"(a method has either a "spec", or "outside", a "name" and perhaps a "counterpart")");
  }
  std::vector<Contender> grid = contenders(spec);
  if (!name.empty() && grid.size() > 1) fail("the grid '{:.60}' cannot have one name", spec);
  if (!name.empty()) grid.front().name = name;
  return grid;
}

bool is_built_in(const LearnerPtr& learner) {
  try {
    return learner && make_learner(learner->spec());
  } catch (const OptionError&) {
    return false;
  }
}

/// A caller's own Learner is another program to whoever reads the file.
MethodText text_of(const Contender& method, const PipelineOptions& preparation) {
  if (is_built_in(method.learner)) return {method.learner->spec(), method.name};
  const std::string spec = method.outside ? method.outside->spec : method.learner->spec();
  const LearnerPtr counterpart = method.outside
                                     ? method.outside->counterpart
                                     : prepared(method.learner, preparation)->counterpart();
  return {"", name_of(method), spec.empty() ? "another program" : spec,
          is_built_in(counterpart) ? counterpart->spec() : ""};
}

Experiment experiment_of(std::string_view json) {
  if (json.size() > max_experiment_bytes) fail("an experiment file may have at most 1 MB");
  const Json document = parse_json(json);
  // Before the data sets are made, which take far more room than their text.
  if (document.contains("data") && document["data"].is_array()) {
    require_within(document["data"].size(), 1, max_data_sets, "the number of data sets");
  }
  ExperimentFile file;
  read_value(document, "", file);
  std::vector<Contender>& methods = file.experiment.methods;
  for (const MethodText& method : file.methods) {
    const std::vector<Contender> grid = contenders_of(method);
    methods.insert(methods.end(), grid.begin(), grid.end());
    if (methods.size() > max_methods) break;
  }
  check_experiment(file.experiment);
  return std::move(file.experiment);
}

}  // namespace

void check_experiment(const Experiment& experiment) {
  require_within(experiment.data.size(), 1, max_data_sets, "the number of data sets");
  require_within(experiment.methods.size(), 1, max_methods, "the number of methods");
  require_within(experiment.repeats, 1, max_repeats, "repeats");
  require_within(experiment.title.size(), 0, max_name_bytes, "the length of the title");
  const bool proper = experiment.test_fraction >= 0 && experiment.test_fraction < 1;
  if (!proper) {
    fail<OptionError>("test-fraction is {}, but must be at least 0 and below 1",
                      experiment.test_fraction);
  }
  check_budgets(experiment.budgets, experiment.test_fraction);
  for (const DataSource& source : experiment.data) {
    check_source(source);
    check_budgets(source.budgets, experiment.test_fraction);
  }
  for (const Contender& method : experiment.methods) {
    if (!method.learner == !method.outside || name_of(method).empty()) {
      fail<OptionError>("a method needs either a learner, or a name and answers from outside");
    }
    require_within(method.name.size(), 0, max_name_bytes, "the length of a name");
  }
  const Pipeline checked(experiment.preparation);
}

std::string experiment_text(Experiment experiment, const std::filesystem::path& folder) {
  change_paths(experiment, [&](const std::filesystem::path& path) {
    // The file's own name stays, even if it is a link: it tells the format.
    return proximate(absolute(path).parent_path(), absolute(folder)) / path.filename();
  });
  ExperimentFile file{std::move(experiment)};
  for (const Contender& method : file.experiment.methods) {
    file.methods.push_back(text_of(method, file.experiment.preparation));
  }
  return json_text(JsonWriter::write(file), 2) + "\n";
}

Experiment parse_experiment(std::string_view json, const std::filesystem::path& folder) {
  try {
    Experiment parsed = experiment_of(json);
    change_paths(parsed, [&](const auto& path) { return folder / path; });
    return parsed;
  } catch (const OptionError& error) {
    // The mistake is in a file, not in the call.
    throw DataError(error.what());
  }
}

}  // namespace semisup::experiment

namespace semisup {

Experiment read_experiment(const std::filesystem::path& file,
                           const std::vector<std::filesystem::path>& data) {
  using namespace experiment;
  std::error_code unreadable;
  if (is_directory(file, unreadable)) return read_experiment(file / experiment_file, data);
  const std::string text = read_text(file, max_experiment_bytes);
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  Experiment parsed;
  try {
    parsed = parse_experiment(text, file.parent_path());
  } catch (const DataError& error) {
    fail("{}: {}", file.string(), error.what());
  }
  find_data(parsed, folder, data);
  if (file.filename() == experiment_file && is_there(folder / manifest_file))
    parsed.original = folder;
  return parsed;
}

}  // namespace semisup
