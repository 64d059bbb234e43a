#pragma once

#include <semisup/context.hpp>
#include <semisup/features.hpp>

#include "core/parallel.hpp"
#include "core/record.hpp"
#include "graph/search/centering.hpp"
#include "graph/search/projector.hpp"

namespace semisup {

/// The most that an approximate search keeps.
inline constexpr std::size_t sketch_dimensions = 128;

struct Sketched {
  arma::fmat points;
  /// The squared length of what a projection left out of each; 0 for sparse rows. Empty without
  /// one.
  arma::fvec residuals;
};

/// Maps rows to single-precision points near the origin, with distances in proportion to theirs.
class Sketch {
 public:
  /// Features with more than `max_dimensions` are projected on their leading principal subspace.
  Sketch(const Features& features, std::size_t max_dimensions, const Context& context);
  /// One that was saved in the record, for these features.
  Sketch(const Record& record, const Features& features);
  void save(Record& record) const;

  bool projects() const { return !basis_.empty(); }
  std::size_t dimensions() const { return points_.center.n_elem; }
  /// The squared distance of two points whose rows are `distance` apart.
  double squared(double distance) const {
    return distance * points_.scale * distance * points_.scale;
  }

  /// Serial. `residuals` may have a place for each row.
  arma::fmat operator()(const Features& features, Block block, float* residuals = nullptr) const;
  Sketched of_all(const Features& features, const Context& context) const;

 private:
  void prepare_projector(const Features& features);

  arma::mat basis_;
  Centering points_;
  /// Dense rows are projected in single precision: centered, multiplied and shifted.
  Centering rows_;
  Projector projector_;
  arma::fvec shift_;
};

}  // namespace semisup
