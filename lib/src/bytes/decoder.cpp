#include "bytes/decoder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "bytes/utf8.hpp"
#include "core/fail.hpp"

namespace semisup {

Decoder::Decoder(std::string encoding, std::string file)
    : encoding_(std::move(encoding)),
      file_(std::move(file)),
      // No name at all would stand for the locale's encoding.
      converter_(iconv_open("UTF-8", encoding_.empty() ? "none" : encoding_.c_str())) {
  if (reinterpret_cast<std::intptr_t>(converter_) != -1) return;
  fail<OptionError>(
      "{} is no known encoding; {} takes those that `iconv -l` lists, such as windows-1252, utf-16 "
      "or gbk",
      excerpt(encoding_), option("encoding"));
}

Decoder::~Decoder() { iconv_close(converter_); }

std::size_t Decoder::read(std::span<char> buffer, const Fetch& fetch) {
  while (text_.size() < buffer.size() && convert_more(fetch)) {
  }
  const std::size_t count = text_.copy(buffer.data(), buffer.size());
  text_.erase(0, count);
  return count;
}

bool Decoder::convert_more(const Fetch& fetch) {
  constexpr std::size_t chunk = 1 << 15;
  const std::size_t held = bytes_.size();
  bytes_.resize(held + chunk);
  bytes_.resize(held + fetch(std::span(bytes_).subspan(held)));
  const bool at_end = bytes_.size() == held;

  char* from = bytes_.data();
  std::size_t left = bytes_.size();
  const std::size_t start = text_.size();
  std::size_t room = 4 * chunk;
  text_.resize(start + room);
  char* to = &text_[start];
  // Given no input, iconv lets go of a last letter that waited for an accent.
  const bool stopped =
      iconv(converter_, left > 0 ? &from : nullptr, &left, &to, &room) == std::size_t(-1);
  const int cause = stopped ? errno : 0;
  text_.resize(text_.size() - room);
  line_ += std::ranges::count(std::string_view(text_).substr(start), '\n');
  if (cause == EILSEQ || (cause == EINVAL && at_end)) {
    fail("{}, line {} is not {} text; give the file's own encoding with {}", file_, line_,
         encoding_, option("encoding"));
  }
  bytes_.erase(0, bytes_.size() - left);
  return !at_end || held > 0;
}

}  // namespace semisup
