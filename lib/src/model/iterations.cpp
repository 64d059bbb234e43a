#include "model/iterations.hpp"

#include "core/remark.hpp"
#include "core/text.hpp"

namespace semisup {

void record_stop(Summary& summary, bool converged, std::size_t iterations) {
  summary.converged = converged;
  summary.iterations = iterations;
  summary.stop_reason = converged ? "reached the tolerance" : "reached max-iterations";
  if (!converged) {
    summary.warnings.emplace_back(Topic::iteration_limit,
                                  "not converged after " + count_of(iterations, "iteration") +
                                      "; raise " + option("max_iterations"));
  }
}

void record_stop(Summary& summary, Descent descent) {
  const std::size_t iterations = descent.trace.size() - 1;
  if (descent.stalled) {
    summary.converged = false;
    summary.iterations = iterations;
    summary.stop_reason = "the line search found no lower value";
    summary.warnings.emplace_back(
        Topic::inexact, "the line search found no lower value after " +
                            count_of(iterations, "iteration") +
                            ", short of the tolerance; rounding may hide any further gain");
  } else {
    record_stop(summary, descent.converged, iterations);
  }
  summary.objective = std::move(descent.trace);
}

}  // namespace semisup
