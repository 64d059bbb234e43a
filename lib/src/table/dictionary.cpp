#include "table/dictionary.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/fail.hpp"
#include "core/hash.hpp"

namespace semisup {

namespace {

constexpr std::size_t longest_own_key = 11;

}  // namespace

// Overlapping pieces of fixed sizes cover a text of any short length without a loop.
Dictionary::Slot Dictionary::key_of(std::string_view text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  if (size > longest_own_key) return {hash(text), longest_own_key + 1};
  const auto one = [&](std::size_t at) -> std::uint32_t {
    return static_cast<unsigned char>(text[at]);
  };
  if (size == 0) return {};
  const std::uint32_t tail = size | one(size - 1) << 8 | one(size - 1 - (size > 1 ? 1 : 0)) << 16 |
                             one(size - std::min(size, 3U)) << 24;
  // Lengths vary too much for a branch, so a text under four bytes has zeros read in its place.
  static constexpr std::array<char, 4> zeros{};
  const std::array<const char*, 2> sources{&text.front(), zeros.data()};
  const auto four = [&](std::size_t at) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, sources[size < 4 ? 1 : 0] + at, sizeof bytes);
    return bytes;
  };
  return {four(0) | std::uint64_t{four(std::clamp(size, 4U, 8U) - 4)} << 32, tail};
}

void Dictionary::add_all(std::span<const std::string_view> texts, std::vector<Code>& codes) {
  keys_.clear();
  for (const std::string_view text : texts) {
    __builtin_prefetch(&slots_[keys_.emplace_back(key_of(text)).hash() & (slots_.size() - 1)]);
  }
  for (std::size_t i = 0; i < texts.size(); ++i) codes.push_back(add(texts[i], keys_[i]));
}

Code Dictionary::add(std::string_view text, Slot key) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = key.hash() & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.head != key.head || slot.tail != key.tail) continue;
    if (text.size() <= longest_own_key || texts_[slot.number - 1] == text) return slot.number - 1;
  }
  constexpr std::size_t most = 2'000'000'000;
  if (size() == most) fail("a column has more different words than the limit, {}", most);
  texts_.push_back(text);
  slots_[at] = {key.head, key.tail, static_cast<Code>(size())};
  if (2 * size() > slots_.size()) grow();
  return size() - 1;
}

void Dictionary::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.number == 0) continue;
    std::size_t at = slot.hash() & mask;
    while (slots_[at].number != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

std::vector<std::string> Dictionary::sorted(std::vector<Code>& places) const {
  // The first eight bytes, as a number, settle most comparisons.
  std::vector<std::pair<std::uint64_t, Code>> order(size());
  for (Code code = 0; code < size(); ++code) {
    const std::string_view text = texts_[code];
    std::uint64_t start = 0;
    for (std::size_t i = 0; i < 8; ++i)
      start = start << 8 | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0);
    order[code] = {start, code};
  }
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : texts_[a.second] < texts_[b.second];
  });
  std::vector<std::string> texts;
  texts.reserve(size());
  places.resize(size());
  for (const auto& [start, code] : order) {
    places[code] = texts.size();
    texts.emplace_back(texts_[code]);
  }
  return texts;
}

}  // namespace semisup
