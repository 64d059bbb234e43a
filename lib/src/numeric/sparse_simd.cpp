#include "numeric/sparse_simd.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/sparse_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `width` numbers of one node, in as few registers as hold them exactly.
template <std::size_t width>
struct Strip {
  static constexpr hn::CappedTag<double, std::bit_floor(width)> tag{};
  static constexpr std::size_t lanes = hn::MaxLanes(tag);
  using Rest = Strip<width - lanes>;

  hn::Vec<decltype(tag)> first;
  Rest rest;

  static HWY_INLINE Strip all(double value) { return {hn::Set(tag, value), Rest::all(value)}; }
  static HWY_INLINE Strip load(const double* from) {
    return {hn::LoadU(tag, from), Rest::load(from + lanes)};
  }
  HWY_INLINE void store(double* to) const {
    hn::StoreU(first, tag, to);
    rest.store(to + lanes);
  }
  /// This + a · b.
  HWY_INLINE Strip plus(const Strip& a, const Strip& b) const {
    return {hn::MulAdd(a.first, b.first, first), rest.plus(a.rest, b.rest)};
  }
  HWY_INLINE Strip plus(double factor, const Strip& b) const { return plus(all(factor), b); }
  HWY_INLINE Strip times(double factor) const { return all(0).plus(factor, *this); }
};

template <>
struct Strip<0> {
  static HWY_INLINE Strip all(double /*value*/) { return {}; }
  static HWY_INLINE Strip load(const double* /*from*/) { return {}; }
  HWY_INLINE void store(double* /*to*/) const {}
  HWY_INLINE Strip plus(const Strip& /*a*/, const Strip& /*b*/) const { return {}; }
};

template <std::size_t width>
HWY_INLINE Strip<width> row_product(const CompressedRows& matrix, std::size_t row, const double* x,
                                    std::size_t height) {
  auto sum = Strip<width>::all(0);
  // Rows are too short for the processor to run ahead by itself.
  const std::size_t ahead = matrix.starts[row + 1] + 64 <= matrix.columns.size() ? 64 : 0;
  for (std::size_t at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
    for (std::size_t k = 0; k < width; k += 8) {
      hwy::Prefetch(x + matrix.columns[at + ahead] * height + k);
    }
    sum = sum.plus(matrix.values[at], Strip<width>::load(x + matrix.columns[at] * height));
  }
  return sum;
}

template <std::size_t width>
HWY_INLINE void blend_strip(const CompressedRows& matrix, Blend blend, std::size_t height,
                            const double* x, double* y, std::size_t row) {
  auto sum = row_product<width>(matrix, row, x, height).times(blend.product);
  if (blend.input != 0) sum = sum.plus(blend.input, Strip<width>::load(x + row * height));
  if (blend.output != 0) sum = sum.plus(blend.output, Strip<width>::load(y));
  sum.store(y);
}

/// Where one strip holds all of a node's numbers, each row of the matrix is read once.
template <std::size_t width>
void blend_strips(const CompressedRows& matrix, Blend blend, std::size_t height, const double* x,
                  double* y, std::size_t begin, std::size_t end) {
  for (std::size_t row = begin; row < end; ++row, y += height) {
    blend_strip<width>(matrix, blend, height, x, y, row);
  }
}

void blend_rows(const CompressedRows& matrix, Blend blend, std::size_t height, const double* x,
                double* y, std::size_t begin, std::size_t end) {
  if (height <= 16 && height > 0 && height % 2 == 0) {
    constexpr decltype(&blend_strips<2>) kernels[] = {
        blend_strips<2>,  blend_strips<4>,  blend_strips<6>,  blend_strips<8>,
        blend_strips<10>, blend_strips<12>, blend_strips<14>, blend_strips<16>};
    kernels[height / 2 - 1](matrix, blend, height, x, y, begin, end);
    return;
  }
  for (std::size_t row = begin; row < end; ++row, y += height) {
    std::size_t k = 0;
    for (; k + 16 <= height; k += 16) blend_strip<16>(matrix, blend, height, x + k, y + k, row);
    for (; k + 4 <= height; k += 4) blend_strip<4>(matrix, blend, height, x + k, y + k, row);
    for (; k + 2 <= height; k += 2) blend_strip<2>(matrix, blend, height, x + k, y + k, row);
    for (; k < height; ++k) blend_strip<1>(matrix, blend, height, x + k, y + k, row);
  }
}

template <std::size_t height>
void map_strips(const CompressedRows& matrix, const GradientState state, double* sums,
                std::size_t begin, std::size_t end) {
  auto curvature = Strip<height>::all(0);
  auto length = Strip<height>::all(0);
  for (std::size_t i = begin; i < end; ++i) {
    const auto direction = Strip<height>::load(state.direction + i * height);
    const auto image =
        direction.plus(-state.damping[i], row_product<height>(matrix, i, state.direction, height));
    image.store(state.image + i * height);
    const auto weighted = image.times(state.weights[i]);
    curvature = curvature.plus(weighted, direction);
    length = length.plus(weighted, image);
  }
  curvature.store(sums);
  length.store(sums + height);
}

template <std::size_t height>
void step_strips(const GradientState state, const double* steps, const double* turns, double* sums,
                 std::size_t begin, std::size_t end) {
  using Numbers = Strip<height>;
  const Numbers forward = Numbers::load(steps);
  const Numbers back = forward.times(-1);
  const Numbers turn = turns != nullptr ? Numbers::load(turns) : Numbers::all(0);
  Numbers length = Numbers::all(0);
  for (std::size_t i = begin; i < end; ++i) {
    const std::size_t at = i * height;
    const Numbers direction = Numbers::load(state.direction + at);
    const Numbers residual =
        Numbers::load(state.residual + at).plus(back, Numbers::load(state.image + at));
    Numbers::load(state.solution + at).plus(forward, direction).store(state.solution + at);
    residual.store(state.residual + at);
    if (turns != nullptr) residual.plus(turn, direction).store(state.direction + at);
    length = length.plus(residual.times(state.weights[i]), residual);
  }
  length.store(sums);
}

void map_rows(const CompressedRows& matrix, const GradientState& state, double* sums,
              std::size_t begin, std::size_t end) {
  constexpr decltype(&map_strips<2>) kernels[] = {map_strips<2>,  map_strips<4>,  map_strips<6>,
                                                  map_strips<8>,  map_strips<10>, map_strips<12>,
                                                  map_strips<14>, map_strips<16>};
  kernels[state.height / GradientState::height_step - 1](matrix, state, sums, begin, end);
}

void step_rows(const GradientState& state, const double* steps, const double* turns, double* sums,
               std::size_t begin, std::size_t end) {
  constexpr decltype(&step_strips<2>) kernels[] = {
      step_strips<2>,  step_strips<4>,  step_strips<6>,  step_strips<8>,
      step_strips<10>, step_strips<12>, step_strips<14>, step_strips<16>};
  kernels[state.height / GradientState::height_step - 1](state, steps, turns, sums, begin, end);
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(blend_rows);
HWY_EXPORT(map_rows);
HWY_EXPORT(step_rows);

void blend_product(const CompressedRows& matrix, Blend blend, std::size_t height, const double* x,
                   double* y, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(blend_rows)(matrix, blend, height, x, y, begin, end);
}

void map_direction(const CompressedRows& matrix, const GradientState& state, double* sums,
                   std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(map_rows)(matrix, state, sums, begin, end);
}

void take_step(const GradientState& state, const double* steps, const double* turns, double* sums,
               std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(step_rows)(state, steps, turns, sums, begin, end);
}

}  // namespace semisup
#endif
