#pragma once

#include <semisup/model.hpp>

#include "data/normalized.hpp"
#include "data/rank_scores.hpp"

namespace semisup {

/// landmarks × rows: ‖landmark − x‖₁. `landmarks` has a row for each, and `points` a column.
arma::mat landmark_distances(const arma::mat& landmarks, const arma::mat& points);

/// Class scores that are linear in a row's rank scores z, and in exp(−‖z − landmark‖₁) for each
/// landmark. The kernel's width is part of the rank scores.
class KernelModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "laplace-kernel";

  /// `used` lists the features that `ranks` takes. `scores` takes the landmarks' terms, then z.
  KernelModel(std::size_t dimensions, arma::uvec used, RankScores ranks, arma::mat landmarks,
              Affine scores);
  static ModelPtr load(const Record& record);

  std::size_t kept_rows() const override { return landmarks_.n_rows; }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  arma::uvec used_;
  RankScores ranks_;
  arma::mat landmarks_;
  Affine scores_;
};

}  // namespace semisup
