#pragma once

#include "core/progress.hpp"
#include "numeric/lbfgs.hpp"

namespace semisup {

/// EM (Dempster, Laird and Rubin 1977), for any model whose `steps` have
///
///     Iterate expectation(Estimate)         the rows' expected classes, and the objective
///     Estimate maximization(Iterate)        the parameters that suit those classes best
///     double movement(Iterate, Iterate)     what the rule's tolerance is held against
///
/// To start from responsibilities, pass their M-step as `start`. Returns the last iterate, and the
/// objective at each.
template <class Steps, class Estimate>
auto expectation_maximization(Steps&& steps, Estimate start, StoppingRule rule,
                              const Context& context) {
  report_progress(context, {"EM", 0, rule.max_iterations});
  auto iterate = steps.expectation(std::move(start));
  Descent course{.converged = false, .trace = {iterate.objective}};
  while (!course.converged && course.trace.size() <= rule.max_iterations) {
    report_progress(context, {"EM", course.trace.size(), rule.max_iterations});
    auto next = steps.expectation(steps.maximization(iterate));
    course.converged = steps.movement(iterate, next) < rule.tolerance;
    course.trace.push_back(next.objective);
    iterate = std::move(next);
  }
  return std::pair(std::move(iterate), std::move(course));
}

}  // namespace semisup
