#pragma once

#include "learners/generative/mixture_steps.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

/// One climb from one start.
struct Ascent {
  Mixture mixture;
  std::vector<double> objective{};
  bool converged = false;
};

/// Turns options into a family of mixtures and its starts, and runs EM from those. It refers to its
/// arguments.
class MixtureFitter {
 public:
  /// `options` has an unlabeled weight. The other unset ones are filled in.
  MixtureFitter(GaussianEmOptions& options, const MixtureRows& rows, const Context& context);

  /// The M-step on the labeled rows, with their gaps at the center.
  Mixture supervised() const;
  /// The best of the climbs from all starts.
  Ascent refined() const;
  /// The climb from the M-step of these classes × rows. Each class must have one component.
  Ascent refined(const arma::mat& responsibilities) const;

  const MixtureSteps& steps() const { return *steps_; }
  std::shared_ptr<const MixtureModel> model_of(Mixture mixture) const;

 private:
  arma::mat sample() const;
  Mixture start(std::size_t attempt) const;
  Ascent ascend(MixtureSteps::Estimate start) const;

  const GaussianEmOptions& options_;
  const MixtureRows& rows_;
  Context context_;
  const ColumnStatistics& statistics_;
  std::size_t classes_;
  Moments labeled_;
  std::optional<MixtureSteps> steps_;
};

}  // namespace semisup
