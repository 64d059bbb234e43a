#include "table/terms.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "table/cell_text.hpp"
#include "table/sort_simd.hpp"

namespace semisup {
namespace {

enum class Glyph : unsigned char {
  separator,
  /// A letter or a digit.
  letter,
  /// A letter of a script that puts no spaces between words.
  unspaced,
  /// An accent or a joiner, which belongs to what it follows.
  mark,
  /// A word by itself.
  symbol,
};

constexpr std::array<Glyph, 128> ascii_glyphs = [] {
  std::array<Glyph, 128> glyphs{};
  for (int i = 0; i < 26; ++i) glyphs['a' + i] = glyphs['A' + i] = Glyph::letter;
  for (int i = 0; i < 10; ++i) glyphs['0' + i] = Glyph::letter;
  glyphs['?'] = glyphs['!'] = glyphs['$'] = Glyph::symbol;
  return glyphs;
}();

/// Thai, Lao, Myanmar and Khmer.
bool is_unspaced_alphabet(std::int32_t point) {
  return (point >= 0x0E00 && point <= 0x0EFF) || (point >= 0x1000 && point <= 0x109F) ||
         (point >= 0x1780 && point <= 0x17FF);
}

/// Kana and Han.
bool is_ideographic(std::int32_t point) {
  return (point >= 0x3005 && point <= 0x30FF) || (point >= 0x3400 && point <= 0x9FFF) ||
         (point >= 0xF900 && point <= 0xFAFF) || (point >= 0xFF66 && point <= 0xFF9F) ||
         (point >= 0x20000 && point <= 0x3FFFF);
}

struct CodePoint {
  std::int32_t value;
  std::size_t bytes;
};

CodePoint first_point(std::string_view text) {
  utf8proc_int32_t point = 0;
  const auto bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &point);
  return bytes > 0 ? CodePoint{point, static_cast<std::size_t>(bytes)} : CodePoint{' ', 1};
}

Glyph glyph_of(std::int32_t point, bool any_form) {
  if (point < 128) return ascii_glyphs[point];
  if (any_form && (point == U'\uFF1F' || point == U'\uFF01' || point == U'\u061F'))
    return Glyph::symbol;  // the full-width ? and !, and the Arabic ?
  constexpr std::int32_t zero_width_space = 0x200B;
  const utf8proc_category_t kind = utf8proc_category(point);
  if (kind == UTF8PROC_CATEGORY_SC || kind == UTF8PROC_CATEGORY_SO) return Glyph::symbol;
  if (kind == UTF8PROC_CATEGORY_CF && point != zero_width_space) return Glyph::mark;
  // The categories start with those of letters, marks and numbers, in that order.
  if (kind < UTF8PROC_CATEGORY_LU || kind > UTF8PROC_CATEGORY_NO) return Glyph::separator;
  if (kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME) return Glyph::mark;
  return is_ideographic(point) || is_unspaced_alphabet(point) ? Glyph::unspaced : Glyph::letter;
}

/// How many of eight bytes, from the first, are ASCII letters or digits. A loop would mispredict
/// the end of every word.
std::size_t leading_ascii_letters(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each = 0x0101010101010101;
  // Sets the top bit of each byte that lies in the range.
  const auto within = [](std::uint64_t seven_bits, char low, char high) {
    return (seven_bits + each * (0x80 - low)) & ~(seven_bits + each * (0x7F - high));
  };
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  const std::uint64_t ascii = word & each * 0x7F;
  const std::uint64_t letters =
      (within(ascii | each * 0x20, 'a', 'z') | within(ascii, '0', '9')) & ~word;
  return std::countr_zero(~letters & each * 0x80) / 8;
}

/// Visits each word, symbol or run of unspaced letters, as it is written.
template <class Visit>
void for_each_token(std::string_view text, bool any_form, const Visit& visit) {
  constexpr std::size_t longest = 600;  // Longer ones are cut, so that folded() takes them.
  const auto next = [&](std::size_t at) -> std::pair<Glyph, std::size_t> {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 128) return {ascii_glyphs[byte], 1};
    const CodePoint point = first_point(text.substr(at));
    return {glyph_of(point.value, any_form), point.bytes};
  };
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const auto [kind, bytes] = next(begin);
    end += bytes;
    if (kind == Glyph::separator || kind == Glyph::mark) continue;
    const std::size_t limit = kind == Glyph::symbol ? end : std::min(text.size(), begin + longest);
    if (kind == Glyph::letter && end + 8 <= limit) end += leading_ascii_letters(&text[end]);
    while (end < limit) {
      const auto [following, size] = next(end);
      if (following != kind && following != Glyph::mark) break;
      end += size;
    }
    visit(std::string_view(text.data() + begin, end - begin));
  }
}

/// Appends the codes of a token's terms.
void add_terms(std::string_view token, bool any_form, Dictionary& terms, std::vector<Code>& codes) {
  const auto add = [&](std::string_view term) { codes.push_back(terms.add(term)); };
  const std::string word = any_form ? in_one_form(folded(token)) : folded(token);
  const std::string_view whole = word;
  if (whole.empty()) return;
  if (glyph_of(first_point(token).value, any_form) == Glyph::unspaced) {
    for (std::size_t last = 0, at = 0; at < whole.size();) {
      const std::size_t end = at + first_point(whole.substr(at)).bytes;
      add(whole.substr(at, end - at));
      if (at > 0) add(whole.substr(last, end - last));
      last = std::exchange(at, end);
    }
    return;
  }
  add(whole);
  if (whole.find_first_not_of("0123456789") == std::string_view::npos) {
    return add(std::string(whole.size(), '#'));
  }
  if (const std::string stem = stem_of(whole); !stem.empty()) add(stem);
}

/// Some of the texts, as the codes of their tokens.
struct TokenizedTexts {
  Dictionary tokens{};
  Lists<Code> texts{};
  Lists<Code> terms_of_token{};
};

Lists<TermCount> count_terms(const TokenizedTexts& part, const Context& context) {
  // Nearly every token has one term or two, which are copied without a branch.
  struct Brief {
    std::array<Code, 2> terms{};
    std::uint32_t count = 0;
  };
  std::vector<Brief> briefs(part.terms_of_token.size());
  for (std::size_t token = 0; token < briefs.size(); ++token) {
    const std::span<const Code> own = part.terms_of_token[token];
    briefs[token].count = own.size();
    if (own.size() <= 2) std::ranges::copy(own, briefs[token].terms.begin());
  }
  Lists<TermCount> bags;
  reserve_huge(bags.items, 2 * part.texts.items.size());
  std::vector<Code> terms;
  for (std::size_t row = 0; row < part.texts.size(); ++row) {
    if (row % 4096 == 0) check_stop(context);
    std::size_t size = 0;
    for (const Code token : part.texts[row]) {
      const Brief& brief = briefs[token];
      if (terms.size() < size + brief.count + 2) terms.resize(size + brief.count + 2);
      std::tie(terms[size], terms[size + 1]) = std::pair(brief.terms[0], brief.terms[1]);
      if (brief.count > 2) std::ranges::copy(part.terms_of_token[token], &terms[size]);
      size += brief.count;
    }
    sort_codes({terms.data(), size});
    std::size_t end = bags.items.size();
    bags.items.resize(end + size);
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const auto is_new = static_cast<std::uint32_t>(i == 0 || terms[i] != terms[i - 1]);
      end += is_new;
      count = count * (1 - is_new) + 1;
      bags.items[end - 1] = {terms[i], count};
    }
    bags.items.resize(end);
    bags.end_list();
  }
  return bags;
}

}  // namespace

// Texts repeat their tokens, so each thread's different tokens are turned into terms only once.
// The terms are then sorted, which leaves no trace of how the texts were shared out.
TermBags::TermBags(const TextList& texts, bool any_form, const Context& context)
    : block_rows_(std::max<std::size_t>(texts.size() / thread_count(context) + 1, 8192)) {
  const Blocks blocks{texts.size(), block_rows_};
  std::vector<TokenizedTexts> parts(blocks.count());
  parallel_for(context, blocks.count(), [&](std::size_t i) {
    TokenizedTexts part;
    constexpr std::size_t bytes_a_token = 4;
    reserve_huge(part.texts.items, texts.bytes() / blocks.count() / bytes_a_token);
    std::vector<std::string_view> tokens;
    for (std::size_t row = blocks[i].begin; row < blocks[i].end; ++row) {
      if (row % 4096 == 0) check_stop(context);
      tokens.clear();
      for_each_token(texts[row], any_form,
                     [&](std::string_view token) { tokens.push_back(token); });
      part.tokens.add_all(tokens, part.texts.items);
      part.texts.end_list();
    }
    parts[i] = std::move(part);
  });

  Dictionary terms;
  for (TokenizedTexts& part : parts) {
    for (std::size_t code = 0; code < part.tokens.size(); ++code) {
      add_terms(part.tokens[code], any_form, terms, part.terms_of_token.items);
      part.terms_of_token.end_list();
    }
  }
  std::vector<Code> places;
  terms_ = terms.sorted(places);
  blocks_.resize(parts.size());
  parallel_for(context, parts.size(), [&](std::size_t i) {
    for (Code& code : parts[i].terms_of_token.items) code = places[code];
    blocks_[i] = count_terms(std::exchange(parts[i], {}), context);
  });
}

std::string stem_of(std::string_view word) {
  constexpr std::size_t stem_letters = 4;
  std::size_t end = 0;
  for (std::size_t letters = 0; letters < stem_letters; ++letters) {
    if (end == word.size()) return {};
    end += first_point(word.substr(end)).bytes;
  }
  return std::string(word.substr(0, end)) + '-';
}

WordCount count_words(std::string_view text) {
  WordCount count;
  for (bool after_space = true; !text.empty();) {
    const auto [point, bytes] = first_point(text);
    text.remove_prefix(bytes);
    const utf8proc_category_t kind = utf8proc_category(point);
    const bool letter = kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_LO;
    double words = letter && after_space ? 1 : 0;
    if (letter && is_ideographic(point)) words = 0.5;
    if (letter && is_unspaced_alphabet(point)) words = 0.2;
    count.all += words;
    count.plain += kind == UTF8PROC_CATEGORY_LU ? 0 : words;
    after_space = kind == UTF8PROC_CATEGORY_ZS || point == '\n';
  }
  return count;
}

}  // namespace semisup
