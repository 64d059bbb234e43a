#include "numeric/sparse_products_simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/sparse_products_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Covers `height` places with strips of as many vectors as fit, then with single numbers.
template <class Step>
HWY_INLINE void for_each_strip(std::size_t height, const Step& step) {
  std::size_t first = 0;
  const auto cover = [&]<std::size_t vectors>(auto tag) HWY_ATTR {
    for (const std::size_t width = vectors * hn::Lanes(tag); first + width <= height;
         first += width)
      step.template operator()<vectors>(tag, first);
  };
  cover.template operator()<4>(hn::ScalableTag<double>());
  cover.template operator()<1>(hn::ScalableTag<double>());
  cover.template operator()<1>(hn::CappedTag<double, 2>());
  cover.template operator()<1>(hn::CappedTag<double, 1>());
}

void gather_columns(const double* weights, SparseRow row, double* scores, std::size_t height) {
  for_each_strip(height, [&]<std::size_t vectors>(auto tag, std::size_t first) HWY_ATTR {
    const std::size_t lanes = hn::Lanes(tag);
    hn::Vec<decltype(tag)> sums[vectors];
    for (std::size_t v = 0; v < vectors; ++v) sums[v] = hn::LoadU(tag, scores + first + v * lanes);
    for (std::size_t at = 0; at < row.size; ++at) {
      const double* column = weights + row.features[at] * height + first;
      const auto value = hn::Set(tag, row.values[at]);
      for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = hn::MulAdd(value, hn::LoadU(tag, column + v * lanes), sums[v]);
      }
    }
    for (std::size_t v = 0; v < vectors; ++v) hn::StoreU(sums[v], tag, scores + first + v * lanes);
  });
}

void scatter_columns(const double* slopes, std::size_t height, SparseRow row, double* sums) {
  for_each_strip(height, [&]<std::size_t vectors>(auto tag, std::size_t first) HWY_ATTR {
    const std::size_t lanes = hn::Lanes(tag);
    hn::Vec<decltype(tag)> own[vectors];
    bool all_zero = true;
    for (std::size_t v = 0; v < vectors; ++v) {
      own[v] = hn::LoadU(tag, slopes + first + v * lanes);
      all_zero = all_zero && hn::AllTrue(tag, hn::Eq(own[v], hn::Zero(tag)));
    }
    for (std::size_t at = 0; !all_zero && at < row.size; ++at) {
      double* column = sums + row.features[at] * height + first;
      const auto value = hn::Set(tag, row.values[at]);
      for (std::size_t v = 0; v < vectors; ++v) {
        double* part = column + v * lanes;
        hn::StoreU(hn::MulAdd(value, own[v], hn::LoadU(tag, part)), tag, part);
      }
    }
  });
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(gather_columns);
HWY_EXPORT(scatter_columns);

void add_row_scores(const double* weights, SparseRow row, std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(gather_columns)(weights, row, scores.data(), scores.size());
}

void add_outer_product(std::span<const double> slopes, SparseRow row, double* sums) {
  HWY_DYNAMIC_DISPATCH(scatter_columns)(slopes.data(), slopes.size(), row, sums);
}

}  // namespace semisup
#endif
