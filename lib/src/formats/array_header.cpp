#include "formats/array_header.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "numeric/half.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

template <class Value>
Value load_value(const char* bytes, std::endian order) {
  namespace endian = boost::endian;
  const auto* start = reinterpret_cast<const unsigned char*>(bytes);
  return order == std::endian::big
             ? endian::endian_load<Value, sizeof(Value), endian::order::big>(start)
             : endian::endian_load<Value, sizeof(Value), endian::order::little>(start);
}

template <class Value>
void decode_as(const char* bytes, std::endian order, std::span<double> values) {
  const auto decode = [&](std::endian known) {
#pragma omp simd
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<double>(load_value<Value>(bytes + i * sizeof(Value), known));
    }
  };
  order == std::endian::little ? decode(std::endian::little) : decode(std::endian::big);
}

using Decoder = void (*)(const char*, std::endian, std::span<double>);

/// Null for a type that is not a supported number.
Decoder decoder_of(const ArrayHeader& header) {
  static constexpr std::array<std::tuple<char, std::size_t, Decoder>, 12> decoders{{
      {'f', 8, decode_as<double>},
      {'f', 4, decode_as<float>},
      {'f', 2, decode_as<Half>},
      {'i', 8, decode_as<std::int64_t>},
      {'i', 4, decode_as<std::int32_t>},
      {'i', 2, decode_as<std::int16_t>},
      {'i', 1, decode_as<std::int8_t>},
      {'u', 8, decode_as<std::uint64_t>},
      {'u', 4, decode_as<std::uint32_t>},
      {'u', 2, decode_as<std::uint16_t>},
      {'u', 1, decode_as<std::uint8_t>},
      {'b', 1, decode_as<std::uint8_t>},
  }};
  for (const auto& [kind, bytes, decoder] : decoders) {
    if (kind == header.kind && bytes == header.item_bytes) return decoder;
  }
  return nullptr;
}

/// The Python literal in a .npy header: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
class NpyDictionary {
 public:
  NpyDictionary(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  ArrayHeader parse() {
    ArrayHeader header;
    std::vector<std::string_view> keys;
    expect("{");
    while (!take("}")) {
      const std::string_view key = keys.emplace_back(string());
      expect(":");
      if (key == "descr") {
        parse_type(header);
      } else if (key == "shape") {
        parse_shape(header);
      } else if (header.fortran_order = take("True"); !header.fortran_order) {
        expect("False");
      }
      take(",");
    }
    std::ranges::sort(keys);
    if (keys != std::vector<std::string_view>{"descr", "fortran_order", "shape"}) fail_malformed();
    return header;
  }

 private:
  [[noreturn]] void fail_malformed() const { fail("{} has a damaged .npy header", file_); }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail_malformed();
  }

  std::string_view string() {
    const char quote = take("\"") ? '"' : (expect("'"), '\'');
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect({&quote, 1});
    return text;
  }

  void parse_type(ArrayHeader& header) {
    if (take("[")) fail("{} holds records with named fields; save a plain array, or CSV", file_);
    const std::string_view type = string();
    std::string_view code = type;
    header.order = code.starts_with('>') ? std::endian::big : std::endian::little;
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    if (code.empty()) fail_malformed();
    header.kind = code[0];
    std::uint16_t size = 0;
    const auto [end, error] = std::from_chars(code.data() + 1, code.data() + code.size(), size);
    header.item_bytes = std::size_t{size} * (header.kind == 'U' ? 4 : 1);
    const bool known = header.is_text() ? size > 0 : decoder_of(header) != nullptr;
    if (!known || end != code.data() + code.size()) {
      fail(
          "{} holds values of the type {}, which is not supported; convert them with "
          "astype(float), or astype(str) for labels",
          file_, excerpt(type));
    }
  }

  void parse_shape(ArrayHeader& header) {
    expect("(");
    while (!take(")")) {
      std::size_t& size = header.shape.emplace_back();
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size);
      if (error != std::errc{}) fail_malformed();
      rest_.remove_prefix(end - rest_.data());
      take("L");  // Python 2 marks long integers.
      take(",");
    }
  }

  std::string_view rest_;
  const std::string& file_;
};

void require_header_bytes(std::string_view start, std::size_t bytes, const std::string& file) {
  if (bytes > max_array_header_bytes) {
    fail("{} has a header longer than the limit, {} bytes", file, max_array_header_bytes);
  }
  if (start.size() < bytes) fail("{} is cut off in its header", file);
}

ArrayHeader parse_npy(std::string_view start, const std::string& file) {
  require_header_bytes(start, 12, file);
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) fail("{} is .npy version {}; 1 to 3 are known", file, version);
  const std::size_t begin = version == 1 ? 10 : 12;
  const std::size_t length = version == 1
                                 ? load_value<std::uint16_t>(&start[8], std::endian::little)
                                 : load_value<std::uint32_t>(&start[8], std::endian::little);
  require_header_bytes(start, begin + length, file);
  ArrayHeader header = NpyDictionary(start.substr(begin, length), file).parse();
  header.offset = begin + length;
  return header;
}

/// Two zero bytes, the type, the number of axes, and each axis's size.
ArrayHeader parse_idx(std::string_view start, const std::string& file) {
  constexpr std::string_view codes = "\x08\x09\x0B\x0C\x0D\x0E";
  constexpr std::string_view kinds = "uiiiff";
  constexpr std::array<std::size_t, 6> sizes{1, 1, 2, 4, 4, 8};
  require_header_bytes(start, 4, file);
  const std::size_t type = codes.find(start[2]);
  if (start[0] != 0 || start[1] != 0 || type == std::string_view::npos) {
    fail("{} is neither .npy nor IDX", file);
  }
  ArrayHeader header{kinds[type], sizes[type], std::endian::big};
  header.offset = 4 + 4 * std::size_t{static_cast<unsigned char>(start[3])};
  require_header_bytes(start, header.offset, file);
  for (std::size_t at = 4; at < header.offset; at += 4) {
    header.shape.push_back(load_value<std::uint32_t>(&start[at], std::endian::big));
  }
  return header;
}

}  // namespace

std::size_t ArrayHeader::dimensions() const {
  return std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies());
}

ArrayHeader parse_array_header(std::string_view start, std::size_t file_bytes,
                               const std::string& file) {
  ArrayHeader header =
      start.starts_with(npy_magic) ? parse_npy(start, file) : parse_idx(start, file);
  const std::vector<std::size_t>& shape = header.shape;
  if (shape.empty()) fail("{} holds a single value, not rows", file);
  if (std::ranges::count(shape, 0) > 0) fail("{} is an empty array", file);
  // In floating point, which cannot wrap around.
  const double dimensions = std::accumulate(shape.begin() + 1, shape.end(), 1.0, std::multiplies());
  if (shape[0] > max_file_rows) fail("{} has more rows than the limit, {}", file, max_file_rows);
  if (dimensions > max_file_features) {
    fail("{} has more features than the limit, {}", file, max_file_features);
  }
  if (header.offset + dimensions * shape[0] * header.item_bytes > file_bytes) {
    fail("{} is cut off: its header promises {} of {}", file, count_of(shape[0], "row"),
         count_of(header.dimensions(), "value"));
  }
  return header;
}

void decode_numbers(const ArrayHeader& header, const char* bytes, std::span<double> values) {
  decoder_of(header)(bytes, header.order, values);
}

std::string decode_text(const ArrayHeader& header, const char* bytes) {
  if (header.kind == 'S') return {bytes, strnlen(bytes, header.item_bytes)};
  std::string text;
  for (std::size_t at = 0; at < header.item_bytes; at += 4) {
    const auto letter = load_value<utf8proc_int32_t>(bytes + at, header.order);
    if (letter == 0) break;
    std::array<utf8proc_uint8_t, 4> units{};
    text.append(units.begin(), units.begin() + utf8proc_encode_char(letter, units.data()));
  }
  return text;
}

}  // namespace semisup
