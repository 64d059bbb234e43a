#pragma once

#include <cstddef>
#include <span>

namespace semisup {

/// The E-step of a mixture whose log posteriors are linear in x − center. Matrices are
/// dimensions × components, by columns.
struct PosteriorTask {
  std::size_t dimensions;
  std::size_t components;
  /// Class k owns the components from k · per_class on.
  std::size_t per_class;
  const double* center;
  const double* weights;
  const double* bias;
  double unlabeled_weight;
  /// Give each row to its best component alone.
  bool hard;
};

/// In one pass over the rows, adds their weighted posteriors r to `counts` and r · (x − center) to
/// `sums`, and returns the weighted sum of their log Σ exp(scores). A row's label, unless it is
/// negative, confines it to its class's components and gives it weight 1. `factors`
/// multiply the rows' weights, or are null.
double add_posterior_sums(const PosteriorTask& task, const double* rows,
                          std::span<const int> labels, const double* factors, double* counts,
                          double* sums);

}  // namespace semisup
