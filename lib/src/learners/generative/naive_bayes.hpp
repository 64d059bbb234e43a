#pragma once

#include <semisup/naive_bayes.hpp>

namespace semisup {

/// NaiveBayes, with a first M-step that shares out the unlabeled rows by these classes × rows.
Fit fit_multinomials(NaiveBayesOptions& options, const Problem& problem, arma::mat responsibilities,
                     const Context& context);

}  // namespace semisup
