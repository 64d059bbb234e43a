#include "experiment/plan.hpp"

#include <algorithm>
#include <semisup/version.hpp>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "experiment/methods.hpp"
#include "experiment/plane.hpp"
#include "experiment/provenance.hpp"
#include "experiment/specification.hpp"
#include "table/column_names.hpp"

namespace semisup::experiment {
namespace {

std::string default_name(const DataSource& source) {
  if (source.generated) return source.generated->shape;
  if (source.files.empty() || source.files.front() == "-") return "data";
  const std::filesystem::path& file = source.files.front();
  return (file.extension() == ".gz" ? file.stem() : file).stem().string();
}

void check_truth(const Problem& truth, double test_fraction) {
  const Features& features = truth.features;
  const Labels& labels = truth.labels;
  const std::optional<Graph>& graph = truth.graph;
  if ((features.dimensions() > 0 && features.rows() != labels.rows()) ||
      (graph && graph->nodes() != labels.rows())) {
    fail("its features, labels and graph differ in their numbers of rows");
  }
  if (arma::accu(labels.counts() > 0) < 2) fail("it needs labeled rows of two classes or more");
  if (features.dimensions() == 0 && (test_fraction > 0 || !graph)) {
    fail("it has no features{}",
         graph ? " to predict test rows from; leave out test-fraction" : "");
  }
}

/// A hash is of the features, which some data had otherwise in earlier releases. This is the first
/// release 0.N that made today's. From 2 on, N follows the hash.
char first_alike_release(const Dataset& data) {
  const auto any_column = [&](const auto& test) {
    return std::ranges::any_of(data.schema.columns, test);
  };
  const auto is_mended = [](const Remark& note) { return note.topic() == Topic::mended; };
  const auto names_option = [](const Remark& note) { return !note.settings().empty(); };
  const auto is_kind_of_id = [](const Column& column) {
    return !column.categories.empty() && named_as_id(column.name);
  };
  const auto is_new = [](const Column& column) {
    return column.marks_gaps || !column.terms.empty() || column.length > 0 ||
           column.categories.size() > 100 || std::ranges::count(column.categories, "") > 0;
  };
  if (std::ranges::any_of(data.notes, is_mended) || any_column(is_kind_of_id)) return '3';
  const bool has_doubts = !data.warnings.empty() || !data.blank.empty() ||
                          std::ranges::any_of(data.notes, names_option);
  return any_column(is_new) || (data.table && has_doubts) ? '2' : '1';
}

/// All but the settings' sizes and the picture.
DataRecord record_of(const DataSource& source, const Protocol& protocol, const Lineup& lineup) {
  const Features& features = source.dataset->problem.features;
  const Labels& labels = source.dataset->problem.labels;
  DataRecord record{.name = source.name,
                    .hash = data_hash(source.dataset->problem),
                    .rows = labels.rows(),
                    .labeled = labels.labeled_rows().n_elem,
                    .dimensions = features.dimensions(),
                    .classes = source.dataset->schema.classes,
                    .warnings = texts_of(source.dataset->warnings),
                    .settings = protocol.settings(),
                    .featured = protocol.featured()};
  const char release = first_alike_release(*source.dataset);
  const char hashed_by = source.hash.find('-') != std::string::npos ? source.hash.back() : '1';
  const bool same = source.hash.empty() || source.hash.starts_with(record.hash);
  if (!same && hashed_by < release) {
    record.warnings.emplace_back(
        "its \"hash\" cannot be checked, as an earlier release read such a table in another way");
  } else if (!same) {
    fail(
        "it is not the data that the experiment was made with; to run anyway, remove its \"hash\"");
  }
  if (release > '1') record.hash += {'-', release};
  while (record.classes.size() < labels.classes()) {
    record.classes.push_back(std::to_string(record.classes.size()));
  }
  record.classes.resize(labels.classes());
  for (std::size_t m = 0; m < lineup.records.size(); ++m) {
    const bool able = record.dimensions > 0 || lineup.learners[m]->traits().accepts_graph_alone;
    if (able || !lineup.records[m].added) record.methods.push_back(m);
  }
  const arma::uvec counts = labels.counts();
  const auto& per_class = source.budgets.labels_per_class;
  if (!per_class.empty() && counts.min() <= per_class.back()) {
    record.warnings.push_back(fmt::format(
        "the class '{}' has only {}, so with {} per class none of them is left to score",
        record.classes[counts.index_min()], count_of(counts.min(), "labeled row"),
        per_class.back()));
  }
  return record;
}

void measure_splits(std::vector<Setting>& settings, const Protocol& protocol,
                    const Context& context) {
  for (std::size_t s = 0; s < settings.size(); ++s) {
    Setting& setting = settings[s];
    std::uint64_t sum = 0;
    for (std::size_t number = 0; number < setting.splits; ++number) {
      check_stop(context);
      const auto [seen, labeled, scored] = protocol.split(s, number);
      setting.labels += labeled.n_elem;
      setting.unlabeled += seen.n_elem - labeled.n_elem;
      setting.scored += scored.n_elem;
      sum = rows_hash(seen, rows_hash(labeled, rows_hash(scored, sum)));
    }
    for (double* total : {&setting.labels, &setting.unlabeled, &setting.scored}) {
      *total /= setting.splits;
    }
    setting.hash = fmt::format("{:016x}", sum);
  }
}

void add_picture(DataRecord& record, const Dataset& data, const Split& split) {
  constexpr std::size_t max_dots = 600;
  const Features& features = data.problem.features;
  const Labels& labels = data.problem.labels;
  if (record.dimensions != 2 || features.is_sparse() || labels.classes() > max_pictured_classes) {
    return;
  }
  const auto& columns = data.schema.columns;
  record.axes = {"x1", "x2"};
  if (columns.size() == 2) record.axes = {columns[0].name, columns[1].name};
  const Plane plane(features.dense());
  Random random(0, "dots");
  const arma::uvec shown =
      arma::unique(arma::join_cols(split.seen(random.sample(split.seen.n_elem, max_dots)),
                                   split.labeled(random.sample(split.labeled.n_elem, max_dots))));
  for (const std::size_t row : shown) {
    if (auto dot = plane.dot(features.dense()(0, row), features.dense()(1, row))) {
      dot->label = labels[row];
      dot->given = std::ranges::binary_search(split.labeled, row);
      record.dots.push_back(*dot);
    }
  }
}

void add_data(Plan& plan, DataSource& source, const Lineup& lineup, const Context& context) {
  const Experiment& experiment = plan.experiment;
  const Problem& truth = source.dataset->problem;
  check_truth(truth, experiment.test_fraction);
  source.budgets =
      resolve_budgets(source.budgets, experiment.budgets, truth.labels, experiment.test_fraction);
  const Protocol& protocol =
      plan.protocols.emplace_back(truth.labels, source.budgets, experiment, truth.groups);
  DataRecord& record = plan.manifest.data.emplace_back(record_of(source, protocol, lineup));
  check_job_count(plan.manifest.job_count());
  measure_splits(record.settings, protocol, context);
  add_picture(record, *source.dataset, protocol.split(record.featured, 0));
  // Generated numbers may differ in their last bits between math libraries.
  if (!source.generated) source.hash = record.hash;
}

}  // namespace

Plan make_plan(Experiment experiment, const Context& context) {
  check_experiment(experiment);
  experiment.seed = experiment.seed.value_or(context.seed);
  const Lineup lineup = line_up(experiment.methods, experiment.preparation);
  for (std::size_t m = 0; m < experiment.methods.size(); ++m) {
    experiment.methods[m].name = lineup.records[m].name;
  }
  const Manifest manifest{.title = experiment.title,
                          .version = std::string(version()),
                          .seed = *experiment.seed,
                          .test_fraction = experiment.test_fraction,
                          .methods = lineup.records,
                          .environments = {this_environment()}};
  Plan plan{std::move(experiment), manifest, lineup.learners, {}};
  for (DataSource& source : plan.experiment.data) {
    if (source.name.empty()) source.name = default_name(source);
    if (std::ranges::count(plan.manifest.data, source.name, &DataRecord::name) > 0) {
      fail("two data sets are called '{}'; give one of them another \"name\"", source.name);
    }
    if (!source.dataset) source.dataset = source.load(context);
    try {
      add_data(plan, source, lineup, context);
    } catch (const DataError& error) {
      fail("{}: {}", source.name, error.what());
    }
  }
  plan.experiment.budgets = {};
  // A resumed run has the names as they were stored, so a fresh one must too.
  plan.manifest = parse_manifest(manifest_text(plan.manifest));
  return plan;
}

}  // namespace semisup::experiment

namespace semisup {

Dataset DataSource::load(const Context& context) const {
  if (dataset) return *dataset;
  ReadOptions keeping = reading;
  keeping.keep_table = true;
  if (!generated) return read_datasets(files, keeping, context);
  Dataset data{.problem = generate(generated->shape, generated->options)};
  data.schema.dimensions = data.problem.features.dimensions();
  for (std::size_t k = 0; k < data.problem.labels.classes(); ++k) {
    data.schema.classes.push_back(std::to_string(k));
  }
  return data;
}

}  // namespace semisup
