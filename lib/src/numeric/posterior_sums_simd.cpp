#include "numeric/posterior_sums_simd.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/posterior_sums_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> tag;
using Vector = hn::Vec<hn::ScalableTag<double>>;
constexpr std::size_t lanes = hn::MaxLanes(tag);
/// So few rows stay in the first-level cache from their scores to their sums.
constexpr std::size_t tile_rows = 32;

/// For Count = lanes, lane i of the result is the sum of all lanes of vectors[i].
template <std::size_t Count, class Lanes>
HWY_INLINE Lanes sums_of_lanes(const Lanes* vectors) {
  if constexpr (Count == 1) {
    return vectors[0];
  } else {
    const Lanes low = sums_of_lanes<Count / 2>(vectors);
    const Lanes high = sums_of_lanes<Count / 2>(vectors + Count / 2);
    return Add(ConcatEven(tag, high, low), ConcatOdd(tag, high, low));
  }
}

class PosteriorPass {
 public:
  explicit PosteriorPass(const PosteriorTask& task)
      : task_(task),
        stride_(hwy::RoundUpTo(task.dimensions, lanes)),
        components_(task.components),
        memory_(hwy::AllocateAligned<double>(size())),
        tile_(memory_.get()),
        weights_(tile_ + tile_rows * stride_),
        sums_(weights_ + components_ * stride_),
        scores_(sums_ + components_ * stride_),
        counts_(scores_ + components_ * tile_rows),
        row_weights_(counts_ + components_ * lanes),
        log_sums_(row_weights_ + tile_rows) {
    std::fill_n(memory_.get(), size(), 0.0);
    // Scores are taken relative to component 0, which saves computing its own.
    for (std::size_t c = 1; c < components_; ++c) {
      for (std::size_t j = 0; j < task.dimensions; ++j) {
        weights_[c * stride_ + j] = task.weights[c * task.dimensions + j] - task.weights[j];
      }
    }
  }

  void add_tile(const double* rows, std::span<const int> labels, const double* factors) {
    center(rows, labels.size());
    ahead_ = rows + tile_rows * task_.dimensions;
    std::fill_n(scores_, tile_rows, task_.bias[0]);
    score<3>(1);
    confine(labels);
    for (std::size_t i = 0; factors && i < labels.size(); ++i) row_weights_[i] *= factors[i];
    for (std::size_t row = 0; row < tile_rows; row += lanes) normalize(row);
    accumulate<5>(0);
  }

  double finish(double* counts, double* sums) const {
    double log_sum = hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, log_sums_)));
    for (std::size_t c = 0; c < components_; ++c) {
      counts[c] += hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, counts_ + c * lanes)));
      for (std::size_t j = 0; j < task_.dimensions; ++j) {
        sums[c * task_.dimensions + j] += sums_[c * stride_ + j];
        log_sum += task_.weights[j] * sums_[c * stride_ + j];
      }
    }
    return log_sum;
  }

 private:
  std::size_t size() const {
    return (tile_rows + 2 * components_) * stride_ + (components_ + 1) * (tile_rows + lanes);
  }

  void center(const double* rows, std::size_t count) {
    const std::size_t d = task_.dimensions;
    const double* origin = task_.center;
    for (std::size_t i = 0; i < count; ++i) {
      const double* from = rows + i * d;
      double* to = tile_ + i * stride_;
      std::size_t j = 0;
      for (; j + lanes <= d; j += lanes) {
        hn::Store(hn::Sub(hn::LoadU(tag, from + j), hn::LoadU(tag, origin + j)), tag, to + j);
      }
      for (; j < d; ++j) to[j] = from[j] - origin[j];
    }
  }

  /// The scores of the components from `first` on, `Count` at a time.
  template <std::size_t Count>
  void score(std::size_t first) {
    for (; first + Count <= components_; first += Count) {
      const double* weights = weights_ + first * stride_;
      for (std::size_t row = 0; row < tile_rows; row += lanes) {
        Vector products[Count][lanes];
        for (auto& of_component : products) {
          for (Vector& product : of_component) product = hn::Zero(tag);
        }
        for (std::size_t j = 0; j < stride_; j += lanes) {
          for (std::size_t i = 0; i < lanes; ++i) {
            const Vector x = hn::Load(tag, tile_ + (row + i) * stride_ + j);
            for (std::size_t c = 0; c < Count; ++c) {
              products[c][i] =
                  hn::MulAdd(x, hn::Load(tag, weights + c * stride_ + j), products[c][i]);
            }
          }
        }
#pragma GCC unroll 4  // or the products would live in memory, not in registers
        for (std::size_t c = 0; c < Count; ++c) {
          hn::Store(hn::Add(sums_of_lanes<lanes>(products[c]), hn::Set(tag, task_.bias[first + c])),
                    tag, scores_ + (first + c) * tile_rows + row);
        }
      }
    }
    if constexpr (Count > 1) score<Count - 1>(first);
  }

  void confine(std::span<const int> labels) {
    std::fill_n(row_weights_, tile_rows, 0.0);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      row_weights_[i] = labels[i] < 0 ? task_.unlabeled_weight : 1;
      if (labels[i] < 0) continue;
      for (std::size_t c = 0; c < components_; ++c) {
        if (c / task_.per_class != static_cast<std::size_t>(labels[i])) {
          scores_[c * tile_rows + i] = -std::numeric_limits<double>::infinity();
        }
      }
    }
  }

  /// Turns the scores of one vector of rows into weighted posteriors.
  void normalize(std::size_t row) {
    double* const first = scores_ + row;
    double* const end = first + components_ * tile_rows;
    Vector best = hn::Load(tag, first);
    for (double* at = first; at != end; at += tile_rows) best = hn::Max(best, hn::Load(tag, at));

    // Posteriors below exp(−300) become 0, which keeps slow subnormal numbers out of the sums.
    const Vector lowest = hn::Set(tag, task_.hard ? 0.0 : -300.0);
    Vector total = hn::Zero(tag);
    for (double* at = first; at != end; at += tile_rows) {
      const Vector gap = hn::Sub(hn::Load(tag, at), best);
      const Vector odds =
          hn::IfThenZeroElse(hn::Lt(gap, lowest), hn::Exp(tag, hn::Max(gap, lowest)));
      hn::Store(odds, tag, at);
      total = hn::Add(total, odds);
    }

    const Vector weight = hn::Load(tag, row_weights_ + row);
    const Vector log_sum = task_.hard ? best : hn::Add(best, hn::Log(tag, total));
    hn::Store(hn::MulAdd(weight, log_sum, hn::Load(tag, log_sums_)), tag, log_sums_);
    const Vector factor = hn::Div(weight, total);
    double* count = counts_;
    for (double* at = first; at != end; at += tile_rows, count += lanes) {
      const Vector posterior = hn::Mul(hn::Load(tag, at), factor);
      hn::Store(posterior, tag, at);
      hn::Store(hn::Add(hn::Load(tag, count), posterior), tag, count);
    }
  }

  /// The sums of the components from `first` on, `Count` at a time.
  template <std::size_t Count>
  void accumulate(std::size_t first) {
    for (; first + Count <= components_; first += Count) {
      std::size_t j = 0;
      for (; j + 2 * lanes <= stride_; j += 2 * lanes) accumulate_columns<Count, 2>(first, j);
      if (j < stride_) accumulate_columns<Count, 1>(first, j);
    }
    if constexpr (Count > 1) accumulate<Count - 1>(first);
  }

  template <std::size_t Count, std::size_t Width>
  HWY_INLINE void accumulate_columns(std::size_t first, std::size_t j) {
    double* const sums = sums_ + first * stride_ + j;
    const double* const posteriors = scores_ + first * tile_rows;
    Vector partial[Count][Width];
    for (std::size_t c = 0; c < Count; ++c) {
      for (std::size_t v = 0; v < Width; ++v) {
        partial[c][v] = hn::Load(tag, sums + c * stride_ + v * lanes);
      }
    }
    const double* ahead = ahead_;
    for (std::size_t i = 0; i < tile_rows; ++i, ahead += 8) {
      __builtin_prefetch(ahead, 0, 2);  // the next tile arrives while this one is summed
      for (std::size_t c = 0; c < Count; ++c) {
        const Vector posterior = hn::Set(tag, posteriors[c * tile_rows + i]);
        for (std::size_t v = 0; v < Width; ++v) {
          const Vector x = hn::Load(tag, tile_ + i * stride_ + j + v * lanes);
          partial[c][v] = hn::MulAdd(posterior, x, partial[c][v]);
        }
      }
    }
    ahead_ = ahead;
    for (std::size_t c = 0; c < Count; ++c) {
      for (std::size_t v = 0; v < Width; ++v) {
        hn::Store(partial[c][v], tag, sums + c * stride_ + v * lanes);
      }
    }
  }

  PosteriorTask task_;
  std::size_t stride_;
  std::size_t components_;
  hwy::AlignedFreeUniquePtr<double[]> memory_;
  double *tile_, *weights_, *sums_, *scores_, *counts_, *row_weights_, *log_sums_;
  const double* ahead_ = nullptr;
};

double add_all_rows(const PosteriorTask& task, const double* rows, std::span<const int> labels,
                    const double* factors, double* counts, double* sums) {
  PosteriorPass pass(task);
  for (std::size_t row = 0; row < labels.size(); row += tile_rows) {
    pass.add_tile(rows + row * task.dimensions,
                  labels.subspan(row, std::min(tile_rows, labels.size() - row)),
                  factors ? factors + row : nullptr);
  }
  return pass.finish(counts, sums);
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(add_all_rows);

double add_posterior_sums(const PosteriorTask& task, const double* rows,
                          std::span<const int> labels, const double* factors, double* counts,
                          double* sums) {
  return HWY_DYNAMIC_DISPATCH(add_all_rows)(task, rows, labels, factors, counts, sums);
}

}  // namespace semisup
#endif
