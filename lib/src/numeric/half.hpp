#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace semisup {

/// IEEE 754 binary16.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    // Its exponent and fraction, moved to a double's places, lack only the difference of the
    // biases.
    const std::uint64_t magnitude = bits & 0x7FFF;
    const double size = magnitude < 0x7C00    ? std::bit_cast<double>(magnitude << 42) * 0x1p1008
                        : magnitude == 0x7C00 ? HUGE_VAL
                                              : NAN;
    return bits >> 15 != 0 ? -size : size;
  }
};

}  // namespace semisup
