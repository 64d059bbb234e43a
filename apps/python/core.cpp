// semisup._core: the library's calls on NumPy arrays. semisup/_core.pyi gives their Python types.

#include <pybind11/stl/filesystem.h>

#include <semisup/advice.hpp>
#include <semisup/experiment.hpp>
#include <semisup/known_classes.hpp>
#include <semisup/model_file.hpp>
#include <semisup/sheet.hpp>
#include <semisup/summary_file.hpp>
#include <semisup/version.hpp>

#include "binding.hpp"
#include "data/feature_storage.hpp"
#include "frames.hpp"
#include "io/frame.hpp"
#include "io/readers.hpp"
#include "table/encoder.hpp"
#include "table/typed_table.hpp"

namespace semisup::python {
namespace {

using py::literals::operator""_a;

// A row-major array and a column-major matrix with the same bytes are each other's transpose,
// which is just how NumPy's rows become the library's columns.

arma::mat to_matrix(const py::object& values) {
  const Array<double> rows(values);
  return {rows.data(), static_cast<arma::uword>(rows.shape(1)),
          static_cast<arma::uword>(rows.shape(0))};
}

Array<double> to_array(const arma::mat& matrix) {
  return Array<double>({matrix.n_cols, matrix.n_rows}, matrix.memptr());
}

Array<py::ssize_t> to_indices(const arma::uvec& rows) {
  return Array<arma::uword>(static_cast<py::ssize_t>(rows.n_elem), rows.memptr());
}

arma::sp_mat to_sparse(const py::object& csr) {
  const auto [rows, columns] = csr.attr("shape").cast<std::pair<arma::uword, arma::uword>>();
  return {to_vector<arma::uword>(csr.attr("indices")), to_vector<arma::uword>(csr.attr("indptr")),
          to_vector<double>(csr.attr("data")), columns, rows};
}

/// A dense result is a view, so `rows` must outlive it.
Features to_features(const py::object& rows) {
  if (rows.is_none()) return {};
  if (!py::isinstance<py::array>(rows)) return to_sparse(rows);
  const py::array array(rows);
  const std::size_t count = array.shape(0);
  const std::size_t dimensions = array.shape(1);
  const auto holds = [&](const char* type) {
    return (array.flags() & py::array::c_style) != 0 && array.dtype().equal(py::dtype(type));
  };
  if (holds("f8"))
    return Features::view(static_cast<const double*>(array.data()), count, dimensions);
  if (holds("f4"))
    return Features::view_floats(static_cast<const float*>(array.data()), count, dimensions);
  if (!holds("f2")) throw py::type_error("expected floats in C order");
  return FeatureStorage::features_of({static_cast<const Half*>(array.data()), count, dimensions});
}

Dataset to_dataset(const py::object& problem) {
  Dataset data{.schema = problem.attr("schema").cast<Schema>()};
  std::vector<Label> labels;
  for (const arma::sword code : to_vector<arma::sword>(problem.attr("labels"))) {
    labels.push_back(code < 0 ? unlabeled : Label(code));
  }
  data.problem = {to_features(problem.attr("features")),
                  Labels(std::move(labels), data.schema.classes.size())};
  if (const py::object graph = problem.attr("graph"); !graph.is_none()) {
    data.problem.graph = Graph(to_sparse(graph));
  }
  if (const py::object weights = problem.attr("weights"); !weights.is_none()) {
    data.problem.weights = to_vector<double>(weights);
  }
  if (const py::object groups = problem.attr("groups"); !groups.is_none()) {
    data.problem.groups = to_vector<arma::uword>(groups);
  }
  if (const py::object audit = problem.attr("audit"); !audit.is_none()) {
    data.problem.audited = to_vector<arma::uword>(audit);
  }
  data.problem.columns = column_spans(data.schema);
  data.notes = problem.attr("notes").cast<std::vector<std::string>>();
  if (const py::object table = problem.attr("table"); !table.is_none()) {
    data.table = table.cast<std::shared_ptr<TypedTable>>();
  }
  data.problem.rest = problem.attr("rest").cast<bool>();
  set_shares(data, problem.attr("shares").cast<std::map<std::string, double>>());
  data.schema.dimensions = data.problem.features.dimensions();
  return data;
}

py::tuple fit(const std::string& spec, const py::object& problem, const Context& context) {
  const LearnerPtr learner = make_learner(spec);
  const Dataset data = to_dataset(problem);
  const Fit result = interruptibly(context, [&](const Context& run) {
    Fit fitted = learner->fit(data.problem, run);
    mark_unfamiliar(data.problem, fitted, run);
    return fitted;
  });
  return py::make_tuple(
      SavedModel{result.model, data.schema, result.summary.method, examples_of(data)},
      to_array(result.probabilities), to_array(result.held_out), to_indices(result.unreached),
      to_indices(result.unfamiliar), to_indices(result.typical_unfamiliar),
      summary_json(result.summary, data));
}

/// An empty fit for None.
Fit to_fit(const py::object& training) {
  if (training.is_none()) return {};
  return {.probabilities = to_matrix(training.attr("probabilities")),
          .unreached = to_vector<arma::uword>(training.attr("unreached")),
          .held_out = to_matrix(training.attr("held_out")),
          .model = training.attr("model").cast<const SavedModel&>().model,
          .unfamiliar = to_vector<arma::uword>(training.attr("unfamiliar")),
          .typical_unfamiliar = to_vector<arma::uword>(training.attr("typical_unfamiliar"))};
}

py::list suggest_rows(const py::object& problem, const py::object& training, std::size_t count,
                      const Context& context) {
  const Dataset data = to_dataset(problem);
  const Fit fitted = to_fit(training);
  const auto task = [&](const Context& run) { return suggest(data.problem, fitted, count, run); };
  py::list rows;
  for (const auto& [row, uncertainty, covers] : interruptibly(context, task)) {
    rows.append(py::make_tuple(row, uncertainty, covers));
  }
  return rows;
}

/// `frame` has the cells to show, or is null for an array.
void write_round(const std::filesystem::path& file, const py::object& problem, Frame* frame,
                 const py::object& training, std::size_t count, std::size_t audit,
                 const Context& context) {
  Dataset data = to_dataset(problem);
  data.schema.id.reset();  // it is among the cells
  const Fit fitted = to_fit(training);
  interruptibly(context, [&](const Context& run) {
    if (frame != nullptr) {
      Table table(frame_source(std::move(*frame), run));
      data.header = table.header();
      table.for_each_row([&](const Row& row) { data.cells.push_back(row.texts()); });
    }
    const std::vector<Suggestion> picks = suggest(data.problem, fitted, count, run);
    write_sheet(file, data, fitted, picks, draw_audit(data.problem, audit, picks, run));
  });
}

/// For the rows of `frame`, or else of `features`: the classes, each row's number among them or
/// -1, the audit, and the warnings.
py::tuple read_rounds(const std::vector<std::filesystem::path>& files, Frame* frame,
                      const py::object& features, const std::vector<std::string>& literal) {
  Dataset data{.problem = {to_features(features)}};
  OwnRows own;
  if (frame != nullptr) {
    Table table(frame_source(std::move(*frame), {}));
    table.for_each_row([&](const Row& row) { own.checks.emplace_back(table, row, std::nullopt); });
  }
  const std::size_t rows = frame != nullptr ? own.checks.size() : data.problem.features.rows();
  const GivenLabels given =
      read_label_files({.label_files = files, .literal = literal}, rows, {}, data, own);
  std::vector<py::ssize_t> codes(rows, -1);
  for (const auto& [row, label] : given.entries) codes[row] = static_cast<py::ssize_t>(label);
  return py::make_tuple(data.schema.classes, codes, to_indices(arma::find(data.problem.audited)),
                        data.warnings);
}

/// The reasons, and a summary that has the importance. Without `training`, the rows are new.
py::tuple explain_rows(const SavedModel& saved, const py::object& rows, const py::object& training,
                       const Context& context) {
  const bool fitted = !training.is_none();
  const Dataset data =
      fitted ? to_dataset(training.attr("problem")) : Dataset{{to_features(rows)}, saved.schema};
  const Fit own = to_fit(training);
  const Explanation result = interruptibly(context, [&](const Context& run) {
    const Predictions answers = fitted ? decide(own, data.problem.labels)
                                       : predict(*saved.model, data.problem.features, 0, run);
    return explain(*saved.model, data, answers, saved.examples, run);
  });
  return py::make_tuple(result.reasons, summary_json({}, data, {.importance = result.importance}));
}

/// A summary that has the curve, if there is one. `accuracy` is the fit's estimate.
std::string curve_summary(const py::object& training, double accuracy, const Context& context) {
  const LearnerPtr learner = make_learner(training.attr("spec").cast<std::string>());
  const Dataset data = to_dataset(training.attr("problem"));
  Fit fitted = to_fit(training);
  fitted.summary.assessment = Assessment{.accuracy = Estimate{accuracy}};
  const auto task = [&](const Context& run) {
    return learning_curve(data.problem, fitted, *learner, 2, run);
  };
  return summary_json({}, data, {.learning_curve = interruptibly(context, task)});
}

py::list suspect_rows(const py::object& training, const Context& context) {
  const LearnerPtr learner = make_learner(training.attr("spec").cast<std::string>());
  const Dataset data = to_dataset(training.attr("problem"));
  const Fit fitted = to_fit(training);
  const auto task = [&](const Context& run) {
    return suspects(data.problem, fitted, *learner, run);
  };
  py::list rows;
  for (const Suspect& suspect : interruptibly(context, task)) {
    rows.append(py::make_tuple(suspect.row, suspect.given, suspect.given_probability,
                               suspect.likely, suspect.likely_probability));
  }
  return rows;
}

py::dict to_dict(const Score& score) {
  py::dict line("method"_a = score.method, "budget"_a = score.budget, "labels"_a = score.labels,
                "unlabeled"_a = score.unlabeled, "runs"_a = score.runs, "failed"_a = score.failed);
  const auto add = [&](const std::string& name, const Estimate& mean) {
    line[py::str(name)] = mean.value;
    line[py::str(name + "_low")] = mean.low;
    line[py::str(name + "_high")] = mean.high;
  };
  add("accuracy", score.accuracy);
  add("balanced_accuracy", score.balanced_accuracy);
  add("macro_f1", score.macro_f1);
  add("log_loss", score.log_loss);
  add("calibration_error", score.calibration_error);
  const Gain gain = score.gain.value_or(Gain{.p_value = NAN, .adjusted_p_value = NAN});
  line["counterpart"] = score.gain ? py::cast(gain.counterpart) : py::none();
  add("gain", gain.accuracy);
  line["p_value"] = gain.p_value;
  line["adjusted_p_value"] = gain.adjusted_p_value;
  line["verdict"] = score.gain ? py::cast(to_string(gain.verdict)) : py::none();
  line["seconds"] = score.seconds;
  return line;
}

py::tuple compare(const std::vector<std::string>& grids, const std::string& preparation,
                  const py::object& problem, const Budgets& budgets, std::size_t repeats,
                  double test_fraction, const std::optional<std::filesystem::path>& folder,
                  const Context& context) {
  Experiment experiment{
      .data = {{.name = "data", .dataset = to_dataset(problem)}},
      .budgets = budgets,
      .repeats = repeats,
      .test_fraction = test_fraction,
      .preparation = dynamic_cast<const Pipeline&>(*make_learner(preparation)).options()};
  for (const std::string& grid : grids) {
    std::ranges::move(contenders(grid), std::back_inserter(experiment.methods));
  }
  const Comparison comparison = interruptibly(context, [&](const Context& run) {
    return run_experiment(experiment, folder.value_or(""), run);
  });
  py::list scores;
  for (const Score& score : comparison.scores) scores.append(to_dict(score));
  return py::make_tuple(scores, comparison.findings, comparison.table);
}

py::list method_list() {
  py::list list;
  for (const MethodInfo& method : methods()) {
    py::list options;
    for (const OptionInfo& option : method.options) {
      options.append(py::make_tuple(option.name, option.default_value, option.values, option.help,
                                    py::cast(option.type).attr("name"), option.words));
    }
    list.append(py::make_tuple(method.name, method.help, options));
  }
  return list;
}

/// A pipeline's options, in their order; None for any other spec.
py::object pipeline_settings(const std::string& spec) {
  const auto pipeline = std::dynamic_pointer_cast<const Pipeline>(make_learner(spec));
  if (!pipeline) return py::none();
  const auto& [method, scale, represent, calibrate, assess, precision] = pipeline->options();
  return py::make_tuple(method->spec(), py::cast(scale).attr("name"), represent, calibrate, assess,
                        precision);
}

void bind_settings(py::module_& core) {
  py::enum_<OptionType>(core, "OptionType")
      .value("boolean", OptionType::boolean)
      .value("integer", OptionType::integer)
      .value("number", OptionType::number)
      .value("integers", OptionType::integers)
      .value("numbers", OptionType::numbers)
      .value("choice", OptionType::choice)
      .value("spec", OptionType::spec);
  py::enum_<Scale>(core, "Scale")
      .value("auto", Scale::automatic)
      .value("none", Scale::none)
      .value("standard", Scale::standard);
  py::class_<Context>(core, "Context")
      .def(py::init([](std::uint64_t seed, std::optional<std::size_t> threads) {
        return Context{.seed = seed, .threads = threads};
      }));
  py::class_<Budgets>(core, "Budgets")
      .def(py::init<>())
      .def_readwrite("labels_per_class", &Budgets::labels_per_class)
      .def_readwrite("labels", &Budgets::labels)
      .def_readwrite("folds", &Budgets::folds)
      .def_readwrite("unlabeled_rows", &Budgets::unlabeled_rows);
}

void bind_model(py::module_& core) {
  const auto applying = [](auto member, auto convert) {
    return [=](const SavedModel& saved, const py::object& rows, const Context& context) {
      const Features features = to_features(rows);
      return convert(interruptibly(context, [&](const Context& run) {
        return std::invoke(member, *saved.model, features, run);
      }));
    };
  };
  py::class_<SavedModel>(core, "Model")
      .def_readonly("schema", &SavedModel::schema)
      .def_readonly("method", &SavedModel::method)
      .def_property_readonly("min_confidence",
                             [](const SavedModel& saved) { return saved.model->min_confidence(); })
      .def("predict", applying(&Model::predict, to_array))
      .def("unfamiliar", applying(&Model::unfamiliar, to_indices))
      .def(py::pickle([](const SavedModel& saved) { return py::bytes(encode_model(saved)); },
                      [](const py::bytes& bytes) { return decode_model(bytes); }));
  core.def("read_model", read_model, py::call_guard<py::gil_scoped_release>());
  core.def("write_model", write_model, py::call_guard<py::gil_scoped_release>());
}

}  // namespace

PYBIND11_MODULE(_core, core) {
  const auto& error = py::register_exception<Error>(core, "Error", PyExc_ValueError);
  py::register_exception<OptionError>(core, "OptionError", error);
  py::register_exception<DataError>(core, "DataError", error);
  bind_settings(core);
  bind_frames(core);
  bind_model(core);
  core.def("version", version);
  core.def("methods", method_list);
  core.def("pipeline_settings", pipeline_settings);
  core.def("fit", fit);
  core.def("suggest", suggest_rows);
  core.def("write_sheet", write_round);
  core.def("read_sheets", read_rounds);
  core.def("explain", explain_rows);
  core.def("learning_curve", curve_summary);
  core.def("suspects", suspect_rows);
  core.def("compare", compare);
}

}  // namespace semisup::python
