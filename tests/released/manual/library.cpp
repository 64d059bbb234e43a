// The programs that the manual of 0.2.0 quotes, each as a function.

#include <iostream>
#include <semisup/semisup.hpp>

namespace {

void class_means() {
  const semisup::Dataset data = semisup::read_dataset("datasets/wine.csv");
  const semisup::Problem problem =
      data.problem.with_labels(semisup::keep_per_class(data.problem.labels, 3));
  const semisup::Fit fit = semisup::Pipeline{{.method = semisup::make_learner("em")}}.fit(problem);

  const auto& model = fit.model_as<semisup::PipelineModel>();
  const arma::mat means = model.inner().as<semisup::GaussianModel>().means();
  model.inverse_transform(means).print("each class's mean, in the table's units:");
}

void compare_methods() {
  const semisup::Dataset moons{semisup::generate("two-moons", {.rows = 200})};
  const semisup::Experiment experiment{
      .data = {{.files = {"datasets/wine.csv"}}, {.name = "moons", .dataset = moons}},
      .methods = {{semisup::make_learner("em")}, {std::make_shared<semisup::Spreading>()}},
      .budgets = {.labels_per_class = {1, 5}}};
  const semisup::Comparison comparison = semisup::run_experiment(experiment);
  for (const semisup::Score& score : comparison.scores) {
    std::cout << score.data << ", " << score.budget << ", " << score.method << ": "
              << score.accuracy.value << '\n';
  }
}

void fit_em() {
  using semisup::unlabeled;
  const arma::mat features{{0.0, 10.0, 1.0, 9.0, -1.0, 11.0}};  // one column for each row
  const semisup::Problem problem{features, {0, 1, unlabeled, unlabeled, unlabeled, unlabeled}};

  const semisup::Fit fit = semisup::GaussianEm{{.shrinkage = 0.1}}.fit(problem);
  fit.probabilities.print("classes x rows:");
  fit.model_as<semisup::GaussianModel>().means().print("class means:");
  fit.model->predict(arma::mat{{2.0, 7.0}}).print("two new rows:");
  std::cout << fit.summary.method << ": " << fit.summary.stop_reason << '\n';
}

void label_table() {
  const semisup::Dataset data = semisup::read_dataset("datasets/penguins-few-labels.csv");
  const semisup::Fit fit = semisup::Pipeline{}.fit(data.problem);
  // NOLINTNEXTLINE(performance-implicit-conversion-in-loop)
  for (const std::string& warning : fit.summary.warnings) std::cerr << warning << '\n';
  semisup::write_predictions("-", semisup::decide(fit, data.problem.labels), data);

  const std::string bytes = semisup::encode_model({fit.model, data.schema, fit.summary.method});
  const semisup::SavedModel saved = semisup::decode_model(bytes);
  const semisup::Dataset rows = semisup::read_new_rows({"datasets/penguins.csv"}, saved.schema);
  semisup::write_predictions("-", semisup::predict(*saved.model, rows.problem.features), rows);
}

/// Averages the opinions of two methods. Only built-in models can be saved.
class Average final : public semisup::Learner {
 public:
  std::string spec() const override { return "average"; }

 private:
  struct Both final : semisup::Model {
    Both(const semisup::ModelPtr& a, semisup::ModelPtr b)
        : Model(a->dimensions(), a->classes()), first(a), second(std::move(b)) {}
    arma::mat do_predict(const semisup::Features& features,
                         const semisup::Context& context) const override {
      return (first->predict(features, context) + second->predict(features, context)) / 2;
    }
    semisup::ModelPtr first, second;
  };

  semisup::Fit do_fit(const semisup::Problem& problem,
                      const semisup::Context& context) const override {
    const semisup::Fit a = semisup::make_learner("em")->fit(problem, context);
    const semisup::Fit b = semisup::make_learner("logistic")->fit(problem, context);
    return {.probabilities = (a.probabilities + b.probabilities) / 2,
            .model = std::make_shared<Both>(a.model, b.model)};
  }
};

void own_learner() {
  const semisup::Dataset data = semisup::read_dataset("datasets/penguins-few-labels.csv");
  const semisup::Pipeline learner{{.method = std::make_shared<Average>()}};
  learner.fit(data.problem).probabilities.head_cols(3).print("the first three penguins:");
}

void share_graph() {
  const semisup::Problem moons = semisup::generate("two-moons", {.labels_per_class = 2});

  const semisup::Context context{.seed = 1, .threads = 2};
  const semisup::GraphOptions graph{.neighbors = 15};
  const semisup::Fit first = semisup::Spreading{{.graph = graph}}.fit(moons, context);
  const semisup::Fit second = semisup::Poisson{{.graph = graph}}.fit(moons, context);  // no search

  first.probabilities.head_cols(3).print("spreading:");
  second.probabilities.head_cols(3).print("poisson:");
}

}  // namespace

int main() {
  class_means();
  compare_methods();
  fit_em();
  label_table();
  own_learner();
  share_graph();
}
