#include "model/student_model.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "data/products.hpp"
#include "model/kinds.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {

StudentModel::StudentModel(std::size_t dimensions, std::vector<ModelPtr> parts, arma::vec bias,
                           std::size_t lone_rows)
    : Model(dimensions, bias.n_elem),
      parts_(std::move(parts)),
      bias_(std::move(bias)),
      lone_rows_(lone_rows) {
  const auto fits = [&](const ModelPtr& part) {
    return part->dimensions() == dimensions && part->classes() == classes();
  };
  require_consistent(classes() >= 2 && std::ranges::all_of(parts_, fits), kind);
}

ModelPtr StudentModel::load(const Record& record) {
  std::vector<ModelPtr> parts;
  for (const Record& part : record.children("parts")) parts.push_back(load_model(part));
  return std::make_shared<StudentModel>(record.count("dimensions"), std::move(parts),
                                        record.vector("bias"), record.count("lone-rows"));
}

Record StudentModel::record() const {
  std::vector<Record> parts;
  parts.reserve(parts_.size());
  for (const ModelPtr& part : parts_) parts.push_back(to_record(*part));
  return Record(kind)
      .set("dimensions", static_cast<double>(dimensions()))
      .set("parts", std::move(parts))
      .set("bias", bias_)
      .set("lone-rows", static_cast<double>(lone_rows_));
}

arma::mat StudentModel::do_predict(const Features& features, const Context& context) const {
  arma::mat probabilities(classes(), features.rows(), arma::fill::none);
  // In blocks, since each part may make a copy of its own of the rows.
  const Blocks blocks{features.rows(), 16'384};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const Features rows = row_range(features, blocks[b].begin, blocks[b].end);
    arma::mat scores = arma::repmat(bias_, 1, rows.rows());
    for (const ModelPtr& part : parts_) scores += arma::log(part->predict(rows, context) + 1e-300);
    columns_of(probabilities, blocks[b]) = softmax(std::move(scores));
  }
  return probabilities;
}

}  // namespace semisup
