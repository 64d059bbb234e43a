#pragma once

#include <cstdint>
#include <span>

namespace semisup {

/// Sorts numbers below 2³¹. For a few dozen it is several times faster than std::sort.
void sort_codes(std::span<std::uint32_t> codes);

}  // namespace semisup
