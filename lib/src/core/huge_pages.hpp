#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace semisup {

/// Advises the kernel to back a large, fresh array with huge pages, as NumPy does. Faults on small
/// ones took a quarter of the time of reading text.
template <class Value>
void prefer_huge_pages(Value* values, std::size_t count) {
  constexpr std::size_t page = std::size_t{1} << 21;
  void* start = values;
  std::size_t bytes = count * sizeof(Value);
  if (std::align(page, page, start, bytes) != nullptr)
    madvise(start, bytes / page * page, MADV_HUGEPAGE);
}

template <class Container>
void reserve_huge(Container& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), count);
}

}  // namespace semisup
