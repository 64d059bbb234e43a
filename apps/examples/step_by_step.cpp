#include <semisup/semisup.hpp>

int main() {
  const semisup::Dataset data = semisup::read_dataset("datasets/penguins-few-labels.csv");
  const semisup::Fit fit = semisup::Pipeline{}.fit(data.problem);
  semisup::write_predictions("-", semisup::decide(fit, data.problem.labels), data);

  const std::string bytes = semisup::encode_model({fit.model, data.schema, fit.summary.method});
  const semisup::SavedModel saved = semisup::decode_model(bytes);
  const semisup::Dataset rows = semisup::read_new_rows({"datasets/penguins.csv"}, saved.schema);
  semisup::write_predictions("-", semisup::predict(*saved.model, rows.problem.features), rows);
}
