#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/huge_pages.hpp"

namespace semisup {

/// Many texts in one buffer.
class TextList {
 public:
  void reserve(std::size_t bytes) { reserve_huge(bytes_, bytes); }
  void push_back(std::string_view text) { starts_.push_back(bytes_.append(text).size()); }
  std::size_t bytes() const { return bytes_.size(); }
  std::size_t size() const { return starts_.size() - 1; }
  std::string_view operator[](std::size_t i) const {
    return {bytes_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
};

/// The number of a text in a list of different ones.
using Code = std::uint32_t;

/// Numbers different texts in the order in which they first appear. With Abseil's flat_hash_map,
/// predicting from text takes a tenth longer.
class Dictionary {
 public:
  Code add(std::string_view text) { return add(text, key_of(text)); }
  /// Appends each one's code. This is faster, as their slots are fetched side by side.
  void add_all(std::span<const std::string_view> texts, std::vector<Code>& codes);
  std::size_t size() const { return texts_.size(); }
  std::string_view operator[](std::size_t code) const { return texts_[code]; }

  /// The texts in the order of their bytes. Sets places[code] to each one's place among them.
  std::vector<std::string> sorted(std::vector<Code>& places) const;

 private:
  /// A short text is its own key, so that finding it touches only its slot.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    /// One more than the code; 0 in a free slot.
    Code number = 0;

    std::size_t hash() const {
      return (head ^ (head >> 29) ^ tail * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15 >> 32;
    }
  };

  static Slot key_of(std::string_view text);
  Code add(std::string_view text, Slot key);
  void grow();

  TextList texts_;
  /// Open addressing, at most half full. The size is a power of two.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  /// Room for add_all().
  std::vector<Slot> keys_;
};

}  // namespace semisup
