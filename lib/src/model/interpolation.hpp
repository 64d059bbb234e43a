#pragma once

#include <optional>

#include "data/projection.hpp"
#include "graph/interpolator.hpp"

namespace semisup {

/// Features that were learned on a graph, extended to new rows: each takes the weighted mean of
/// its neighbors' values, which may be mixed with a projection of its own features.
class Interpolation final : public Transform {
 public:
  static constexpr const char* kind = "interpolation";

  struct Own {
    Projection projection;
    /// Its part in the mixture.
    double share;
  };

  /// `values` is dense, and has a row for each of the interpolator's.
  Interpolation(Interpolator interpolator, Features values, std::optional<Own> own = {});
  static TransformPtr load(const Record& record);

  std::size_t inputs() const override { return interpolator_.dimensions(); }
  std::size_t outputs() const override { return values_.dimensions(); }
  Features apply(const Features& features, const Context& context) const override;
  std::size_t kept_rows() const override { return interpolator_.rows(); }
  Record record() const override;

 private:
  Interpolator interpolator_;
  Features values_;
  std::optional<Own> own_;
};

}  // namespace semisup
