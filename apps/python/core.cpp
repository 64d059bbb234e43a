#include <semisup/pipeline.hpp>
#include <semisup/version.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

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
  bind_comparison(core);
  bind_gaussians(core);
  core.def("version", version);
  core.def("methods", method_list);
  core.def("pipeline_settings", pipeline_settings);
}

}  // namespace semisup::python
