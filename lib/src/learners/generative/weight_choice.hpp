#pragma once

#include "learners/generative/mixture_fitter.hpp"

namespace semisup {

/// The weight at which all unlabeled rows together count as the labels plus ten rows a class, if
/// that is at most 1.
double default_unlabeled_weight(double labeled, double rows, std::size_t classes);

/// Runs EM with weights from 0 to 1, and returns the one under which held-out labels are predicted
/// best. It tells the summary why. Every process that shares the rows gets the same weight.
double choose_unlabeled_weight(const GaussianEmOptions& options, const MixtureRows& all,
                               const Context& context, Summary& summary);

}  // namespace semisup
