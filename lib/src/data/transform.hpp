#pragma once

#include <memory>
#include <semisup/context.hpp>
#include <semisup/features.hpp>

#include "core/record.hpp"

namespace semisup {

/// A fitted, immutable map from features to features. Each row's result depends on it alone.
class Transform : public Recordable {
 public:
  virtual std::size_t inputs() const = 0;
  virtual std::size_t outputs() const = 0;
  virtual bool fills_missing() const { return false; }
  /// Whether it hands missing values on as they are.
  virtual bool keeps_missing() const { return false; }
  /// As Model::kept_rows().
  virtual std::size_t kept_rows() const { return 0; }

  /// Takes dense or sparse features with inputs() dimensions.
  virtual Features apply(const Features& features, const Context& context) const = 0;
};

using TransformPtr = std::shared_ptr<const Transform>;

/// A transform, and what it makes of the rows that it was fitted on.
struct Transformed {
  TransformPtr transform;
  Features features;
};

}  // namespace semisup
