#pragma once

#include <cstddef>

namespace semisup {

inline constexpr std::size_t max_classes = 10'000;
/// Sums of squares of larger values would overflow.
inline constexpr double max_magnitude = 1e100;
inline constexpr double max_weight = 1e15;

}  // namespace semisup
