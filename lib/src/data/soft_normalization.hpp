#pragma once

#include "data/transform.hpp"

namespace semisup {

/// Maps x to x / √(‖x‖² + radius²). Long rows get about the same length, so that their directions
/// decide; short ones, whose directions are mostly noise, stay short. Nothing is lost.
class SoftNormalization final : public Transform {
 public:
  static constexpr const char* kind = "soft-normalization";

  SoftNormalization(std::size_t dimensions, double radius);
  static TransformPtr load(const Record& record);

  std::size_t inputs() const override { return dimensions_; }
  std::size_t outputs() const override { return dimensions_; }
  Features apply(const Features& features, const Context& context) const override;
  Record record() const override;

 private:
  std::size_t dimensions_;
  double radius_;
};

}  // namespace semisup
