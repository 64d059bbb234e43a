#include <iostream>
#include <semisup/semisup.hpp>

int main() {
  const semisup::Dataset data = semisup::read_dataset("datasets/wine.csv");
  const semisup::Problem problem =
      data.problem.with_labels(semisup::keep_per_class(data.problem.labels, 3));
  const semisup::Fit fit = semisup::Pipeline{{.method = semisup::make_learner("em")}}.fit(problem);

  const auto model = semisup::gaussians_of({fit.model, data.schema});
  model->means().print("each class's mean, in the table's units:");
  model->covariance(0).print("the covariance that they share:");
  const semisup::MixtureSummary summary = model->summary().value();
  summary.mean_errors.print("the means' standard errors:");
  std::cout << "BIC " << summary.bic() << '\n';
}
