#pragma once

#include <semisup/problem.hpp>

#include "data/transform.hpp"

namespace semisup {

/// Keeps some of the features, in their order.
class Selection final : public Transform {
 public:
  static constexpr const char* kind = "selection";

  /// `kept` is ascending.
  Selection(std::size_t inputs, arma::uvec kept);
  static std::shared_ptr<const Selection> load(const Record& record);

  /// Keeps the features that some row uses, so that a fit's cost does not follow the largest
  /// index. Null unless the features are sparse and wide, and most of them are unused.
  static std::shared_ptr<const Selection> of_used(const Features& features);

  std::size_t inputs() const override { return inputs_; }
  std::size_t outputs() const override { return kept_.n_elem; }
  bool keeps_missing() const override { return true; }
  Features apply(const Features& features, const Context& context) const override;
  Record record() const override;

  /// The problem with only the kept features, and with its columns cut to match.
  Problem narrowed(const Problem& problem, const Context& context) const;
  const arma::uvec& kept() const { return kept_; }

 private:
  /// How many of the kept features come before `feature`.
  std::size_t place_of(std::size_t feature) const;

  std::size_t inputs_;
  arma::uvec kept_;
};

}  // namespace semisup
