#include "inputs.hpp"

#include <semisup/known_classes.hpp>
#include <semisup/model_file.hpp>

#include "frames.hpp"

namespace semisup::python {
namespace {

// A row-major array and a column-major matrix with the same bytes are each other's transpose,
// which is just how NumPy's rows become the library's columns.

arma::mat to_matrix(const py::object& values) {
  const Array<double> rows(values);
  return {rows.data(), static_cast<arma::uword>(rows.shape(1)),
          static_cast<arma::uword>(rows.shape(0))};
}

arma::sp_mat to_sparse(const py::object& csr) {
  const auto [rows, columns] = csr.attr("shape").cast<std::pair<arma::uword, arma::uword>>();
  return {to_vector<arma::uword>(csr.attr("indices")), to_vector<arma::uword>(csr.attr("indptr")),
          to_vector<double>(csr.attr("data")), columns, rows};
}

// The inverse of summary_json(), for what a report shows.

std::optional<double> to_number(const py::handle& object, const char* key) {
  return object.attr("get")(key).cast<std::optional<double>>();
}

std::optional<Estimate> to_estimate(const py::object& interval) {
  if (interval.is_none()) return {};
  const auto part = [&](const char* key) { return to_number(interval, key).value_or(NAN); };
  return Estimate{part("value"), part("low"), part("high")};
}

Assessment to_assessment(const py::object& json) {
  Assessment result{.accuracy = to_estimate(json["accuracy"]),
                    .gain = to_estimate(json["gain"]),
                    .guessing = to_number(json, "guessing"),
                    .beats_guessing = json["beats_guessing"].cast<bool>()};
  for (const Verdict verdict : {Verdict::helped, Verdict::hurt}) {
    if (json["verdict"].cast<std::string>() == to_string(verdict)) result.verdict = verdict;
  }
  for (const py::handle it : json["candidates"]) {
    result.candidates.push_back({it["name"].cast<std::string>(), it["weight"].cast<double>(),
                                 to_number(it, "accuracy"), to_number(it, "brier_score"),
                                 it.attr("get")("skipped", "").cast<std::string>()});
  }
  for (const py::handle it : json["classes"]) {
    result.classes.push_back({to_estimate(it["share"]), to_estimate(it["recall"]),
                              to_estimate(it["precision"]), to_estimate(it["auc"])});
  }
  if (const py::object it = json.attr("get")("accepted"); !it.is_none()) {
    result.accepted = {to_number(it, "threshold"), it["share"].cast<double>(),
                       to_estimate(it["precision"])};
  }
  return result;
}

Summary to_summary(const py::object& json) {
  if (json.is_none()) return {};
  Summary summary{.method = json["method"].cast<std::string>(),
                  .warnings = json["warnings"].cast<Texts>(),
                  .notes = json["notes"].cast<Texts>()};
  if (json.contains("verdict")) summary.assessment = to_assessment(json);
  return summary;
}

}  // namespace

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
  return Features::view_halves(static_cast<const std::uint16_t*>(array.data()), count, dimensions);
}

Labels to_labels(const py::object& problem) {
  std::vector<Label> labels;
  for (const arma::sword code : to_vector<arma::sword>(problem.attr("labels"))) {
    labels.push_back(code < 0 ? unlabeled : Label(code));
  }
  return {std::move(labels), problem.attr("schema").cast<const Schema&>().classes.size()};
}

Dataset to_dataset(const py::object& problem) {
  Dataset data{{to_features(problem.attr("features")), to_labels(problem)},
               problem.attr("schema").cast<Schema>()};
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
  data.notes = problem.attr("notes").cast<Texts>();
  data.ids = problem.attr("ids").cast<Texts>();
  if (const py::object table = problem.attr("table"); !table.is_none()) {
    data.table = table.cast<Table>().columns;
  }
  data.problem.rest = problem.attr("rest").cast<bool>();
  set_shares(data, problem.attr("shares").cast<std::map<std::string, double>>());
  data.schema.dimensions = data.problem.features.dimensions();
  return data;
}

Fit to_fit(const py::object& training) {
  if (training.is_none()) return {};
  return {.probabilities = to_matrix(training.attr("probabilities")),
          .unreached = to_vector<arma::uword>(training.attr("unreached")),
          .held_out = to_matrix(training.attr("held_out")),
          .model = training.attr("model").cast<const SavedModel&>().model,
          .summary = to_summary(training.attr("summary")),
          .unfamiliar = to_vector<arma::uword>(training.attr("unfamiliar")),
          .typical_unfamiliar = to_vector<arma::uword>(training.attr("typical_unfamiliar"))};
}

}  // namespace semisup::python
