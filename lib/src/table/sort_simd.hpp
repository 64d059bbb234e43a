#pragma once

#include <cstdint>
#include <span>

namespace semisup {

/// Sorts numbers below 2³¹. With std::sort, predicting from text takes a tenth longer.
void sort_codes(std::span<std::uint32_t> codes);

}  // namespace semisup
