#include "numeric/column_sums_simd.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/column_sums_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// One vector of columns, from `j` on.
template <class Tag>
HWY_INLINE void add_columns(Tag tag, std::size_t j, const double* rows, std::size_t count,
                            const double* weights, const ColumnTotals& totals) {
  const auto origin = hn::LoadU(tag, totals.origin + j);
  auto counted = hn::LoadU(tag, totals.count + j);
  auto sum = hn::LoadU(tag, totals.sum + j);
  auto squares = hn::LoadU(tag, totals.squares + j);
  auto least = hn::LoadU(tag, totals.min + j);
  auto most = hn::LoadU(tag, totals.max + j);
  for (std::size_t i = 0; i < count; ++i) {
    const auto x = hn::LoadU(tag, rows + i * totals.dimensions + j);
    const auto present = hn::Not(hn::IsNaN(x));
    const auto weight = hn::IfThenElseZero(present, hn::Set(tag, weights ? weights[i] : 1));
    const auto offset = hn::IfThenElseZero(present, hn::Sub(x, origin));
    counted = hn::Add(counted, weight);
    sum = hn::MulAdd(weight, offset, sum);
    squares = hn::MulAdd(hn::Mul(weight, offset), offset, squares);
    least = hn::IfThenElse(present, hn::Min(x, least), least);
    most = hn::IfThenElse(present, hn::Max(x, most), most);
  }
  hn::StoreU(counted, tag, totals.count + j);
  hn::StoreU(sum, tag, totals.sum + j);
  hn::StoreU(squares, tag, totals.squares + j);
  hn::StoreU(least, tag, totals.min + j);
  hn::StoreU(most, tag, totals.max + j);
}

void add_all_columns(std::span<const double> rows, const double* weights,
                     const ColumnTotals& totals) {
  constexpr std::size_t rows_at_once = 16;
  constexpr hn::ScalableTag<double> wide;
  constexpr std::size_t lanes = hn::MaxLanes(wide);
  const std::size_t d = totals.dimensions;
  for (std::size_t first = 0; first * d < rows.size(); first += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, rows.size() / d - first);
    const double* const own = weights ? weights + first : nullptr;
    std::size_t j = 0;
    for (; j + lanes <= d; j += lanes) add_columns(wide, j, &rows[first * d], count, own, totals);
    for (; j < d; ++j) {
      add_columns(hn::CappedTag<double, 1>(), j, &rows[first * d], count, own, totals);
    }
  }
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(add_all_columns);

void add_column_sums(std::span<const double> rows, const double* weights, ColumnTotals totals) {
  HWY_DYNAMIC_DISPATCH(add_all_columns)(rows, weights, totals);
}

}  // namespace semisup
#endif
