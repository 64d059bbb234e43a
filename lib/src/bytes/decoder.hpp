#pragma once

#include <iconv.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>

namespace semisup {

/// Turns text of another encoding into UTF-8, as it is read.
class Decoder {
 public:
  /// Fills a buffer with the next bytes, unless they end first, and returns their number.
  using Fetch = std::function<std::size_t(std::span<char>)>;

  /// Throws OptionError unless iconv knows the encoding. Messages name the `file`.
  explicit Decoder(std::string encoding, std::string file = {});
  ~Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  /// Like `fetch`, but gives UTF-8.
  std::size_t read(std::span<char> buffer, const Fetch& fetch);

 private:
  /// False at the end.
  bool convert_more(const Fetch& fetch);

  std::string encoding_;
  std::string file_;
  iconv_t converter_;
  /// What is not converted yet, and what is not handed on yet.
  std::string bytes_;
  std::string text_;
  std::size_t line_ = 1;
};

}  // namespace semisup
