#include <semisup/semisup.hpp>

int main() {
  const semisup::Dataset data = semisup::read_dataset("datasets/wine.csv");
  const semisup::Problem problem =
      data.problem.with_labels(semisup::keep_per_class(data.problem.labels, 3));
  const semisup::Fit fit = semisup::Pipeline{{.method = semisup::make_learner("em")}}.fit(problem);

  const auto& model = fit.model_as<semisup::PipelineModel>();
  const arma::mat means = model.inner().as<semisup::GaussianModel>().means();
  model.inverse_transform(means).print("each class's mean, in the table's units:");
}
