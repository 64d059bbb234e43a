#include <algorithm>
#include <semisup/experiment.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

using py::literals::operator""_a;
using Counts = std::vector<std::size_t>;

void add_value(py::dict& line, const std::string& name, double value) {
  line[py::str(name)] = value;
}

void add_value(py::dict& line, const std::string& name, const Estimate& mean) {
  add_value(line, name, mean.value);
  add_value(line, name + "_low", mean.low);
  add_value(line, name + "_high", mean.high);
}

void add_measures(py::dict& line, const auto& score) {
  add_value(line, "accuracy", score.accuracy);
  add_value(line, "balanced_accuracy", score.balanced_accuracy);
  add_value(line, "macro_f1", score.macro_f1);
  add_value(line, "log_loss", score.log_loss);
  add_value(line, "calibration_error", score.calibration_error);
  add_value(line, "auc", score.auc);
}

void add_gain(py::dict& line, const char* other, const std::optional<Gain>& given) {
  const Gain gain = given.value_or(Gain{.p_value = NAN, .adjusted_p_value = NAN});
  line[other] = given ? py::cast(gain.reference) : py::none();
  add_value(line, "gain", gain.amount);
  line["p_value"] = gain.p_value;
  line["adjusted_p_value"] = gain.adjusted_p_value;
  line["verdict"] = given ? py::cast(to_string(gain.verdict)) : py::none();
}

py::object text_or_none(const std::string& text) {
  if (text.empty()) return py::none();
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

py::dict to_dict(const Comparison& comparison) {
  py::list scores, splits, pairs;
  for (const Score& it : comparison.scores) {
    py::dict line("data"_a = it.data, "method"_a = it.method, "budget"_a = it.budget,
                  "labels"_a = it.labels, "unlabeled"_a = it.unlabeled, "runs"_a = it.runs,
                  "failed"_a = it.failed);
    add_measures(line, it);
    add_gain(line, "counterpart", it.gain);
    line["seconds"] = it.seconds;
    scores.append(line);
  }
  for (const SplitScore& it : comparison.splits) {
    py::dict line("data"_a = it.data, "method"_a = it.method, "budget"_a = it.budget,
                  "split"_a = it.split);
    add_measures(line, it);
    line["seconds"] = it.seconds;
    line["error"] = text_or_none(it.error);
    splits.append(line);
  }
  for (const PairTest& it : comparison.pairs) {
    py::dict line("data"_a = text_or_none(it.data), "budget"_a = text_or_none(it.budget),
                  "method"_a = it.method);
    add_gain(line, "reference", it.gain);
    pairs.append(line);
  }
  const std::optional<RerunCheck>& rerun = comparison.rerun;
  return py::dict(
      "scores"_a = scores, "splits"_a = splits, "pairs"_a = pairs, "ranks"_a = comparison.ranks,
      "findings"_a = comparison.findings, "table"_a = comparison.table,
      "protocol"_a = comparison.protocol, "resumed"_a = comparison.resumed,
      "rerun"_a = rerun ? py::cast(std::pair(rerun->matches, rerun->text)) : py::none());
}

/// `function` returns the answers, or the words of a failure. The caller keeps it alive.
OutsideMethod outside_method(const std::string& spec, py::handle function) {
  return {spec, [function](const SplitTask& task) {
            std::variant<SplitAnswers, std::string> result;
            on_callers_thread([&] { result = function(task).cast<decltype(result)>(); });
            if (const auto* failure = std::get_if<std::string>(&result)) throw Error(*failure);
            return std::get<SplitAnswers>(std::move(result));
          }};
}

/// Each takes the place of any method of its name that the experiment had; the others follow.
void set_methods(Experiment& experiment,
                 const std::vector<std::tuple<std::string, std::string, py::object>>& methods) {
  std::vector<Contender>& all = experiment.methods;
  const std::vector<Contender> before = all;
  for (const auto& [name, spec, function] : methods) {
    std::vector<Contender> added =
        function.is_none()
            ? contenders(spec)
            : std::vector<Contender>{{nullptr, name, outside_method(spec, function)}};
    if (!name.empty() && added.size() > 1)
      throw OptionError("the grid '" + spec + "' cannot have one name");
    for (Contender& method : added) {
      if (!name.empty()) method.name = name;
      const auto old = std::ranges::find(before, method.name, &Contender::name);
      (old == before.end() ? all.emplace_back() : all[old - before.begin()]) = method;
    }
  }
}

/// What is given here replaces what an experiment file gave, also for one data set.
void set_budgets(Experiment& experiment, const Counts& labels_per_class, const Counts& labels,
                 const Paths& splits, std::optional<std::size_t> folds,
                 const Counts& unlabeled_rows) {
  const bool chooses = !labels_per_class.empty() || !labels.empty() || !splits.empty() || folds;
  const auto change = [&](Budgets& budgets) {
    if (chooses) budgets = {labels_per_class, labels, splits, folds, budgets.unlabeled_rows};
    if (!unlabeled_rows.empty()) budgets.unlabeled_rows = unlabeled_rows;
  };
  change(experiment.budgets);
  for (DataSource& source : experiment.data) change(source.budgets);
}

void bind_splits(py::module_& core) {
  py::class_<SplitTask>(core, "SplitTask")
      .def_readonly("data", &SplitTask::data)
      .def_readonly("classes", &SplitTask::classes)
      .def_readonly("seed", &SplitTask::seed)
      .def_readonly("seen", &SplitTask::seen)
      .def_readonly("scored", &SplitTask::scored)
      .def_readonly("features", &SplitTask::features)
      .def_property_readonly("labels", [](const SplitTask& it) { return it.problem.labels; })
      .def_property_readonly("weights", [](const SplitTask& it) { return it.problem.weights; })
      .def_property_readonly("graph", [](const SplitTask& it) {
        return it.problem.graph ? to_python(it.problem.graph->weights()) : py::none();
      });
  py::class_<SplitAnswers>(core, "SplitAnswers")
      .def(py::init([](const arma::uvec& classes, const Array<double>& probabilities,
                       const Array<double>& scores, const std::string& spec, const Texts& warnings,
                       double seconds) {
        const auto matrix = [](const Array<double>& it) {
          return arma::mat(it.data(), it.shape(1), it.shape(0));
        };
        return SplitAnswers{classes, matrix(probabilities), matrix(scores), spec, warnings,
                            seconds};
      }));
}

}  // namespace

void bind_comparison(py::module_& core) {
  bind_splits(core);
  py::class_<Experiment>(core, "Experiment")
      .def(py::init<>())
      .def_readwrite("title", &Experiment::title)
      .def_readwrite("repeats", &Experiment::repeats)
      .def_readwrite("test_fraction", &Experiment::test_fraction)
      .def_readwrite("seed", &Experiment::seed)
      .def_readwrite("reference", &Experiment::reference)
      .def_readwrite("weighted_scores", &Experiment::weighted_scores)
      .def_readwrite("copy_data", &Experiment::copy_data)
      .def_readwrite("force", &Experiment::force)
      .def_property(
          "preparation", [](const Experiment& it) { return Pipeline(it.preparation).spec(); },
          [](Experiment& it, const std::string& spec) {
            it.preparation = dynamic_cast<const Pipeline&>(*make_learner(spec)).options();
          })
      .def("set_measure",
           [](Experiment& it, const std::string& name) { it.measure = measure_named(name); })
      .def("set_budgets", set_budgets)
      .def("set_methods", set_methods)
      .def("add_data",
           [](Experiment& it, const std::string& name, const Dataset& data, const Paths& files,
              const ReadOptions& options, const Paths& splits) {
             it.data.push_back({name, files, options, {}, data, {.splits = splits}});
           })
      .def("load",
           [](Experiment& it, const Settings& settings) {
             return interruptibly(settings, [&](const Context& context) {
               Remarks warnings;
               for (DataSource& source : it.data) {
                 if (source.dataset) continue;
                 std::ranges::copy(source.dataset.emplace(source.load(context)).warnings,
                                   std::back_inserter(warnings));
               }
               return warnings;
             });
           })
      .def("run", [](const Experiment& it, const std::optional<std::filesystem::path>& folder,
                     const Settings& settings) {
        return to_dict(interruptibly(settings, [&](const Context& context) {
          return run_experiment(it, folder.value_or(""), context);
        }));
      });
  core.def("read_experiment", read_experiment);
}

}  // namespace semisup::python
