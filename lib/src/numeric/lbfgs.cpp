#include "numeric/lbfgs.hpp"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"

namespace semisup {
namespace {

/// liblbfgs is C: an exception waits here until the library has returned.
struct LbfgsCall {
  const Objective& objective;
  const Context& context;
  arma::SizeMat shape;
  std::size_t max_iterations;
  Descent descent{};
  std::exception_ptr error{};
};

double evaluate_objective(void* data, const double* x, double* g, int size, double /*step*/) {
  auto& call = *static_cast<LbfgsCall*>(data);
  std::fill_n(g, size, 0.0);
  if (call.error) return 0;
  try {
    const arma::mat point(const_cast<double*>(x), call.shape.n_rows, call.shape.n_cols, false,
                          true);
    arma::mat gradient(g, call.shape.n_rows, call.shape.n_cols, false, true);
    const double value = call.objective(point, gradient);
    std::vector<double>& trace = call.descent.trace;
    if (trace.empty()) trace.push_back(value);
    report_progress(call.context, {"optimizing", trace.size() - 1, call.max_iterations});
    return value;
  } catch (...) {
    call.error = std::current_exception();
    return 0;
  }
}

int finish_iteration(void* data, const double*, const double*, double value, double, double, double,
                     int, int, int) {
  auto& call = *static_cast<LbfgsCall*>(data);
  call.descent.trace.push_back(value);
  return call.error ? 1 : 0;
}

}  // namespace

Descent minimize(const Objective& objective, arma::mat& point, StoppingRule rule,
                 const Context& context) {
  // It keeps 10 pairs of past steps, and a few more copies of the point.
  require_memory(8.0 * 28 * point.n_elem, fmt::format("optimizing {} weights", point.n_elem),
                 "reduce the features first, with " + option("represent", "pca"));
  if (point.n_elem > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    fail("{} weights are more than the optimizer takes, 2³¹", point.n_elem);
  }
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = 10;
  parameters.epsilon = rule.tolerance;
  parameters.max_iterations = static_cast<int>(
      std::clamp<std::size_t>(rule.max_iterations, 1, std::numeric_limits<int>::max()));

  LbfgsCall call{objective, context, arma::size(point), rule.max_iterations};
  const int status = lbfgs(static_cast<int>(point.n_elem), point.memptr(), nullptr,
                           evaluate_objective, finish_iteration, &call, &parameters);
  if (call.error) std::rethrow_exception(call.error);
  if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
  if (!std::isfinite(call.descent.trace.at(0))) {
    fail<NumericalError>("the objective is not finite at the start; the values are too large");
  }
  // Every other error is the line search's, after which the last point is restored.
  call.descent.converged = status >= 0;
  call.descent.stalled = status < 0 && status != LBFGSERR_MAXIMUMITERATION;
  return std::move(call.descent);
}

}  // namespace semisup
