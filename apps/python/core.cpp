#include <semisup/experiment.hpp>
#include <semisup/version.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

using py::literals::operator""_a;
using Counts = std::vector<std::size_t>;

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

py::tuple compare(const Texts& grids, const std::string& preparation, const Dataset& data,
                  const Counts& labels_per_class, const Counts& labels,
                  std::optional<std::size_t> folds, const Counts& unlabeled_rows,
                  std::size_t repeats, double test_fraction,
                  const std::optional<std::filesystem::path>& folder, const Settings& settings) {
  const Comparison comparison = interruptibly(settings, [&](const Context& run) {
    Experiment experiment{
        .data = {{.name = "data", .dataset = data}},
        .budgets = {labels_per_class, labels, {}, folds, unlabeled_rows},
        .repeats = repeats,
        .test_fraction = test_fraction,
        .preparation = dynamic_cast<const Pipeline&>(*make_learner(preparation)).options()};
    for (const std::string& grid : grids) {
      std::ranges::move(contenders(grid), std::back_inserter(experiment.methods));
    }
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
}

void bind_remarks(py::module_& core) {
  py::class_<Remark>(core, "Remark")
      .def(py::init<std::string>())
      .def_property_readonly("of_unfamiliar_rows",
                             [](const Remark& it) { return it.topic() == Topic::unfamiliar; })
      .def("text", [](const Remark& it, bool of_files) { return it.text(spelling_for(of_files)); });
}

}  // namespace

PYBIND11_MODULE(_core, core) {
  const auto& error = py::register_exception<Error>(core, "Error", PyExc_ValueError);
  py::register_exception<OptionError>(core, "OptionError", error);
  py::register_exception<DataError>(core, "DataError", error);
  bind_calls(core);
  bind_settings(core);
  bind_remarks(core);
  bind_data(core);
  bind_jobs(core);
  core.def("version", version);
  core.def("methods", method_list);
  core.def("pipeline_settings", pipeline_settings);
  core.def("compare", compare);
}

}  // namespace semisup::python
