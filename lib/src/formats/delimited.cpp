#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/row_reader.hpp"
#include "formats/sources.hpp"
#include "formats/table_layout.hpp"

namespace semisup {
namespace {

class DelimitedSource final : public Source {
 public:
  DelimitedSource(InputFile& file, const ReadOptions& options, std::string_view comment_marks)
      : file_(file),
        layout_(find_layout(file, options, comment_marks)),
        has_header_(options.header),
        comment_marks_(comment_marks) {
    for (std::size_t i = 0; !has_header_ && i < layout_.header.size(); ++i) {
      layout_.header[i] = std::to_string(i + 1);
    }
  }

  const std::string& name() const override { return file_.name(); }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return file_.fraction_read(); }

  void for_each_row(const RowVisitor& visit, bool with_last_blanks) override {
    const std::size_t width = layout_.header.size();
    // A header may end in delimiters that the rows leave off.
    std::size_t named = width;
    while (named > 1 && layout_.header[named - 1].empty()) --named;
    RowReader reader(file_, layout_.delimiter, layout_.first_line, comment_marks_);
    if (has_header_) reader.next();
    Row blank{std::vector<std::string_view>(width)};
    std::size_t blanks = 0;
    while (Row* row = reader.next()) {
      if (!with_last_blanks && row->blank()) {
        // An empty line is a row only where rows have no delimiters.
        if ((row->cells.size() > 1 || width == 1) && blanks++ == 0) blank.place = row->place;
        continue;
      }
      for (; blanks > 0; --blanks, ++blank.place.line) visit(blank);
      while (row->cells.size() > width && row->cells.back().empty()) row->cells.pop_back();
      if (row->cells.size() >= named && row->cells.size() < width) row->cells.resize(width);
      if (row->cells.size() != width) {
        fail("{} has {}, but line {} has {}; {}", row->place.text(),
             count_of(row->cells.size(), "cell"), layout_.first_line, width,
             row->cells.size() > width ? "a cell that holds the delimiter needs quotes"
                                       : "an empty cell still needs its delimiter");
      }
      visit(*row);
    }
  }

 private:
  InputFile& file_;
  TableLayout layout_;
  bool has_header_;
  std::string comment_marks_;
};

}  // namespace

std::unique_ptr<Source> delimited_source(InputFile& file, const ReadOptions& options,
                                         std::string_view comment_marks) {
  return std::make_unique<DelimitedSource>(file, options, comment_marks);
}

}  // namespace semisup
