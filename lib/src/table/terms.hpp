#pragma once

#include <cstddef>
#include <semisup/context.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/dictionary.hpp"

// A text's terms are its words, without letter case; the first four letters of each, which join
// "refund" and "refunded"; the length of each number; symbols such as ? and €; and, in a script
// that has no spaces, each letter and each pair of letters. Saved models depend on these rules.
// Word order is not used: terms for a text's opening words help to tell kinds of question apart,
// but do as much harm among customers' requests.

namespace semisup {

/// Lists, end to end.
template <class Item>
struct Lists {
  std::vector<Item> items{};
  std::vector<std::size_t> starts{0};

  void end_list() { starts.push_back(items.size()); }
  std::size_t size() const { return starts.size() - 1; }
  std::span<const Item> operator[](std::size_t i) const {
    return {items.data() + starts[i], items.data() + starts[i + 1]};
  }
};

struct TermCount {
  /// Its place in TermBags::terms().
  Code term;
  std::uint32_t count;
};

/// The terms of many texts.
class TermBags {
 public:
  TermBags() = default;
  /// See Column::any_form.
  TermBags(const TextList& texts, bool any_form, const Context& context);
  TermBags(std::vector<std::string> terms, Lists<TermCount> bags)
      : terms_(std::move(terms)), block_rows_(bags.size()), blocks_{std::move(bags)} {}

  /// All different, in the order of their bytes.
  const std::vector<std::string>& terms() const { return terms_; }
  /// A text's terms, ascending.
  std::span<const TermCount> operator[](std::size_t row) const {
    return blocks_[row / block_rows_][row % block_rows_];
  }

 private:
  std::vector<std::string> terms_;
  std::size_t block_rows_ = 1;
  std::vector<Lists<TermCount>> blocks_;
};

/// The term for a word's first letters, such as "refu-"; empty if it is too short to have one.
std::string stem_of(std::string_view word);

/// How much a text reads like prose. In a script with no spaces, words are estimated from letters.
struct WordCount {
  double all = 0;
  /// Those that do not start with a capital, as a name's words do.
  double plain = 0;
};

WordCount count_words(std::string_view text);

}  // namespace semisup
