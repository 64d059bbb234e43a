#pragma once

#include "learners/generative/maximization.hpp"

namespace semisup {

/// The two steps of EM for one family of mixtures on some rows, to which it refers.
///
/// With one Gaussian covariance, the scatter of the rows is the same at every step. It is then
/// summed once, and no step has to factor a covariance; see densities_within().
class MixtureSteps {
 public:
  struct Estimate {
    /// It may lack its covariance, which mixture_of() adds.
    Mixture mixture;
    /// The moments from which the M-step made it; empty for a start that was made otherwise.
    Moments source{};
  };

  struct Iterate {
    Estimate estimate;
    Moments moments;
    double objective;
  };

  /// `scatter` and `total_weight` count the rows by `rule`. The first has 0 in the gaps, and is
  /// given if and only if the family has one Gaussian covariance.
  MixtureSteps(MixtureFamily family, ExpectationRule rule, const MixtureRows& rows,
               std::optional<arma::mat> scatter, double total_weight, const Context& context);

  /// Throws NumericalError if the covariance is singular. The second then returns nothing.
  Iterate expectation(Estimate estimate, bool single_precision = false) const;
  std::optional<Iterate> expectation_if_regular(Estimate estimate, bool single_precision) const;

  Estimate maximization(Moments moments) const;
  Estimate maximization(const Iterate& last) const { return maximization(last.moments); }

  /// In units of the data's spread.
  double movement(const Mixture& from, const Mixture& to) const;
  double movement(const Iterate& from, const Iterate& to) const {
    return movement(from.estimate.mixture, to.estimate.mixture);
  }

  Mixture mixture_of(Estimate estimate) const;
  /// The moments of an E-step on all rows, with the part of the scatter that it leaves out.
  Moments completed(Moments moments) const;
  /// Unset if some column is, to rounding, explained by the component and the other columns.
  std::optional<Densities> densities_if_regular(const Mixture& mixture) const;
  /// Throws NumericalError in that case.
  Densities regular_densities(const Mixture& mixture) const;

  const MixtureFamily& family() const { return family_; }
  ExpectationRule rule() const { return rule_; }
  const MixtureRows& mixture_rows() const { return rows_; }
  const RowSource& rows() const { return *rows_.numbers; }
  /// Of the numbers that vary.
  const arma::vec& variances() const { return variances_; }
  /// Whether an E-step leaves the scatter to completed().
  bool has_fixed_scatter() const { return scatter_.has_value(); }

 private:
  [[noreturn]] void fail_singular() const;
  double covariance_terms(const Densities& densities, const Moments& source) const;

  MixtureFamily family_;
  ExpectationRule rule_;
  const MixtureRows& rows_;
  double total_weight_;
  Context context_;
  arma::vec variances_;
  /// Of all rows, with 0 in their gaps, if the densities are linear.
  std::optional<arma::mat> scatter_;
  /// Of one Gaussian over all rows, if densities_within() applies and saves time.
  std::optional<Densities> total_;
};

}  // namespace semisup
