#include <semisup/gaussian_model.hpp>
#include <semisup/model_file.hpp>
#include <semisup/summary_file.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

/// A member that takes rows, as one that Python can interrupt.
template <class Result>
auto on_rows(Result (GaussianModel::*member)(const Features&, const Context&) const) {
  return [member](const GaussianModel& model, const Dataset& rows, const Settings& settings) {
    return interruptibly(
        settings, [&](const Context& run) { return (model.*member)(rows.problem.features, run); });
  };
}

}  // namespace

void bind_gaussians(py::module_& core) {
  py::class_<GaussianModel, std::shared_ptr<GaussianModel>>(core, "Gaussians")
      .def("numbers", &GaussianModel::numbers)
      .def("mapped", &GaussianModel::mapped)
      .def("priors", &GaussianModel::priors)
      .def("means", &GaussianModel::means)
      .def("covariance", &GaussianModel::covariance)
      .def("covariances", &GaussianModel::covariances)
      .def("votes", &GaussianModel::votes)
      .def("coefficients", &GaussianModel::coefficients)
      .def("log_densities", on_rows(&GaussianModel::log_densities))
      .def("discriminants", on_rows(&GaussianModel::discriminants));
  core.def("gaussians_of", [](const SavedModel& saved) {
    return std::const_pointer_cast<GaussianModel>(gaussians_of(saved));
  });
  core.def("model_summary", [](const SavedModel& saved) {
    return summary_json({}, {.schema = saved.schema}, {.model = saved.model});
  });
}

}  // namespace semisup::python
