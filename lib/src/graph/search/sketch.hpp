#pragma once

#include <semisup/context.hpp>
#include <semisup/features.hpp>

#include "core/parallel.hpp"
#include "core/record.hpp"
#include "graph/search/projector.hpp"

namespace semisup {

/// Maps rows to single-precision points near the origin, with distances in proportion to theirs.
class Sketch {
 public:
  /// No coordinate is greater, so that sums of squares stay finite.
  static constexpr double largest = 1e14;

  /// Features with more than `max_dimensions` are projected on their leading principal subspace.
  Sketch(const Features& features, std::size_t max_dimensions, const Context& context);
  /// One that was saved in the record, for these features.
  Sketch(const Record& record, const Features& features);
  void save(Record& record) const;

  bool projects() const { return !basis_.empty(); }
  std::size_t dimensions() const { return center_.n_elem; }
  /// The squared distance of two points whose rows are `distance` apart.
  double squared(double distance) const { return distance * scale_ * distance * scale_; }

  /// Serial.
  arma::fmat operator()(const Features& features, Block block) const;

 private:
  arma::mat basis_;
  /// The basis again, if the stored rows are dense.
  Projector projector_;
  arma::vec center_;
  double scale_ = 1;
};

}  // namespace semisup
