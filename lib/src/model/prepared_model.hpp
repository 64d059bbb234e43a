#pragma once

#include <optional>
#include <semisup/pipeline.hpp>

#include "data/selection.hpp"
#include "model/familiarity.hpp"
#include "model/preparation.hpp"

namespace semisup {

/// The model of a Pipeline.
class PreparedModel final : public PipelineModel, public Recordable {
 public:
  static constexpr const char* kind = "pipeline";

  /// In the order in which they act. The selection and the representation may be null.
  struct Steps {
    std::shared_ptr<const Selection> selection{};
    Preparation preparation{};
    TransformPtr representation{};
    ModelPtr inner{};
    /// For with_ties_broken().
    arma::uvec precedence{};
    /// Null, like the least confidence 0, until the fit is finished.
    std::shared_ptr<const Familiarity> familiarity{};
    double min_confidence = 0;
  };

  explicit PreparedModel(Steps steps);
  static ModelPtr load(const Record& record);

  const Steps& steps() const { return steps_; }
  const Model& inner() const override;
  Features transform(const Features& features, const Context& context) const override;
  arma::mat inverse_transform(const arma::mat& points) const override;

  bool accepts_missing() const override { return true; }
  double min_confidence() const override { return steps_.min_confidence; }
  std::size_t kept_rows() const override;
  std::size_t sources() const override { return steps_.inner->sources(); }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::mat do_predict_with(const Features& features, const Votes& votes,
                            const Context& context) const override;
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const override;

  Steps steps_;
};

}  // namespace semisup
