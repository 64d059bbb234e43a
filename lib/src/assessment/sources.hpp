#pragma once

#include "assessment/support.hpp"

namespace semisup {

/// How good each source of the problem's votes is. Only true labels give its accuracy, and only if
/// they can speak for the other rows.
std::vector<SourceAssessment> assess_sources(const Problem& problem, const Fit& fit,
                                             const Support& support);

}  // namespace semisup
