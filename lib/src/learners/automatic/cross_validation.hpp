#pragma once

#include "learners/automatic/candidates.hpp"

namespace semisup {

/// A candidate after cross-validation.
struct CandidateFit {
  CandidateSpec spec;
  /// Why it was skipped, if it was.
  std::string skipped{};
  /// With all the labels, and with a model of the problem's own features. Its held_out is filled.
  /// It is calibrated: a method should not lose weight for being too shy or too bold, when one
  /// number mends that.
  Fit fit{};
  /// The prior, times what the unlabeled rows say of it.
  double prior = spec.prior;
  /// The same for each labeled row, from the fit without that row's label.
  arma::vec held_out_priors{};
};

/// Fits each candidate with all the labels, then fold by fold without some. A candidate that fails
/// is skipped with the reason. Throws DataError if all do.
std::vector<CandidateFit> cross_validate(const std::vector<CandidateSpec>& specs,
                                         const Problem& problem, const AutoOptions& options,
                                         const Context& context);

}  // namespace semisup
