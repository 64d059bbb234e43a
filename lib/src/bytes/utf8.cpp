#include "bytes/utf8.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "core/text.hpp"

namespace semisup {
namespace {

const utf8proc_uint8_t* code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The longest start that is valid UTF-8 with no zero byte.
std::string_view valid_start(std::string_view bytes) {
  std::size_t size = 0;
  for (utf8proc_int32_t letter = 0; size < bytes.size();) {
    const auto step = utf8proc_iterate(code_units(bytes) + size, bytes.size() - size, &letter);
    if (step <= 0 || letter == 0) break;
    size += step;
  }
  return bytes.substr(0, size);
}

/// Composed (NFC), after whatever else `options` ask for. Invalid text stays as it is.
std::string normalized_text(std::string_view text, int options) {
  // Sorting a run of accents takes quadratic time, and no name is this long.
  constexpr std::size_t longest = 1000;
  if (text.empty() || text.size() > longest) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(code_units(text), text.size(), &mapped,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

bool is_ascii_text(std::string_view bytes) {
  // Eight bytes at a time: taking 1 from a zero byte sets its top bit.
  constexpr std::uint64_t each = 0x0101010101010101;
  if (bytes.size() < 8)
    return std::ranges::all_of(bytes, [](signed char byte) { return byte > 0; });
  std::uint64_t unusual = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[std::min(at, bytes.size() - 8)], sizeof word);
    unusual |= word | (word - each);
  }
  return (unusual & each * 0x80) == 0;
}

bool is_text(std::string_view bytes) {
  return is_ascii_text(bytes) || valid_start(bytes).size() == bytes.size();
}

std::string folded(std::string_view text) {
  if (is_ascii_text(text)) {
    std::string lower(text);
    for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
    return lower;
  }
  return normalized_text(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE);
}

std::string in_one_form(std::string text) {
  if (is_ascii_text(text)) return text;
  for (const auto& [form, usual] : {std::pair("\u064A", "\u06CC"),  // ye
                                    {"\u0649", "\u06CC"},
                                    {"\u0643", "\u06A9"},  // kaf
                                    {"\u061F", "?"},
                                    {"\u0131", "i"},
                                    {"i\u0307", "i"}}) {
    boost::replace_all(text, form, usual);
  }
  return text;
}

std::string composed(std::string_view text) { return normalized_text(text, 0); }

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 60;
  std::string start(valid_start(text.substr(0, most)));
  std::ranges::replace_if(start, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}{}'", start, text.size() > start.size() ? "…" : "");
}

std::string excerpts(const std::vector<std::string>& texts) {
  constexpr std::size_t most = 12;
  const std::size_t shown = texts.size() > most ? most - 2 : texts.size();
  std::vector<std::string> words(shown);
  std::transform(texts.begin(), texts.begin() + shown, words.begin(), excerpt);
  if (shown < texts.size()) words.push_back(fmt::format("{} more", texts.size() - shown));
  return list_of(words, "and");
}

}  // namespace semisup
