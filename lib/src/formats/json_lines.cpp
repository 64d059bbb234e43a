#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/csv_cell.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"
#include "table/dictionary.hpp"

namespace semisup {
namespace {

using JsonValue = simdjson::dom::element;
using JsonType = simdjson::dom::element_type;

/// Python's json module writes a gap as NaN, which JSON lacks.
std::string with_null_for_nan(std::string_view line) {
  std::string mended;
  for (bool quoted = false; !line.empty();) {
    if (!quoted && drop_prefix(line, "NaN")) {
      mended += "null";
      continue;
    }
    quoted = quoted != (line[0] == '"');
    const std::string_view step = line.substr(0, line[0] == '\\' ? 2 : 1);
    mended += step;
    line.remove_prefix(step.size());
  }
  return mended;
}

/// Whether it is a list of numbers, among which null is NaN. Sets `numbers`.
bool read_json_numbers(JsonValue value, std::vector<double>& numbers) {
  numbers.clear();
  simdjson::dom::array list;
  if (value.get(list) != simdjson::SUCCESS) return false;
  for (const JsonValue item : list) {
    double number = NAN;
    if (!item.is_null() && item.get(number) != simdjson::SUCCESS) return false;
    numbers.push_back(number);
  }
  return true;
}

/// A table with a row for each line, and a column for each key. The keys of an inner object follow
/// its own after a period. Any line may bring a new key, so a first pass finds the columns.
class JsonLinesSource final : public Source {
 public:
  explicit JsonLinesSource(InputFile& file) : file_(file) {
    std::size_t rows = 0;
    std::size_t members = 0;
    const auto add_member = [&](std::size_t column, JsonValue value) {
      ++members;
      if (column == layout_.header.size()) add_column();
      CellType& type = layout_.types[column];
      if (type == CellType::list || value.is_null()) return;
      if (!value.is_string()) type = CellType::unknown;
      if (read_json_numbers(value, list_) && list_.size() > 1) type = CellType::list;
    };
    for_each_object(add_member, [&] { ++rows; });
    if (layout_.header.empty()) fail("{} is empty", name());
    require_few_gaps(name(), rows, layout_.header.size(), members);
  }

  const std::string& name() const override { return file_.name(); }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return file_.fraction_read(); }

  void for_each_row(const RowVisitor& visit, bool /*with_last_blanks*/) override {
    const std::size_t width = layout_.header.size();
    row_.cells.assign(width, {});
    row_.numbers.assign(width, {});
    numbers_.resize(width);
    for_each_object(std::bind_front(&JsonLinesSource::set_cell, this), [&] {
      visit(row_);
      std::ranges::fill(row_.cells, std::string_view());
      std::ranges::fill(row_.numbers, std::span<const double>());
      spelled_.clear();
    });
  }

 private:
  using TakeMember = std::function<void(std::size_t column, JsonValue value)>;

  void for_each_object(const TakeMember& take, const std::function<void()>& end_object) {
    LineReader lines(file_);
    last_lines_.clear();
    while (const std::optional<std::string_view> line = lines.next()) {
      if (trim(*line).empty()) continue;
      row_.place = lines.place();
      key_.clear();
      for_each_member(parse_object(*line), take, 0);
      end_object();
    }
  }

  simdjson::dom::object parse_object(std::string_view line) {
    simdjson::dom::object object;
    simdjson::error_code error = parser_.parse(line.data(), line.size()).get(object);
    if (error != simdjson::SUCCESS) error = parser_.parse(with_null_for_nan(line)).get(object);
    if (error == simdjson::SUCCESS) return object;
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::NUMBER_ERROR) {
      fail("{} has a number that is malformed or too large; put long ids in quotes",
           row_.place.text());
    }
    fail("{}: {} is not one valid JSON object; JSON Lines has one on each line", row_.place.text(),
         excerpt(line));
  }

  void for_each_member(simdjson::dom::object object, const TakeMember& take, std::size_t depth) {
    const std::size_t outer = key_.size();
    for (const auto [key, value] : object) {
      key_.resize(outer);
      key_ += key;
      if (depth > max_nesting || key_.size() > max_key_bytes) {
        fail("{}: the key {} passes the limit of {} bytes or {} levels", row_.place.text(),
             excerpt(key_), max_key_bytes, max_nesting);
      }
      if (simdjson::dom::object inner; value.get(inner) == simdjson::SUCCESS) {
        key_ += '.';
        for_each_member(inner, take, depth + 1);
        continue;
      }
      const std::size_t column = keys_.add(key_);
      last_lines_.resize(keys_.size());
      if (std::exchange(last_lines_[column], row_.place.line) == row_.place.line)
        fail("{} has the key {} twice", row_.place.text(), excerpt(key_));
      take(column, value);
    }
  }

  void add_column() {
    if (keys_.size() > max_table_columns)
      fail("{}: there are more keys than the limit, {}", row_.place.text(), max_table_columns);
    layout_.header.emplace_back(checked_text(key_));
    layout_.types.push_back(CellType::text);  // until a value says otherwise
  }

  void set_cell(std::size_t column, JsonValue value) {
    if (column >= row_.cells.size()) fail("{} changed while it was being read", name());
    std::vector<double>& numbers = numbers_[column];
    const bool is_list = read_json_numbers(value, numbers);
    // Labeling tools put even a single class in a list.
    JsonValue only;
    if (value.at(0).get(only) == simdjson::SUCCESS && value.at(1).error() != simdjson::SUCCESS &&
        (is_list || only.is_string())) {
      value = only;
    }
    double number = 0;
    std::string_view text;
    if (value.is_null()) return;
    if (value.get(text) == simdjson::SUCCESS) {
      row_.cells[column] = checked_text(text);
    } else if (value.get(number) == simdjson::SUCCESS &&
               // A whole number beyond this is an id, and only text keeps all its digits.
               (value.type() == JsonType::DOUBLE || std::abs(number) < 0x1p53)) {
      numbers.assign(1, number);
      row_.numbers[column] = numbers;
    } else if (is_list && value.is_array()) {
      row_.numbers[column] = numbers;
    } else {
      row_.cells[column] = checked_text(spelled_.emplace_back(simdjson::minify(value)));
    }
  }

  std::string_view checked_text(std::string_view text) const {
    if (text.size() > max_cell_bytes) {
      fail("{}, key {}: the text is longer than the limit, {} bytes", row_.place.text(),
           excerpt(key_), max_cell_bytes);
    }
    if (text.find('\0') != std::string_view::npos)
      fail("{}, key {}: the text holds a zero byte", row_.place.text(), excerpt(key_));
    return strip_spaces(text);
  }

  InputFile& file_;
  TableLayout layout_;
  Dictionary keys_;
  /// For each key, the last line that had it.
  std::vector<std::size_t> last_lines_;
  simdjson::dom::parser parser_;
  /// The key at hand, and room for what the row at hand refers to.
  std::string key_;
  Row row_;
  std::vector<std::vector<double>> numbers_;
  std::vector<double> list_;
  std::deque<std::string> spelled_;
};

}  // namespace

std::unique_ptr<Source> json_lines_source(InputFile& file) {
  return std::make_unique<JsonLinesSource>(file);
}

}  // namespace semisup
