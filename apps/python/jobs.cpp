#include <semisup/job.hpp>
#include <semisup/report.hpp>
#include <semisup/summary_file.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

using py::literals::operator""_a;
using Path = std::filesystem::path;
/// Rows in memory, or their files.
using Source = std::variant<Dataset, Paths>;

Labeling label_source(Source source, const ReadOptions& reading, const std::string& pipeline,
                      const std::map<std::string, double>& shares,
                      const std::optional<std::string>& rest, const Settings& settings) {
  return interruptibly(settings, [&](const Context& run) {
    const auto [method, scale, represent, calibrate, assess, precision] =
        dynamic_cast<const Pipeline&>(*make_learner(pipeline)).options();
    LabelOptions options{method, scale, represent, calibrate, assess, precision, shares, rest};
    options.reading = reading;
    options.host.spelling = settings.spelling;
    if (const Paths* files = std::get_if<Paths>(&source)) return label_files(*files, options, run);
    return label(std::get<Dataset>(std::move(source)), options, run);
  });
}

Answers predict_source(const SavedModel& saved, Source source, const ReadOptions& reading,
                       const Settings& settings) {
  return interruptibly(settings, [&](const Context& run) {
    const Paths* files = std::get_if<Paths>(&source);
    return files != nullptr ? predict_files(saved, *files, {.reading = reading}, run)
                            : predict(saved, std::get<Dataset>(std::move(source)), {}, run);
  });
}

py::list names_of(const std::vector<Status>& statuses) {
  std::map<Status, py::str> names;
  py::list list;
  for (const Status status : statuses) {
    list.append(names.try_emplace(status, to_string(status)).first->second);
  }
  return list;
}

/// The answers for all rows, and what the pass over them found.
py::object gather(const Answers& answers, bool explain, const Settings& settings) {
  Predictions all;
  std::vector<double> probabilities;
  const auto add = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  const Answers::Take take = [&](const Predictions& block, const Dataset& /*rows*/) {
    add(probabilities, block.probabilities);
    add(all.predicted, block.predicted);
    add(all.status, block.status);
    add(all.reasons, block.reasons);
  };
  const Tally tally =
      interruptibly(settings, std::bind_front(&Answers::for_each_block, answers, take, explain));
  // Rows in memory have had a pass already, whose warnings are among the job's.
  Remarks warnings = answers.warnings();
  if (!answers.tally()) add(warnings, tally.warnings);
  py::list columns;
  py::list words;
  for (const Importance& column : tally.importance) {
    columns.append(py::make_tuple(column.name, column.value));
    for (const auto& [text, label, value] : column.words) {
      words.append(py::make_tuple(column.name, text, label, value));
    }
  }
  return py::module_::import("types").attr("SimpleNamespace")(
      "probabilities"_a =
          arma::mat(probabilities.data(), tally.counts.n_elem, all.status.size(), false),
      "labels"_a = Labels(std::move(all.predicted)), "status"_a = names_of(all.status),
      "reasons"_a = all.reasons, "warnings"_a = warnings, "blank"_a = tally.blank,
      "columns"_a = columns, "words"_a = words);
}

py::list suggestions(const Labeling& result, std::size_t count, const Settings& settings) {
  py::list rows;
  for (const auto& [row, uncertainty, covers] :
       interruptibly(settings, std::bind_front(&Labeling::suggest, result, count))) {
    rows.append(py::make_tuple(row, uncertainty, covers));
  }
  return rows;
}

py::list suspect_rows(const Labeling& result, const Settings& settings) {
  py::list rows;
  for (const auto& [row, given, given_probability, likely, likely_probability] :
       interruptibly(settings, std::bind_front(&Labeling::suspects, result))) {
    rows.append(py::make_tuple(row, given, given_probability, likely, likely_probability));
  }
  return rows;
}

/// The labels, the accuracy, and whether it is a forecast.
py::list curve_points(const Labeling& result, const Settings& settings) {
  py::list points;
  const auto curve = interruptibly(settings, std::bind_front(&Labeling::learning_curve, result));
  if (!curve) return points;
  for (const auto& [labels, accuracy] : curve->points) {
    points.append(py::make_tuple(labels, accuracy, false));
  }
  const auto& [labels, accuracy] = curve->points.back();
  if (curve->next_gain)
    points.append(py::make_tuple(2 * labels, accuracy + *curve->next_gain, true));
  return points;
}

void bind_labeling(py::module_& core) {
  py::class_<Labeling, Answers>(core, "Labeling")
      .def_property_readonly("fitted", &Labeling::fitted)
      .def_property_readonly("in_memory",
                             [](const Labeling& it) { return it.input().road == Road::memory; })
      .def_property_readonly("data",
                             [](const Labeling& it) -> const Dataset& { return it.input().data; })
      .def("model", &Labeling::model)
      .def("summary", &Labeling::summary)
      .def("assessment", [](const Labeling& it) { return describe(it.input().data, it.fit()); })
      .def("suggest", suggestions)
      .def("suspects", suspect_rows)
      .def("learning_curve", curve_points)
      .def("report",
           [](const Labeling& it, const std::string& title, bool explain, const Settings& run) {
             return interruptibly(run, std::bind_front(&Labeling::report, it, title, explain));
           })
      .def("write_sheet", [](const Labeling& it, const Path& file, std::size_t suggest,
                             std::size_t audit, bool force, const Settings& run) {
        const Outputs outputs{.sheet = file, .suggest = suggest, .audit = audit, .force = force};
        run_apart(run, std::bind_front(&Labeling::write, it, outputs));
      });
}

void write_bytes(const Path& file, Output kind, std::string_view bytes, bool force) {
  run_apart({}, [&](const Context&) { write_output(file, kind, bytes, force); });
}

void bind_model(py::module_& core) {
  const auto save = [](SavedModel saved, const Path& file, bool force, bool keep_examples) {
    if (!keep_examples) saved.examples = {};
    write_bytes(file, Output::model, encode_model(saved), force);
  };
  const auto assessment = [](const SavedModel& saved) -> py::object {
    if (!saved.assessment) return py::none();
    return py::make_tuple(describe(*saved.assessment, saved.schema),
                          summary_json({.assessment = saved.assessment}, {.schema = saved.schema}));
  };
  // Pickle's protocols 0 and 1 abort on a pybind11 class unless it has this.
  const auto reduce = [](const py::object& self) {
    return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"),
                          py::make_tuple(py::type::of(self)), self.attr("__getstate__")());
  };
  py::class_<SavedModel>(core, "Model")
      .def_readonly("schema", &SavedModel::schema)
      .def_readonly("method", &SavedModel::method)
      .def("describe", [](const SavedModel& saved) { return describe(saved); })
      .def("assessment", assessment)
      .def("predict", predict_source, py::keep_alive<0, 2>())
      .def("save", save)
      .def(py::pickle([](const SavedModel& saved) { return py::bytes(encode_model(saved)); },
                      [](const py::bytes& bytes) { return decode_model(bytes); }))
      .def("__reduce__", reduce);
  core.def("read_model", [](const Path& file) {
    return interruptibly({}, [&](const Context&) { return read_model(file); });
  });
}

}  // namespace

void bind_jobs(py::module_& core) {
  py::class_<Answers>(core, "Answers").def("gather", gather);
  bind_labeling(core);
  bind_model(core);
  // The result refers to the Dataset's array.
  core.def("label", label_source, py::keep_alive<0, 1>());
  core.def("write_report", [](const Path& file, std::string_view page, bool force) {
    write_bytes(file, Output::report, page, force);
  });
}

}  // namespace semisup::python
