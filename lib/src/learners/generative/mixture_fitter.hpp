#pragma once

#include "learners/generative/maximization.hpp"
#include "model/mixture_model.hpp"

namespace semisup {

/// One climb from one start.
struct Ascent {
  Mixture mixture;
  std::vector<double> objective{};
  bool converged = false;
};

/// EM on some rows, for one weight of the unlabeled ones. It refers to its arguments.
class MixtureFitter {
 public:
  /// `options` has an unlabeled weight. The other unset ones are filled in.
  MixtureFitter(GaussianEmOptions& options, const MixtureRows& rows, const Context& context);

  /// The M-step on the labeled rows, with their gaps at the center.
  Mixture supervised() const;
  /// The best of the climbs from all starts.
  Ascent refined() const;

  const MixtureFamily& family() const { return family_; }
  ExpectationRule rule() const;
  /// The moments of an E-step on all rows, with the part of the scatter that it leaves out.
  Moments completed(Moments moments) const;
  /// Throws NumericalError if the covariance is singular.
  Densities regular_densities(const Mixture& mixture) const;
  std::shared_ptr<const MixtureModel> model_of(Mixture mixture) const;

 private:
  /// A mixture that the climb has reached, and what the E-step says of it.
  struct Step {
    Mixture mixture;
    /// The moments from which the M-step made it; empty at the start.
    Moments source;
    Moments moments{};
    double objective = 0;
  };

  std::size_t covariances() const;
  arma::mat sample() const;
  [[noreturn]] void fail_singular() const;
  std::optional<Densities> densities_if_regular(const Mixture& mixture) const;
  Mixture start(std::size_t attempt) const;
  Ascent ascend(Mixture start, const std::optional<Densities>& total) const;
  Step evaluated(Step step, const Densities& densities, bool rough) const;
  std::optional<Step> step_from(Moments source, const std::optional<Densities>& total,
                                bool rough) const;
  bool starts_rough() const;
  std::optional<Densities> total_densities() const;
  double rest_of_objective(const Densities& densities, const Moments& last) const;
  double movement(const Mixture& from, const Mixture& to) const;

  const GaussianEmOptions& options_;
  const MixtureRows& rows_;
  Context context_;
  const ColumnStatistics& statistics_;
  arma::uvec varying_;
  std::size_t classes_;
  Moments labeled_;
  double total_weight_;
  MixtureFamily family_;
  /// Of all rows, with 0 in their gaps, if the densities are linear.
  std::optional<arma::mat> scatter_;
};

}  // namespace semisup
