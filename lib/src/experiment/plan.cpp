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
#include "model/problem_checks.hpp"
#include "table/column_names.hpp"

namespace semisup::experiment {
namespace {

void check_truth(const Problem& truth, double test_fraction) {
  const Features& features = truth.features;
  const Labels& labels = truth.labels;
  const std::optional<Graph>& graph = truth.graph;
  if ((features.dimensions() > 0 && features.rows() != labels.rows()) ||
      (graph && graph->nodes() != labels.rows())) {
    fail("its features, labels and graph differ in their numbers of rows");
  }
  check_rows(truth);
  if (!truth.votes.empty())
    fail("it has votes, which only auto can use, so no methods can be compared on them");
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
                    .classes = class_names(*source.dataset),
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
        "it is not the data that the experiment was made with: {} has the hash {}, not {}; to run "
        "anyway, remove its \"hash\"",
        source.files.empty() ? "it" : source.files.front().string(), record.hash, source.hash);
  }
  if (release > '1') record.hash += {'-', release};
  for (std::size_t m = 0; m < lineup.records.size(); ++m) {
    if (record.dimensions > 0 || !lineup.records[m].added ||
        lineup.fitters[m].learner->traits().accepts_graph_alone) {
      record.methods.push_back(m);
    }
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

/// Kish's effective number of rows.
double worth_of(const arma::vec& weights) {
  return arma::any(weights) ? std::pow(arma::accu(weights), 2) / arma::accu(arma::square(weights))
                            : 0;
}

void measure_splits(Setting& setting, const Plan& plan, std::size_t d, std::size_t s,
                    const Context& context) {
  const Protocol& protocol = plan.protocols[d];
  const Labels& truth = plan.truth(d).labels;
  arma::uvec ever_scored(truth.rows());
  double drawn = 0;
  for (std::size_t number = 0; number < setting.splits; ++number) {
    check_stop(context);
    const auto [seen, labeled, scored] = protocol.split(s, number);
    setting.labels += labeled.n_elem;
    setting.unlabeled += seen.n_elem - labeled.n_elem;
    setting.scored += scored.n_elem;
    drawn += std::min(protocol.units(labeled), protocol.units(scored));
    ever_scored(scored).ones();
  }
  for (double* total : {&setting.labels, &setting.unlabeled, &setting.scored, &drawn}) {
    *total /= setting.splits;
  }
  setting.hash = protocol.hash(s, setting.splits);
  setting.overlap = drawn / protocol.units(truth.labeled_rows());

  const arma::uvec rows = arma::find(ever_scored);
  const arma::vec weights = plan.score_weights(d, rows);
  const arma::uvec classes = class_numbers(truth)(rows);
  arma::vec of_class(truth.classes(), arma::fill::value(arma::datum::eps));
  for (std::size_t i = 0; i < rows.n_elem; ++i) of_class[classes[i]] += weights[i];
  setting.parts = arma::unique(protocol.parts()(rows)).eval().n_elem;
  // Rounded, so that the members of a team agree.
  setting.effective_rows = std::round(worth_of(weights));
  setting.balanced_rows = std::round(worth_of(weights / of_class(classes)));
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
  const Protocol& protocol = plan.protocols.emplace_back(truth.labels, source.budgets, experiment,
                                                         truth.groups, truth.graph.has_value());
  DataRecord& record = plan.manifest.data.emplace_back(record_of(source, protocol, lineup));
  check_job_count(plan.manifest.job_count());
  for (std::size_t s = 0; s < record.settings.size(); ++s) {
    measure_splits(record.settings[s], plan, plan.protocols.size() - 1, s, context);
  }
  add_picture(record, *source.dataset, protocol.split(record.featured, 0));
  // Generated numbers may differ in their last bits between math libraries.
  if (!source.generated) source.hash = record.hash;
}

}  // namespace

std::string name_of(const DataSource& source) {
  if (!source.name.empty()) return source.name;
  if (source.generated) return source.generated->shape;
  if (source.files.empty() || source.files.front() == "-") return "data";
  const std::filesystem::path& file = source.files.front();
  return (file.extension() == ".gz" ? file.stem() : file).stem().string();
}

arma::vec Plan::score_weights(std::size_t data, const arma::uvec& rows) const {
  const arma::vec& weights = truth(data).weights;
  return manifest.weighted_scores && !weights.empty() ? arma::vec(weights(rows))
                                                      : arma::vec(rows.n_elem, arma::fill::ones);
}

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
                          .weighted_scores = experiment.weighted_scores,
                          .measure = experiment.measure,
                          .reference = find_reference(lineup.records, experiment.reference),
                          .methods = lineup.records,
                          .environments = {this_environment()}};
  Plan plan{std::move(experiment), manifest, lineup.fitters, {}};
  for (DataSource& source : plan.experiment.data) {
    source.name = name_of(source);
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
  const auto has_weights = [](const DataSource& it) {
    return !it.dataset->problem.weights.empty();
  };
  if (manifest.weighted_scores && std::ranges::none_of(plan.experiment.data, has_weights)) {
    fail<OptionError>("{} needs rows with weights, and the data has none",
                      option("weighted_scores"));
  }
  plan.experiment.budgets = {};
  // A resumed run has the names as they were stored, so a fresh one must too.
  plan.manifest = parse_manifest(manifest_text(plan.manifest));
  return plan;
}

}  // namespace semisup::experiment
