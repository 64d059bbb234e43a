#pragma once

#include <cstddef>
#include <span>
#include <variant>

namespace semisup {

/// The E-step of a mixture whose log posteriors are linear in x − center. Matrices are
/// dimensions × components, by columns.
struct PosteriorTask {
  std::size_t dimensions;
  std::size_t components;
  const double* center;
  const double* weights;
  const double* bias;
  /// Class k owns the components from k · per_class on.
  std::size_t per_class = 1;
  double unlabeled_weight = 1;
  /// Give each row to its best component alone.
  bool hard = false;
  /// Work in single precision, which is twice as fast. One call should then cover no more than
  /// about a thousand rows.
  bool single_precision = false;
};

/// The first of some rows that lie side by side.
using RowValues = std::variant<const double*, const float*>;

/// In one pass over the rows, adds their weighted posteriors r to `counts` and r · (x − center) to
/// `sums`, and returns the weighted sum of their log Σ exp(scores). A row's label, unless it is
/// negative, confines it to its class's components and gives it weight 1. `factors`
/// multiply the rows' weights, or are null.
double add_posterior_sums(const PosteriorTask& task, RowValues rows, std::span<const int> labels,
                          const double* factors, double* counts, double* sums);

/// The posteriors themselves, components × count, in double precision.
void write_posteriors(const PosteriorTask& task, RowValues rows, std::size_t count,
                      double* posteriors);

/// Adds Σ (x − center)(x − center)ᵀ. Past this width it no longer fits the cache, and BLAS is
/// faster.
inline constexpr std::size_t widest_narrow_scatter = 96;
void add_narrow_scatter(RowValues rows, std::size_t count, std::span<const double> center,
                        double* scatter);

}  // namespace semisup
