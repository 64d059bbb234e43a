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
  /// `options` has a structure and an unlabeled weight. The other unset ones are filled in.
  MixtureFitter(GaussianEmOptions& options, const MixtureRows& rows, const Context& context);

  /// The best of the climbs from all starts.
  Ascent refined() const;
  /// The same, but with no climb if the M-step on the labeled rows is the answer.
  Ascent solved() const;
  /// The climb from the M-step of these classes × rows. Each class must have one component.
  Ascent refined(const arma::mat& responsibilities) const;

  const MixtureSteps& steps() const { return *steps_; }
  std::shared_ptr<const MixtureModel> model_of(Mixture mixture) const;

 private:
  arma::mat sample() const;
  arma::mat weighted_scatter(double unlabeled_weight) const;
  arma::mat total_covariance(double unlabeled_weight,
                             const std::optional<arma::mat>& scatter) const;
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

/// Enough rows to show the correlations, and to compare fits on.
inline constexpr double trial_rows = 2048;

/// Rows in memory, with each gap at its expected value under one Gaussian for them all. That keeps
/// the correlations, and needs no label.
MixtureRows completed(const MixtureRows& rows, const Context& context);

}  // namespace semisup
