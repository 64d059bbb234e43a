#include "numeric/posterior_sums_simd.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/posterior_sums_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// to = from − origin, for one row. The difference is taken in double precision.
template <class From, class To>
HWY_INLINE void center_row(const From* from, const double* origin, std::size_t count, To* to) {
  constexpr hn::ScalableTag<double> doubles;
  constexpr hn::Rebind<float, hn::ScalableTag<double>> floats;
  constexpr std::size_t step = hn::MaxLanes(doubles);
  if (count < step) {
    for (std::size_t j = 0; j < count; ++j) to[j] = static_cast<To>(from[j] - origin[j]);
    return;
  }
  const auto one_vector = [&](std::size_t j) HWY_ATTR {
    auto x = hn::LoadU(doubles, origin + j);
    if constexpr (std::is_same_v<From, float>) {
      x = hn::Sub(hn::PromoteTo(doubles, hn::LoadU(floats, from + j)), x);
    } else {
      x = hn::Sub(hn::LoadU(doubles, from + j), x);
    }
    if constexpr (std::is_same_v<To, float>) {
      hn::StoreU(hn::DemoteTo(floats, x), floats, to + j);
    } else {
      hn::StoreU(x, doubles, to + j);
    }
  };
  for (std::size_t j = 0; j + step < count; j += step) one_vector(j);
  one_vector(count - step);  // it may overlap the one before
}

/// 1 / n!
constexpr std::array<double, 13> taylor_terms = [] {
  std::array<double, 13> terms{1};
  for (std::size_t n = 1; n < terms.size(); ++n) terms[n] = terms[n - 1] / static_cast<double>(n);
  return terms;
}();

/// exp(x) = 2ᵏ exp(r), with exp(r) by Taylor's series. It takes half the work of hn::Exp, by
/// requiring that the result be a normal number.
template <class Tag>
HWY_INLINE hn::Vec<Tag> normal_exp(Tag tag, hn::Vec<Tag> x) {
  using Real = hn::TFromD<Tag>;
  constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int degree = std::is_same_v<Real, float> ? 6 : 12;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const auto rounder = hn::Set(tag, static_cast<Real>(3ULL << (fraction_bits - 1)));
  const auto shifted = hn::MulAdd(x, hn::Set(tag, std::numbers::log2e_v<Real>), rounder);
  const auto k = hn::Sub(shifted, rounder);
  // log 2 in two parts, the first so short that k times it is exact.
  auto r = hn::NegMulAdd(k, hn::Set(tag, static_cast<Real>(0.693145751953125)), x);
  r = hn::NegMulAdd(k, hn::Set(tag, static_cast<Real>(1.42860682030941723212e-6)), r);

  auto series = hn::Set(tag, static_cast<Real>(taylor_terms[degree]));
#pragma GCC unroll 12
  for (int n = degree; n > 0; --n) {
    series = hn::MulAdd(series, r, hn::Set(tag, static_cast<Real>(taylor_terms[n - 1])));
  }
  constexpr hn::RebindToUnsigned<Tag> bits;
  const auto exponent = hn::ShiftLeft<fraction_bits>(hn::BitCast(bits, shifted));
  return hn::BitCast(tag, hn::Add(hn::BitCast(bits, series), exponent));
}

/// Takes a tile of rows at a time, so few that they stay in the first-level cache from their scores
/// to their sums.
template <class Real>
class PosteriorPass {
 public:
  static constexpr std::size_t tile_rows = 256 / sizeof(Real);

  explicit PosteriorPass(const PosteriorTask& task)
      : task_(task),
        stride_(hwy::RoundUpTo(task.dimensions, lanes)),
        components_(task.components),
        memory_(hwy::AllocateAligned<Real>(size())),
        rows_(memory_.get()),
        columns_(rows_ + tile_rows * stride_),
        weights_(columns_ + tile_rows * stride_),
        sums_(weights_ + components_ * stride_),
        scores_(sums_ + components_ * stride_),
        counts_(scores_ + components_ * tile_rows) {
    std::fill_n(memory_.get(), size(), Real{0});
    for (std::size_t c = 0; task.weights && c < components_; ++c) {
      std::copy_n(task.weights + c * task.dimensions, task.dimensions, weights_ + c * stride_);
    }
  }

  void add_tile(RowValues rows, std::size_t first, std::span<const int> labels,
                const double* factors) {
    score(rows, first, labels.size());
    confine(labels);
    for (std::size_t i = 0; factors && i < labels.size(); ++i) row_weights_[i] *= factors[i];
    // Smaller posteriors become 0, which keeps slow subnormal numbers out of the sums.
    normalize(task_.hard ? 0 : std::is_same_v<Real, float> ? -40 : -300);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = 0; i < tile_rows; ++i) {
      sum += row_weights_[i] * (double{best_[i]} + double{log_totals_[i]});
    }
    log_sum_ += sum;
    multiply({scores_, tile_rows}, {rows_, stride_}, tile_rows, {sums_, stride_});
  }

  void write_tile(RowValues rows, std::size_t first, std::size_t count, double* posteriors) {
    score(rows, first, count);
    std::fill_n(row_weights_, tile_rows, 1.0);
    normalize(-700);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t c = 0; c < components_; ++c) *posteriors++ = scores_[c * tile_rows + i];
    }
  }

  /// For a task with one component for each dimension. It fills in one triangle, and a little more.
  void add_scatter_tile(RowValues rows, std::size_t first, std::size_t count) {
    load(rows, first, count);
    multiply<true>({columns_, tile_rows}, {rows_, stride_}, count, {sums_, stride_});
  }

  void finish_scatter(double* scatter) const {
    const std::size_t d = task_.dimensions;
    for (std::size_t i = 0; i < d; ++i) {
      for (std::size_t j = 0; j < d; ++j)
        scatter[i * d + j] += sums_[std::min(i, j) * stride_ + std::max(i, j)];
    }
  }

  double finish(double* counts, double* sums) const {
    // Rounding the weights and the bias moved all rows' scores alike, which their sums can undo.
    double undone = 0;
    for (std::size_t c = 0; c < components_; ++c) {
      const double count = hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, counts_ + c * lanes)));
      counts[c] += count;
      undone += (task_.bias[c] - static_cast<Real>(task_.bias[c])) * count;
      const std::size_t own = c * stride_;
      const std::size_t given = c * task_.dimensions;
#pragma omp simd reduction(+ : undone)
      for (std::size_t j = 0; j < task_.dimensions; ++j) {
        sums[given + j] += sums_[own + j];
        undone += (task_.weights[given + j] - weights_[own + j]) * sums_[own + j];
      }
    }
    return log_sum_ + undone;
  }

 private:
  static constexpr hn::ScalableTag<Real> tag{};
  using Vector = hn::Vec<hn::ScalableTag<Real>>;
  static constexpr std::size_t lanes = hn::MaxLanes(tag);
  /// Five rows of so many vectors of sums fill the registers.
  static constexpr std::size_t widest = sizeof(Vector) == 64 ? 4 : 2;

  /// Stored row by row.
  struct Matrix {
    Real* values;
    std::size_t stride;

    Real* at(std::size_t row, std::size_t column) const { return values + row * stride + column; }
  };

  std::size_t size() const {
    return 2 * (tile_rows + components_) * stride_ + components_ * (tile_rows + lanes);
  }

  void load(RowValues rows, std::size_t first, std::size_t count) {
    if (const auto* floats = std::get_if<const float*>(&rows)) {
      center(*floats + first * task_.dimensions, count);
    } else {
      center(std::get<const double*>(rows) + first * task_.dimensions, count);
    }
    for (std::size_t i = 0; i < tile_rows; i += lanes) {
      for (std::size_t j = 0; j < stride_; j += lanes) transpose(i, j);
    }
  }

  void score(RowValues rows, std::size_t first, std::size_t count) {
    load(rows, first, count);
    for (std::size_t c = 0; c < components_; ++c) {
      std::fill_n(scores_ + c * tile_rows, tile_rows, static_cast<Real>(task_.bias[c]));
    }
    multiply({weights_, stride_}, {columns_, tile_rows}, task_.dimensions, {scores_, tile_rows});
  }

  template <class Value>
  void center(const Value* rows, std::size_t count) {
    const std::size_t d = task_.dimensions;
    const double* const origin = task_.center;
    Real* const to = rows_;
    const std::size_t stride = stride_;
    for (std::size_t i = 0; i < count; ++i) center_row(rows + i * d, origin, d, to + i * stride);
    ahead_ = reinterpret_cast<const char*>(rows + count * d);
    ahead_end_ = ahead_ + count * d * sizeof(Value);
    // Spread over both products, since a burst of requests would stall them. A line is 64 bytes.
    ahead_step_ = std::min<std::size_t>(64, 3 * widest * lanes * sizeof(Value) / components_ + 1);
  }

  /// Dealing a square's values into even and odd ones, log₂(lanes) times, transposes it.
  HWY_INLINE void transpose(std::size_t row, std::size_t column) {
    Vector square[lanes];
    for (std::size_t i = 0; i < lanes; ++i) {
      square[i] = hn::Load(tag, rows_ + (row + i) * stride_ + column);
    }
    if constexpr (lanes > 1) {
#pragma GCC unroll 4
      for (std::size_t dealt = 1; dealt < lanes; dealt *= 2) {
        Vector next[lanes];
        for (std::size_t i = 0; i < lanes / 2; ++i) {
          next[i] = ConcatEven(tag, square[2 * i + 1], square[2 * i]);
          next[i + lanes / 2] = ConcatOdd(tag, square[2 * i + 1], square[2 * i]);
        }
        for (std::size_t i = 0; i < lanes; ++i) square[i] = next[i];
      }
    }
    Real* const to = columns_ + column * tile_rows + row;
    for (std::size_t j = 0; j < lanes; ++j) hn::Store(square[j], tag, to + j * tile_rows);
  }

  void confine(std::span<const int> labels) {
    std::fill_n(row_weights_, tile_rows, 0.0);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      row_weights_[i] = labels[i] < 0 ? task_.unlabeled_weight : 1;
      if (labels[i] < 0) continue;
      for (std::size_t c = 0; c < components_; ++c) {
        if (c / task_.per_class != static_cast<std::size_t>(labels[i])) {
          scores_[c * tile_rows + i] = -std::numeric_limits<Real>::infinity();
        }
      }
    }
  }

  /// Turns the scores into weighted posteriors. One that trails by more than −least becomes 0.
  void normalize(Real least) {
    Real weights[tile_rows];
    std::copy_n(row_weights_, tile_rows, weights);
    const Vector lowest = hn::Set(tag, least);
    for (std::size_t row = 0; row < tile_rows; row += lanes) {
      Real* const first = scores_ + row;
      Real* const end = first + components_ * tile_rows;
      Vector best = hn::Load(tag, first);
      for (Real* at = first; at != end; at += tile_rows) best = hn::Max(best, hn::Load(tag, at));

      Vector total = hn::Zero(tag);
      for (Real* at = first; at != end; at += tile_rows) {
        const Vector gap = hn::Sub(hn::Load(tag, at), best);
        const Vector odds =
            hn::IfThenZeroElse(hn::Lt(gap, lowest), normal_exp(tag, hn::Max(gap, lowest)));
        hn::Store(odds, tag, at);
        total = hn::Add(total, odds);
      }
      hn::StoreU(best, tag, best_ + row);
      hn::StoreU(task_.hard ? hn::Zero(tag) : hn::Log(tag, total), tag, log_totals_ + row);

      const Vector factor = hn::Div(hn::LoadU(tag, weights + row), total);
      Real* count = counts_;
      for (Real* at = first; at != end; at += tile_rows, count += lanes) {
        const Vector posterior = hn::Mul(hn::Load(tag, at), factor);
        hn::Store(posterior, tag, at);
        hn::Store(hn::Add(hn::Load(tag, count), posterior), tag, count);
      }
    }
  }

  /// out += a b, where a is components × depth: from row `first` on, `Height` rows at a time. A
  /// `Triangle` leaves out what is left of the diagonal.
  template <bool Triangle = false, std::size_t Height = 5>
  void multiply(Matrix a, Matrix b, std::size_t depth, Matrix out, std::size_t first = 0) {
    for (; first + Height <= components_; first += Height) {
      multiply_rows<Height>({a.at(first, 0), a.stride}, b, depth, {out.at(first, 0), out.stride},
                            Triangle ? first / lanes * lanes : 0);
    }
    if constexpr (Height > 1) multiply<Triangle, Height - 1>(a, b, depth, out, first);
  }

  template <std::size_t Height, std::size_t Width = widest>
  void multiply_rows(Matrix a, Matrix b, std::size_t depth, Matrix out, std::size_t column) {
    for (; column + Width * lanes <= out.stride; column += Width * lanes) {
      // Unless the loops over the height are unrolled, the sums live in memory, not in registers.
      Vector sums[Height][Width];
#pragma GCC unroll 5
      for (std::size_t i = 0; i < Height; ++i) {
        for (std::size_t v = 0; v < Width; ++v) sums[i][v] = hn::Zero(tag);
      }
      // The next tile arrives while this one is worked on.
      const char* const ahead = ahead_;
      const std::size_t step = ahead < ahead_end_ ? ahead_step_ : 0;
      ahead_ += step * depth;
      for (std::size_t k = 0; k < depth; ++k) {
        __builtin_prefetch(ahead + k * step, 0, 2);
#pragma GCC unroll 5
        for (std::size_t i = 0; i < Height; ++i) {
          const Vector factor = hn::Set(tag, *a.at(i, k));
          for (std::size_t v = 0; v < Width; ++v) {
            sums[i][v] = hn::MulAdd(factor, hn::Load(tag, b.at(k, column + v * lanes)), sums[i][v]);
          }
        }
      }
#pragma GCC unroll 5
      for (std::size_t i = 0; i < Height; ++i) {
        for (std::size_t v = 0; v < Width; ++v) {
          Real* const at = out.at(i, column + v * lanes);
          hn::Store(hn::Add(hn::Load(tag, at), sums[i][v]), tag, at);
        }
      }
    }
    if constexpr (Width > 1) multiply_rows<Height, Width - 1>(a, b, depth, out, column);
  }

  PosteriorTask task_;
  std::size_t stride_;
  std::size_t components_;
  hwy::AlignedFreeUniquePtr<Real[]> memory_;
  /// The centered tile, by rows and by columns; then what each component has.
  Real *rows_, *columns_, *weights_, *sums_, *scores_, *counts_;
  double row_weights_[tile_rows]{};
  Real best_[tile_rows]{};
  Real log_totals_[tile_rows]{};
  double log_sum_ = 0;
  const char* ahead_ = nullptr;
  const char* ahead_end_ = nullptr;
  std::size_t ahead_step_ = 0;
};

template <class Real>
double add_tiles(const PosteriorTask& task, RowValues rows, std::span<const int> labels,
                 const double* factors, double* counts, double* sums) {
  PosteriorPass<Real> pass(task);
  constexpr std::size_t tile_rows = PosteriorPass<Real>::tile_rows;
  for (std::size_t row = 0; row < labels.size(); row += tile_rows) {
    pass.add_tile(rows, row, labels.subspan(row, std::min(tile_rows, labels.size() - row)),
                  factors ? factors + row : nullptr);
  }
  return pass.finish(counts, sums);
}

double add_all_rows(const PosteriorTask& task, RowValues rows, std::span<const int> labels,
                    const double* factors, double* counts, double* sums) {
  return task.single_precision ? add_tiles<float>(task, rows, labels, factors, counts, sums)
                               : add_tiles<double>(task, rows, labels, factors, counts, sums);
}

void write_all_rows(const PosteriorTask& task, RowValues rows, std::size_t count,
                    double* posteriors) {
  PosteriorPass<double> pass(task);
  constexpr std::size_t tile_rows = PosteriorPass<double>::tile_rows;
  for (std::size_t row = 0; row < count; row += tile_rows) {
    pass.write_tile(rows, row, std::min(tile_rows, count - row),
                    posteriors + row * task.components);
  }
}

void scatter_all_rows(RowValues rows, std::size_t count, std::span<const double> center,
                      double* scatter) {
  PosteriorPass<double> pass({center.size(), center.size(), center.data(), nullptr, nullptr});
  constexpr std::size_t tile_rows = PosteriorPass<double>::tile_rows;
  for (std::size_t row = 0; row < count; row += tile_rows) {
    pass.add_scatter_tile(rows, row, std::min(tile_rows, count - row));
  }
  pass.finish_scatter(scatter);
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(add_all_rows);
HWY_EXPORT(write_all_rows);
HWY_EXPORT(scatter_all_rows);

double add_posterior_sums(const PosteriorTask& task, RowValues rows, std::span<const int> labels,
                          const double* factors, double* counts, double* sums) {
  return HWY_DYNAMIC_DISPATCH(add_all_rows)(task, rows, labels, factors, counts, sums);
}

void write_posteriors(const PosteriorTask& task, RowValues rows, std::size_t count,
                      double* posteriors) {
  HWY_DYNAMIC_DISPATCH(write_all_rows)(task, rows, count, posteriors);
}

void add_narrow_scatter(RowValues rows, std::size_t count, std::span<const double> center,
                        double* scatter) {
  HWY_DYNAMIC_DISPATCH(scatter_all_rows)(rows, count, center, scatter);
}

}  // namespace semisup
#endif
