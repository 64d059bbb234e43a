#include "table/dictionary.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "core/hash.hpp"

namespace semisup {

Code Dictionary::add(std::string_view text) {
  const auto key = static_cast<std::uint32_t>(hash(text));
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = key & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    const Code code = slots_[at].number - 1;
    if (slots_[at].hash == key && texts_[code] == text) return code;
  }
  constexpr std::size_t most = 2'000'000'000;
  if (size() == most) fail("a column has more different words than the limit, {}", most);
  texts_.push_back(text);
  slots_[at] = {key, static_cast<Code>(size())};
  if (2 * size() > slots_.size()) grow();
  return size() - 1;
}

void Dictionary::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.number == 0) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].number != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

std::vector<std::string> Dictionary::sorted(std::vector<Code>& places) const {
  std::vector<Code> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Code code) { return texts_[code]; });
  std::vector<std::string> texts;
  texts.reserve(size());
  places.resize(size());
  for (const Code code : order) {
    places[code] = texts.size();
    texts.emplace_back(texts_[code]);
  }
  return texts;
}

}  // namespace semisup
