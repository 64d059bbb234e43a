#pragma once

#include <functional>
#include <semisup/context.hpp>
#include <semisup/features.hpp>

#include "core/record.hpp"
#include "data/training_rows.hpp"

namespace semisup {

/// Tells rows that lie far from the training data. It keeps some of the training rows as
/// anchors; a row is unfamiliar if its nearest anchor is much farther than is usual among them.
class Familiarity final : public Recordable {
 public:
  static constexpr const char* kind = "familiarity";

  using Prepare = std::function<Features(const Features&)>;

  Familiarity(Features anchors, double radius) : anchors_(std::move(anchors)), radius_(radius) {}

  /// Of the rows as `prepare` makes them, whose `spread` is the least radius.
  static Familiarity fit(const TrainingRows& rows, const Prepare& prepare, double spread,
                         const Context& context);
  static Familiarity load(const Record& record);

  std::size_t dimensions() const { return anchors_.dimensions(); }
  arma::uvec unfamiliar(const Features& features, const Context& context) const;
  Record record() const override;

 private:
  /// The rows beyond the radius, as columns of (squared distance, row). Serial.
  arma::mat far_rows(const Features& features) const;

  Features anchors_;
  double radius_;
};

}  // namespace semisup
