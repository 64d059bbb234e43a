#include "model/kernel_model.hpp"

#include "data/feature_subset.hpp"
#include "numeric/exp_simd.hpp"
#include "numeric/manhattan_simd.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {

arma::mat landmark_distances(const arma::mat& landmarks, const arma::mat& points) {
  arma::mat distances(landmarks.n_rows, points.n_cols, arma::fill::none);
  manhattan_distances(landmarks.memptr(), landmarks.n_rows, points.memptr(), points.n_cols,
                      points.n_rows, distances.memptr());
  return distances;
}

KernelModel::KernelModel(std::size_t dimensions, arma::uvec used, RankScores ranks,
                         arma::mat landmarks, Affine scores)
    : Model(dimensions, scores.weights.n_rows),
      used_(std::move(used)),
      ranks_(std::move(ranks)),
      landmarks_(std::move(landmarks)),
      scores_(std::move(scores)) {
  require_consistent(classes() >= 2 && scores_.bias.n_elem == classes() &&
                         ranks_.least_dimensions() == used_.n_elem &&
                         landmarks_.n_cols == used_.n_elem &&
                         scores_.weights.n_cols == landmarks_.n_rows + used_.n_elem,
                     kind);
}

ModelPtr KernelModel::load(const Record& record) {
  const std::size_t dimensions = record.count("dimensions");
  return std::make_shared<KernelModel>(
      dimensions, record.indices("used", dimensions), RankScores(record.child("ranks")),
      record.matrix("landmarks"), Affine{record.matrix("weights"), record.vector("bias")});
}

Record KernelModel::record() const {
  return Record(kind)
      .set("dimensions", static_cast<double>(dimensions()))
      .set("used", used_)
      .set_child("ranks", ranks_.record())
      .set("landmarks", landmarks_)
      .set("weights", scores_.weights)
      .set("bias", scores_.bias);
}

arma::mat KernelModel::do_predict(const Features& features, const Context& context) const {
  const FeatureSubset subset(used_);
  arma::mat probabilities(classes(), features.rows(), arma::fill::none);
  parallel_for(context, Blocks{features.rows(), 128}, [&](Block block) {
    const arma::mat points = ranks_(subset.of(features, sequence(block.size()) + block.begin));
    arma::mat terms = -landmark_distances(landmarks_, points);
    exp_in_place({terms.memptr(), terms.n_elem});
    const arma::mat scores = scores_.weights.head_cols(terms.n_rows) * terms +
                             scores_.weights.tail_cols(points.n_rows) * points;
    columns_of(probabilities, block) = softmax(scores.each_col() + scores_.bias);
  });
  return probabilities;
}

}  // namespace semisup
