#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"

// Weka's format: "@relation NAME", "@attribute NAME TYPE" for each column, "@data", and the rows.
// A row is "VALUE, VALUE, …" or, if it is sparse, "{INDEX VALUE, …}". % starts a comment.

namespace semisup {
namespace {

/// Takes one line apart.
class ArffLine {
 public:
  ArffLine(std::string_view text, Place place) : rest_(trim(text)), place_(place) {}

  bool done() const { return rest_.empty() || rest_.starts_with('%'); }

  bool take(std::string_view mark) {
    const bool found = drop_prefix(rest_, mark);
    rest_ = trim(rest_);
    return found;
  }

  /// A value in quotes, or else the text up to one of `ends`.
  std::string value(std::string_view ends) {
    std::string text;
    if (rest_.find_first_of("'\"") == 0) {
      text = quoted();
    } else {
      std::size_t end = 0;
      // A % inside a value, as in 5%, starts no comment.
      while (end < rest_.size() && ends.find(rest_[end]) == std::string_view::npos &&
             (rest_[end] != '%' || (end > 0 && rest_[end - 1] > ' '))) {
        ++end;
      }
      text = rest_.substr(0, end);
      rest_.remove_prefix(end);
    }
    if (text.size() > max_cell_bytes) {
      fail("{}: a value is longer than the limit, {} bytes", place_.text(), max_cell_bytes);
    }
    rest_ = trim(rest_);
    return std::string(trim(text));
  }

  /// After a value in braces: false at the closing one.
  bool has_more() {
    if (take("}")) return false;
    take(",");
    if (done()) refuse("a brace is never closed");
    return true;
  }

  [[noreturn]] void refuse(std::string_view why) const { fail("{}: {}", place_.text(), why); }

 private:
  std::string quoted() {
    std::string text;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      char letter = rest_[at];
      if (letter == rest_[0]) {
        rest_.remove_prefix(at + 1);
        return text;
      }
      if (letter == '\\' && at + 1 < rest_.size()) {
        letter = rest_[++at];
        letter = letter == 'n' || letter == 'r' ? '\n' : letter == 't' ? '\t' : letter;
      }
      text += letter;
    }
    refuse("a quote is never closed");
  }

  std::string_view rest_;
  Place place_;
};

class ArffSource final : public Source {
 public:
  explicit ArffSource(InputFile& file) : file_(file) {
    LineReader lines(file);
    while (const std::optional<std::string_view> text = lines.next()) {
      ArffLine line(*text, lines.place());
      if (line.done()) continue;
      const std::string keyword = folded(line.value(" \t"));
      if (keyword == "@attribute") {
        add_attribute(line);
      } else if (keyword == "@data" && !attributes_.empty()) {
        if (!line.done()) line.refuse("the rows must start on the line after @data");
        data_line_ = lines.place().line;
        if (layout_.types.back() == CellType::category)
          layout_.usual_label = attributes_.size() - 1;
        return;
      } else if (keyword != "@relation") {
        line.refuse(fmt::format("an ARFF file needs @attribute here, not {}", excerpt(keyword)));
      }
    }
    fail("{} has no line @data, which an ARFF file needs", file.name());
  }

  const std::string& name() const override { return file_.name(); }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return file_.fraction_read(); }

  void for_each_row(const RowVisitor& visit, bool /*with_last_blanks*/) override {
    LineReader lines(file_);
    std::vector<std::string> values;
    Row row{std::vector<std::string_view>(attributes_.size())};
    while (const std::optional<std::string_view> text = lines.next()) {
      row.place = lines.place();
      ArffLine line(*text, row.place);
      if (row.place.line <= data_line_ || line.done()) continue;
      values.clear();
      line.take("{") ? read_sparse(line, values) : read_dense(line, values);
      if (!line.done())
        line.refuse("a weight in braces is not read; make it a column, for " + option("weight"));
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] == "?") values[i].clear();
        check_value(line, i, values[i]);
        row.cells[i] = values[i];
      }
      visit(row);
    }
  }

 private:
  struct Attribute {
    /// What a sparse row means by leaving it out.
    std::string zero;
    std::unordered_set<std::string> allowed{};
  };

  void add_attribute(ArffLine& line) {
    if (attributes_.size() == max_table_columns) {
      line.refuse(fmt::format("there are more columns than the limit, {}", max_table_columns));
    }
    layout_.header.push_back(line.value(" \t{"));
    Attribute& attribute = attributes_.emplace_back();
    if (line.take("{")) {
      while (line.has_more()) {
        const std::string value = line.value(",}");
        if (attribute.allowed.empty()) attribute.zero = value;
        attribute.allowed.insert(value);
      }
      layout_.types.push_back(CellType::category);
      return;
    }
    const std::string type = folded(line.value(" \t["));
    const bool numeric = type == "numeric" || type == "real" || type == "integer";
    if (!numeric && type != "string" && type != "date") {
      line.refuse(fmt::format("the type {} is not numeric, string, date or a list in braces",
                              excerpt(type)));
    }
    if (numeric) attribute.zero = "0";
    layout_.types.push_back(numeric ? CellType::number : CellType::unknown);
  }

  void read_dense(ArffLine& line, std::vector<std::string>& values) const {
    for (bool more = true; more && values.size() < attributes_.size();) {
      values.push_back(line.value(",\t"));
      more = line.take(",") || !line.done();
    }
    if (values.size() < attributes_.size() || (!line.done() && !ArffLine(line).take("{"))) {
      line.refuse(
          fmt::format("the row needs {}, parted by commas", count_of(attributes_.size(), "value")));
    }
  }

  void read_sparse(ArffLine& line, std::vector<std::string>& values) const {
    const auto fill_to = [&](std::size_t size) {
      while (values.size() < size) values.push_back(attributes_[values.size()].zero);
    };
    while (line.has_more()) {
      const std::string word = line.value(" \t,}");
      std::size_t index = 0;
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
      if (error != std::errc{} || *end != '\0' || index < values.size() ||
          index >= attributes_.size()) {
        line.refuse(fmt::format("{} is not an index; they must rise, from 0 to {}", excerpt(word),
                                attributes_.size() - 1));
      }
      fill_to(index);
      values.push_back(line.value(",}"));
    }
    fill_to(attributes_.size());
  }

  void check_value(const ArffLine& line, std::size_t column, const std::string& value) const {
    const CellType type = layout_.types[column];
    if (value.empty() || type == CellType::unknown) return;
    if (type == CellType::number ? parse_number(value) || value == "NaN"
                                 : attributes_[column].allowed.contains(value))
      return;
    line.refuse(fmt::format("the column {} holds {}, which its @attribute does not allow",
                            excerpt(layout_.header[column]), excerpt(value)));
  }

  InputFile& file_;
  TableLayout layout_;
  std::vector<Attribute> attributes_;
  std::size_t data_line_ = 0;
};

}  // namespace

std::unique_ptr<Source> arff_source(InputFile& file) { return std::make_unique<ArffSource>(file); }

}  // namespace semisup
