#include "formats/frame_source.hpp"

#include <cmath>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

class FrameSource final : public Source {
 public:
  FrameSource(FrameData frame, Context context)
      : frame_(std::move(frame)), context_(std::move(context)) {
    if (frame_.columns.empty()) fail("{} has no columns", name());
    if (frame_.columns.size() > max_table_columns) {
      fail("{} has more columns than the limit, {}", name(), max_table_columns);
    }
    layout_.unreadable = frame_.unreadable;
    for (const FrameColumn& column : frame_.columns) {
      if (!is_text(column.name)) fail("{}: the name of a column is not UTF-8 text", name());
      layout_.header.emplace_back(trim(column.name));
      layout_.types.push_back(column.type);
      for (std::size_t i = 0; i < column.texts.size(); ++i) {
        if (is_text(column.texts[i]) && column.texts[i].size() <= max_cell_bytes) continue;
        fail(
            "{}, column {}: {} is not UTF-8 text of at most {} bytes, or holds a zero byte; {} "
            "leaves the column out",
            name(), excerpt(column.name), excerpt(column.texts[i]), max_cell_bytes,
            option("ignore"));
      }
    }
  }

  const std::string& name() const override { return frame_.name; }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return (row_.place.line + 1.0) / frame_.rows; }

  void for_each_row(const RowVisitor& visit, bool /*with_last_blanks*/) override {
    const std::size_t width = frame_.columns.size();
    row_ = {std::vector<std::string_view>(width),
            {name(), 0, "row"},
            std::vector<std::span<const double>>(width)};
    for (std::size_t i = 0; i < frame_.rows; ++i) {
      if (i % 256 == 0) check_stop(context_);
      row_.place.line = i;
      for (std::size_t j = 0; j < width; ++j) {
        const FrameColumn& column = frame_.columns[j];
        const std::span<const double> numbers = column.numbers;
        if (column.type == CellType::list) {
          row_.numbers[j] =
              numbers.subspan(column.starts[i], column.starts[i + 1] - column.starts[i]);
        } else if (!numbers.empty()) {
          row_.numbers[j] = numbers.subspan(i, std::isnan(numbers[i]) ? 0 : 1);
        } else {
          row_.cells[j] = trim(column.texts[column.codes.empty() ? i : column.codes[i]]);
        }
      }
      visit(row_);
    }
  }

 private:
  FrameData frame_;
  Context context_;
  TableLayout layout_;
  Row row_;
};

}  // namespace

std::unique_ptr<Source> frame_source(FrameData frame, Context context) {
  return std::make_unique<FrameSource>(std::move(frame), std::move(context));
}

}  // namespace semisup
