#include "graph/search/shortlist.hpp"

#include <span>

namespace semisup {
namespace {

/// std::nth_element for distinct keys, without the branches on them that a processor would guess
/// wrong half the time. The result does not depend on the pivots, which only must follow no
/// pattern.
void place_nth_key(std::span<std::uint64_t> keys, std::size_t nth) {
  for (std::uint32_t draw = 1; keys.size() > 1;) {
    draw = draw * 1664525 + 1013904223;
    std::swap(keys[draw * keys.size() >> 32], keys.back());
    const std::uint64_t pivot = keys.back();
    std::size_t below = 0;
    for (std::uint64_t& slot : keys.first(keys.size() - 1)) {
      const std::uint64_t key = slot;
      slot = keys[below];
      keys[below] = key;
      below += static_cast<std::size_t>(key < pivot);
    }
    std::swap(keys[below], keys.back());
    if (nth == below) return;
    keys = nth < below ? keys.first(below) : keys.subspan(below + 1);
    if (nth > below) nth -= below + 1;
  }
}

}  // namespace

void Shortlist::tighten() {
  if (keys_.size() <= size_) return;
  const auto last = keys_.begin() + (size_ - 1);
  place_nth_key(keys_, size_ - 1);
  const auto distance = std::bit_cast<float>(static_cast<std::uint32_t>(*last >> 32));
  bound_ = std::min(bound_, slack_.widen(distance));
  const std::uint64_t worst =
      slack_.relative > 0 ? key(bound_, std::numeric_limits<std::uint32_t>::max()) : *last;
  keys_.erase(std::remove_if(last + 1, keys_.end(), [&](std::uint64_t k) { return k > worst; }),
              keys_.end());
  limit_ = 2 * keys_.size();
}

}  // namespace semisup
