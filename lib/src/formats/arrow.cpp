#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>

#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "formats/arrow_abi.hpp"
#include "formats/frame_source.hpp"
#include "numeric/half.hpp"

namespace semisup {
namespace {

/// The whole number at the start of a part of a format, such as the 3 of "+w:3".
int format_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool is_integer_format(std::string_view format) {
  return format.size() == 1 && format.find_first_of("cCsSiIlL") == 0;
}

bool is_number_format(std::string_view format) {
  return is_integer_format(format) || format == "e" || format == "f" || format == "g" ||
         format.starts_with("d:");
}

/// "d:PRECISION,SCALE[,BITS]" is an integer in two's complement, to be divided by 10^SCALE.
int decimal_scale(std::string_view format) {
  return format_number(format.substr(format.find(',') + 1));
}

bool is_whole_format(std::string_view format) {
  constexpr int digits_in_128_bits = 38;
  return is_integer_format(format) || (format.starts_with("d:") && decimal_scale(format) == 0 &&
                                       format_number(format.substr(2)) <= digits_in_128_bits);
}

bool is_binary_format(std::string_view format) {
  return format == "z" || format == "Z" || format == "vz";
}

bool is_list_format(std::string_view format) {
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

bool is_text_format(std::string_view format) {
  return (format.size() == 1 && format.find_first_of("nbuUzZ") == 0) || format == "vu" ||
         format == "vz" || (format.starts_with('t') && format.find_first_of("dtsD", 1) == 1);
}

/// The cells of one array.
class ArrowCells {
 public:
  ArrowCells(const ArrowSchema& schema, const ArrowArray& array)
      : format_(schema.format), array_(array) {}

  bool is_null(std::size_t i) const {
    return format_ == "n" || (array_.null_count != 0 && array_.buffers[0] != nullptr && !bit(0, i));
  }

  std::int64_t integer(std::size_t i) const {
    switch (format_[0]) {
      case 'c':
        return at<std::int8_t>(i);
      case 'C':
        return at<std::uint8_t>(i);
      case 's':
        return at<std::int16_t>(i);
      case 'S':
        return at<std::uint16_t>(i);
      case 'i':
        return at<std::int32_t>(i);
      case 'I':
        return at<std::uint32_t>(i);
      default:
        return at<std::int64_t>(i);
    }
  }

  double number(std::size_t i) const {
    if (is_null(i)) return NAN;
    switch (format_[0]) {
      case 'g':
        return at<double>(i);
      case 'f':
        return at<float>(i);
      case 'e':
        return static_cast<double>(at<Half>(i));
      case 'd':
        return decimal(i);
      case 'L':
        return at<std::uint64_t>(i);
      default:
        return integer(i);
    }
  }

  /// Of any cell but a list, as a file would spell it.
  std::string text(std::size_t i) const {
    if (is_null(i)) return {};
    if (format_ == "b") return bit(1, i) ? "True" : "False";
    if (format_ == "L") return std::to_string(at<std::uint64_t>(i));
    if (is_integer_format(format_)) return std::to_string(integer(i));
    if (is_whole_format(format_)) return fmt::format("{}", unscaled<__int128_t>(i));
    if (is_number_format(format_)) return fmt::to_string(number(i));
    if (format_[0] == 't') return time(i);
    if (format_[0] == 'v') return viewed(i);
    const auto [begin, end] = range(i);
    return begin == end ? std::string() : std::string(bytes(2) + begin, end - begin);
  }

  /// Where a text's bytes or a list's items begin and end.
  std::pair<std::size_t, std::size_t> range(std::size_t i) const {
    if (format_.starts_with("+w:")) {
      const std::size_t size = format_number(format_.substr(3));
      return {(array_.offset + i) * size, (array_.offset + i + 1) * size};
    }
    if (format_.back() < 'a') return {at<std::int64_t>(i), at<std::int64_t>(i + 1)};
    return {at<std::int32_t>(i), at<std::int32_t>(i + 1)};
  }

 private:
  const char* bytes(std::size_t buffer) const {
    return static_cast<const char*>(array_.buffers[buffer]);
  }

  bool bit(std::size_t buffer, std::size_t i) const {
    i += array_.offset;
    return (bytes(buffer)[i / 8] >> (i % 8) & 1) != 0;
  }

  /// The value `skip` bytes into item i, of items that have `size` bytes.
  template <class Value>
  Value at(std::size_t i, std::size_t size = sizeof(Value), std::size_t skip = 0) const {
    Value value;
    std::memcpy(&value, bytes(1) + (array_.offset + i) * size + skip, sizeof value);
    return value;
  }

  /// Of a decimal: its integer.
  template <class Number>
  Number unscaled(std::size_t i) const {
    const std::size_t comma = format_.rfind(',');
    const std::size_t size =
        comma == format_.find(',') ? 16 : format_number(format_.substr(comma + 1)) / 8;
    Number value = at<std::int32_t>(i, size, size - 4);
    for (std::size_t end = size - 4; end >= 4; end -= 4) {
      value *= std::int64_t{1} << 32;
      value += at<std::uint32_t>(i, size, end - 4);
    }
    return value;
  }

  double decimal(std::size_t i) const {
    return unscaled<double>(i) / std::pow(10.0, decimal_scale(format_));
  }

  /// A view has the length, and then a short text itself, or else its buffer and offset.
  std::string viewed(std::size_t i) const {
    const auto part = [&](std::size_t k) -> std::size_t { return at<std::int32_t>(i, 16, 4 * k); };
    if (part(0) <= 12) return {bytes(1) + (array_.offset + i) * 16 + 4, part(0)};
    return {bytes(2 + part(2)) + part(3), part(0)};
  }

  /// A date (td), time (tt) or timestamp (ts) as in ISO 8601, and a duration (tD) in seconds.
  std::string time(std::size_t i) const {
    const char unit = format_.size() > 2 ? format_[2] : 's';
    const bool narrow = format_ == "tdD" || format_ == "tts" || format_ == "ttm";
    const std::int64_t ticks = narrow ? at<std::int32_t>(i) : at<std::int64_t>(i);
    const int digits = unit == 'm' ? 3 : unit == 'u' ? 6 : unit == 'n' ? 9 : 0;
    const auto per_second = static_cast<std::int64_t>(std::pow(10.0, digits));
    if (format_[1] == 'D') return fmt::to_string(static_cast<double>(ticks) / per_second);
    const std::int64_t per_day = unit == 'D' ? 1 : 86'400 * per_second;
    const std::int64_t rest = (ticks % per_day + per_day) % per_day;
    const std::int64_t seconds = rest / per_second;
    std::string clock =
        fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (rest % per_second != 0) clock += fmt::format(".{:0{}}", rest % per_second, digits);
    if (format_[1] == 't') return clock;
    constexpr std::int64_t most_days = 10'000'000;
    const std::int64_t days =
        std::clamp(ticks / per_day - (ticks % per_day < 0 ? 1 : 0), -most_days, most_days);
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    const std::string day =
        fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    // With a time zone after the colon, the ticks count in UTC.
    return format_[1] == 'd' ? day : day + ' ' + clock + (format_.size() > 4 ? "Z" : "");
  }

  std::string_view format_;
  const ArrowArray& array_;
};

/// None for a type that no table of ours can hold, such as a struct.
std::optional<CellType> cell_type(const ArrowSchema& schema) {
  const auto is_plain = [](const ArrowSchema& it) {
    return it.dictionary == nullptr && (is_number_format(it.format) || is_text_format(it.format));
  };
  if (schema.dictionary != nullptr && is_plain(*schema.dictionary)) return CellType::category;
  if (is_plain(schema) && is_number_format(schema.format)) return CellType::number;
  // Truth values, times and nulls are spelled as a file would.
  if (is_plain(schema))
    return std::strchr("btn", schema.format[0]) != nullptr ? CellType::unknown : CellType::text;
  if (is_list_format(schema.format) && is_plain(*schema.children[0]) &&
      is_number_format(schema.children[0]->format)) {
    return CellType::list;
  }
  return {};
}

/// Whether it holds shapes, images or the like. Old writers store text as binary too.
bool holds_raw_bytes(const ArrowSchema& schema, const ArrowArray& array, std::size_t first,
                     std::size_t count) {
  if (!is_binary_format(schema.format)) return false;
  const ArrowCells cells(schema, array);
  for (std::size_t i = first; i < first + count; ++i) {
    if (!is_text(cells.text(i))) return true;
  }
  return false;
}

/// Appends `count` cells from `first` on, and returns about how many bytes they take.
std::size_t append_cells(const ArrowSchema& schema, const ArrowArray& array, std::size_t first,
                         std::size_t count, FrameColumn& column) {
  const ArrowCells cells(schema, array);
  std::size_t bytes = 8 * count;
  for (std::size_t i = first; i < first + count; ++i) {
    if (column.type == CellType::list) {
      const ArrowCells items(*schema.children[0], *array.children[0]);
      const auto [begin, end] =
          cells.is_null(i) ? std::pair<std::size_t, std::size_t>() : cells.range(i);
      for (std::size_t at = begin; at < end; ++at) column.numbers.push_back(items.number(at));
      column.starts.push_back(column.numbers.size());
      bytes += 8 * (end - begin);
      continue;
    }
    if (column.type == CellType::number && column.texts.size() == 0) {
      const double value = cells.number(i);
      if (!(std::abs(value) >= 0x1p53) || !is_whole_format(schema.format)) {
        column.numbers.push_back(value);
        continue;
      }
      // Such an integer is an id, and only text keeps all its digits.
      for (const double earlier : std::exchange(column.numbers, {})) {
        column.texts.push_back(std::isnan(earlier) ? "" : fmt::format("{:.0f}", earlier));
      }
    }
    const bool coded = schema.dictionary != nullptr && !cells.is_null(i);
    const std::string text =
        coded ? ArrowCells(*schema.dictionary, *array.dictionary).text(cells.integer(i))
              : cells.text(i);
    column.texts.push_back(text);
    bytes += text.size();
  }
  return bytes;
}

}  // namespace

FrameData import_arrow(ArrowArrayStream& stream, std::string name, const Context& context,
                       const std::function<bool(FrameData)>& take) {
  if (stream.release == nullptr) fail("{} has already been read", name);
  const auto stream_owner = releasing(stream);
  FrameData frame{std::move(name)};
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* message = stream.get_last_error(&stream);
    fail("cannot read {}: {}", frame.name, message != nullptr ? message : "its source failed");
  };
  ArrowSchema schema{};
  check(stream.get_schema(&stream, &schema));
  const auto schema_owner = releasing(schema);
  if (std::string_view(schema.format) != "+s")
    fail("{} is a single column, not a table", frame.name);
  const auto next_batch = [&](ArrowArray& batch) {
    check_stop(context);
    check(stream.get_next(&stream, &batch));
  };
  ArrowArray batch{};
  next_batch(batch);
  const auto batch_owner = releasing(batch);
  std::vector<std::size_t> readable;
  for (std::int64_t j = 0; j < schema.n_children; ++j) {
    const ArrowSchema& field = *schema.children[j];
    const std::string title = field.name != nullptr ? field.name : "";
    const std::optional<CellType> type = cell_type(field);
    if (type && (batch.release == nullptr ||
                 !holds_raw_bytes(field, *batch.children[j], batch.offset, batch.length))) {
      frame.columns.push_back({title, *type});
      readable.push_back(j);
    } else {
      frame.unreadable.push_back(title);
    }
  }
  const FrameData columns_alone = frame;
  for (double bytes = 0; batch.release != nullptr; next_batch(batch)) {
    require_room(frame.name, frame.rows += batch.length, frame.columns.size());
    for (std::size_t j = 0; j < readable.size(); ++j) {
      bytes += append_cells(*schema.children[readable[j]], *batch.children[readable[j]],
                            batch.offset, batch.length, frame.columns[j]);
      require_memory(2 * bytes, "reading " + frame.name, "fit on a sample of the rows");
    }
    batch.release(&batch);
    if (!take) continue;
    bytes = 0;
    if (!take(std::exchange(frame, columns_alone))) break;
  }
  return frame;
}

}  // namespace semisup
