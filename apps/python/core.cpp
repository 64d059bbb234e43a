// semisup._core: the library's calls on NumPy arrays. semisup/_core.pyi gives their Python types.

#include <semisup/advice.hpp>
#include <semisup/experiment.hpp>
#include <semisup/frame.hpp>
#include <semisup/model_file.hpp>
#include <semisup/report.hpp>
#include <semisup/sheet.hpp>
#include <semisup/summary_file.hpp>
#include <semisup/version.hpp>

#include "frames.hpp"
#include "inputs.hpp"

namespace semisup::python {
namespace {

using py::literals::operator""_a;

/// One row for each column.
Array<double> to_rows(const arma::mat& matrix) {
  return Array<double>({matrix.n_cols, matrix.n_rows}, matrix.memptr());
}

Array<py::ssize_t> to_indices(const arma::uvec& rows) { return to_array(rows); }

py::tuple fit(const std::string& spec, const py::object& problem, const Settings& settings) {
  const LearnerPtr learner = make_learner(spec);
  const Dataset data = to_dataset(problem);
  const Fit result = interruptibly(settings, [&](const Context& run) {
    Fit fitted = learner->fit(data.problem, run);
    mark_unfamiliar(data.problem, fitted, run);
    return fitted;
  });
  return py::make_tuple(
      SavedModel{result.model, data.schema, result.summary.method, examples_of(data)},
      to_rows(result.probabilities), to_rows(result.held_out), to_indices(result.unreached),
      to_indices(result.unfamiliar), to_indices(result.typical_unfamiliar),
      summary_json(result.summary, data));
}

py::list suggest_rows(const py::object& problem, const py::object& training, std::size_t count,
                      const Settings& settings) {
  const Dataset data = to_dataset(problem);
  const Fit fitted = to_fit(training);
  const auto task = [&](const Context& run) { return suggest(data.problem, fitted, count, run); };
  py::list rows;
  for (const auto& [row, uncertainty, covers] : interruptibly(settings, task)) {
    rows.append(py::make_tuple(row, uncertainty, covers));
  }
  return rows;
}

/// `cells` has the table to show, or is null for an array.
void write_round(const std::filesystem::path& file, const py::object& problem, const Dataset* cells,
                 const py::object& training, std::size_t count, std::size_t audit,
                 const Settings& settings) {
  Dataset data = to_dataset(problem);
  if (data.ids.empty()) data.schema.id.reset();  // it is among the cells
  if (cells != nullptr) std::tie(data.header, data.cells) = std::tie(cells->header, cells->cells);
  const Fit fitted = to_fit(training);
  run_apart(settings, [&](const Context& run) {
    const std::vector<Suggestion> picks = suggest(data.problem, fitted, count, run);
    write_sheet(file, data, fitted, picks, draw_audit(data.problem, audit, picks, run));
  });
}

/// The labels for the rows of `cells`, or else of `features`.
Dataset read_rounds(const ReadOptions& options, const Dataset* cells, const py::object& features) {
  Dataset data = cells != nullptr ? *cells : Dataset{.problem = {to_features(features)}};
  run_apart({}, [&](const Context& run) { join_labels(data, options, run); });
  data.problem.features = {};  // a view
  return data;
}

py::list to_names(const std::vector<Status>& statuses) {
  std::map<Status, py::str> names;
  py::list list;
  for (const Status status : statuses) {
    list.append(names.try_emplace(status, to_string(status)).first->second);
  }
  return list;
}

/// Each fitted row's class number or −1, and its status.
py::tuple decide_rows(const py::object& training) {
  const Predictions answers = decide(to_fit(training), to_labels(training.attr("problem")));
  return py::make_tuple(to_codes(answers.predicted), to_names(answers.status));
}

py::list status_of(const SavedModel& saved, const py::object& rows, const Settings& settings) {
  const Features features = to_features(rows);
  return to_names(interruptibly(settings, [&](const Context& run) {
    return predict(*saved.model, features, 0, run).status;
  }));
}

std::string assessment_text(const py::object& training) {
  return describe(to_dataset(training.attr("problem")), to_fit(training));
}

std::string report_page(const py::object& training, const std::string& title, bool explained,
                        const Settings& settings) {
  FitReportOptions page{.title = title,
                        .learner = make_learner(training.attr("spec").cast<std::string>())};
  Dataset data = to_dataset(training.attr("problem"));
  data.notes.clear();  // the summary has them
  const Fit fitted = to_fit(training);
  return interruptibly(settings, [&](const Context& run) {
    if (fitted.summary.assessment)
      page.learning_curve = learning_curve(data.problem, fitted, *page.learner, 2, run);
    if (explained) {
      page.importance =
          explain(*fitted.model, data, decide(fitted, data.problem.labels), {}, run).importance;
    }
    return fit_report_html(data, fitted, page, run);
  });
}

/// The reasons, and a summary that has the importance. Without `training`, the rows are new.
py::tuple explain_rows(const SavedModel& saved, const py::object& rows, const py::object& training,
                       const Settings& settings) {
  const bool fitted = !training.is_none();
  const Dataset data =
      fitted ? to_dataset(training.attr("problem")) : Dataset{{to_features(rows)}, saved.schema};
  const Fit own = to_fit(training);
  const Explanation result = interruptibly(settings, [&](const Context& run) {
    const Predictions answers = fitted ? decide(own, data.problem.labels)
                                       : predict(*saved.model, data.problem.features, 0, run);
    return explain(*saved.model, data, answers, saved.examples, run);
  });
  return py::make_tuple(result.reasons, summary_json({}, data, {.importance = result.importance}));
}

/// A summary that has the curve, if there is one.
std::string curve_summary(const py::object& training, const Settings& settings) {
  const LearnerPtr learner = make_learner(training.attr("spec").cast<std::string>());
  const Dataset data = to_dataset(training.attr("problem"));
  const Fit fitted = to_fit(training);
  const auto task = [&](const Context& run) {
    return learning_curve(data.problem, fitted, *learner, 2, run);
  };
  return summary_json({}, data, {.learning_curve = interruptibly(settings, task)});
}

py::list suspect_rows(const py::object& training, const Settings& settings) {
  const LearnerPtr learner = make_learner(training.attr("spec").cast<std::string>());
  const Dataset data = to_dataset(training.attr("problem"));
  const Fit fitted = to_fit(training);
  const auto task = [&](const Context& run) {
    return suspects(data.problem, fitted, *learner, run);
  };
  py::list rows;
  for (const Suspect& suspect : interruptibly(settings, task)) {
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
                  const Settings& settings) {
  Experiment experiment{
      .data = {{.name = "data", .dataset = to_dataset(problem)}},
      .budgets = budgets,
      .repeats = repeats,
      .test_fraction = test_fraction,
      .preparation = dynamic_cast<const Pipeline&>(*make_learner(preparation)).options()};
  for (const std::string& grid : grids) {
    std::ranges::move(contenders(grid), std::back_inserter(experiment.methods));
  }
  const Comparison comparison = interruptibly(settings, [&](const Context& run) {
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
  py::class_<Budgets>(core, "Budgets")
      .def(py::init<>())
      .def_readwrite("labels_per_class", &Budgets::labels_per_class)
      .def_readwrite("labels", &Budgets::labels)
      .def_readwrite("folds", &Budgets::folds)
      .def_readwrite("unlabeled_rows", &Budgets::unlabeled_rows);
}

void bind_model(py::module_& core) {
  const auto applying = [](auto member, auto convert) {
    return [=](const SavedModel& saved, const py::object& rows, const Settings& settings) {
      const Features features = to_features(rows);
      return convert(interruptibly(settings, [&](const Context& run) {
        return std::invoke(member, *saved.model, features, run);
      }));
    };
  };
  py::class_<SavedModel>(core, "Model")
      .def_readonly("schema", &SavedModel::schema)
      .def_readonly("method", &SavedModel::method)
      .def_property_readonly("min_confidence",
                             [](const SavedModel& saved) { return saved.model->min_confidence(); })
      .def("predict", applying(&Model::predict, to_rows))
      .def("unfamiliar", applying(&Model::unfamiliar, to_indices))
      .def("status", status_of)
      .def(py::pickle([](const SavedModel& saved) { return py::bytes(encode_model(saved)); },
                      [](const py::bytes& bytes) { return decode_model(bytes); }))
      .def("__reduce__", reduce);
  core.def("read_model", [](const std::filesystem::path& file) {
    return interruptibly({}, [&](const Context&) { return read_model(file); });
  });
  core.def("write_model", [](const std::filesystem::path& file, const SavedModel& saved) {
    run_apart({}, [&](const Context&) { write_model(file, saved); });
  });
}

}  // namespace

PYBIND11_MODULE(_core, core) {
  const auto& error = py::register_exception<Error>(core, "Error", PyExc_ValueError);
  py::register_exception<OptionError>(core, "OptionError", error);
  py::register_exception<DataError>(core, "DataError", error);
  bind_calls(core);
  bind_settings(core);
  bind_frames(core);
  bind_model(core);
  core.def("version", version);
  core.def("methods", method_list);
  core.def("pipeline_settings", pipeline_settings);
  core.def("fit", fit);
  core.def("decide", decide_rows);
  core.def("describe", assessment_text);
  core.def("report", report_page);
  core.def("suggest", suggest_rows);
  core.def("write_sheet", write_round);
  core.def("read_sheets", read_rounds);
  core.def("explain", explain_rows);
  core.def("learning_curve", curve_summary);
  core.def("suspects", suspect_rows);
  core.def("compare", compare);
}

}  // namespace semisup::python
