#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

// Weka's format: "@relation NAME", "@attribute NAME TYPE" for each column, "@data", and the rows.
// A row is "VALUE, VALUE, …" or, if it is sparse, "{INDEX VALUE, …}". Spaces may stand for the
// commas. ? is a gap, unless it is in quotes, and % starts a comment.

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

  /// The same, but empty for a gap.
  std::string cell(std::string_view ends) {
    const bool bare = rest_.starts_with('?');
    std::string text = value(ends);
    return bare && text == "?" ? std::string() : text;
  }

  /// Whether a comma parts the values ahead. Other writers than Weka then leave values such as
  /// New York without quotes.
  bool has_commas() const {
    for (ArffLine ahead = *this; !ahead.done() && !ahead.take("}") && !ahead.take("{");) {
      if (ahead.take(",")) return true;
      ahead.value(" \t\r\n,{}");
    }
    return false;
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
        judge_sparsity(lines);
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
    Row row;
    // A sparse row leaves out each attribute's first value, which need not be "0".
    std::vector<std::size_t> always_listed;
    for (const Attribute& attribute : attributes_) {
      if (attribute.zero != "0") always_listed.push_back(row.cells.size());
      row.cells.emplace_back(attribute.zero);
    }
    Entries entries;
    std::vector<std::size_t> listed;
    while (const std::optional<std::string_view> text = lines.next()) {
      row.place = lines.place();
      ArffLine line(*text, row.place);
      if (row.place.line <= data_line_ || line.done()) continue;
      for (const std::size_t i : entries.columns) row.cells[i] = attributes_[i].zero;
      read_row(line, entries);
      for (std::size_t k = 0; k < entries.columns.size(); ++k)
        row.cells[entries.columns[k]] = entries.values[k];
      if (layout_.sparse) {
        listed.clear();
        std::ranges::set_union(entries.columns, always_listed, std::back_inserter(listed));
        row.listed = &listed;
      }
      visit(row);
    }
  }

 private:
  struct Attribute {
    /// What a sparse row means by leaving it out.
    std::string zero;
    bool is_nominal = false;
    std::unordered_set<std::string> allowed{};
  };

  /// The cells that a row spells out.
  struct Entries {
    std::vector<std::size_t> columns;
    std::vector<std::string> values;
  };

  void add_attribute(ArffLine& line) {
    if (attributes_.size() == max_table_columns) {
      line.refuse(fmt::format("there are more columns than the limit, {}", max_table_columns));
    }
    layout_.header.push_back(line.value(" \t{"));
    Attribute& attribute = attributes_.emplace_back();
    if (line.take("{")) {
      attribute.is_nominal = true;
      const std::string_view ends = line.has_commas() ? ",}" : " \t}";
      while (line.has_more()) {
        const std::string value = line.cell(ends);
        if (!value.empty() && Blanks({}).is_usual(value) &&
            std::ranges::count(layout_.literal, value) == 0)
          layout_.literal.push_back(value);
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
    layout_.types.push_back(numeric            ? CellType::number
                            : type == "string" ? CellType::text
                                               : CellType::unknown);
  }

  /// By the first rows, and the rule for a table's encoded features.
  void judge_sparsity(LineReader& lines) {
    constexpr std::size_t sampled_rows = 200;
    if (attributes_.size() <= 256) return;
    std::size_t rows = 0;
    std::size_t cells = 0;
    Entries entries;
    for (std::optional<std::string_view> text; rows < sampled_rows && (text = lines.next());) {
      ArffLine line(*text, lines.place());
      if (line.done()) continue;
      read_row(line, entries);
      cells += entries.columns.size();
      ++rows;
    }
    layout_.sparse = 8 * cells < rows * attributes_.size();
    // As a number, a word's {0, 1} gives the same feature, and stores no zeros.
    static const std::unordered_set<std::string> presence{"0", "1"};
    for (std::size_t i = 0; layout_.sparse && i + 1 < attributes_.size(); ++i) {
      if (attributes_[i].allowed == presence && !is_label_name(layout_.header[i]))
        layout_.types[i] = CellType::number;
    }
  }

  void read_row(ArffLine& line, Entries& entries) const {
    entries.columns.clear();
    entries.values.clear();
    line.take("{") ? read_sparse(line, entries) : read_dense(line, entries);
    if (!line.done())
      line.refuse("a weight in braces is not read; make it a column, for " + option("weight"));
    for (std::size_t k = 0; k < entries.columns.size(); ++k)
      check_value(line, entries.columns[k], entries.values[k]);
  }

  void read_dense(ArffLine& line, Entries& entries) const {
    const auto is_whole = [&](ArffLine& rest, std::string_view ends) {
      std::vector<std::string>& values = entries.values;
      values.clear();
      for (bool more = true; more && values.size() < attributes_.size();) {
        values.push_back(rest.cell(ends));
        more = rest.take(",") || !rest.done();
      }
      return values.size() == attributes_.size() && (rest.done() || ArffLine(rest).take("{"));
    };
    const ArffLine start = line;
    const auto is_whole_by_spaces = [&] {
      line = start;
      return is_whole(line, ", \t");
    };
    if (!is_whole(line, ",\t") && !is_whole_by_spaces()) {
      line.refuse(
          fmt::format("the row needs {}, parted by commas", count_of(attributes_.size(), "value")));
    }
    entries.columns.resize(attributes_.size());
    std::iota(entries.columns.begin(), entries.columns.end(), 0);
  }

  void read_sparse(ArffLine& line, Entries& entries) const {
    const std::string_view ends = line.has_commas() ? ",}" : " \t}";
    while (line.has_more()) {
      const std::string word = line.value(" \t,}");
      const std::size_t index = parse_count(word).value_or(attributes_.size());
      if (index >= attributes_.size() ||
          (!entries.columns.empty() && index <= entries.columns.back())) {
        line.refuse(fmt::format("{} is not an index; they must rise, from 0 to {}", excerpt(word),
                                attributes_.size() - 1));
      }
      entries.columns.push_back(index);
      entries.values.push_back(line.cell(ends));
    }
  }

  /// Empties it if it is a gap in another spelling.
  void check_value(const ArffLine& line, std::size_t column, std::string& value) const {
    const Attribute& attribute = attributes_[column];
    const bool is_free = !attribute.is_nominal && layout_.types[column] != CellType::number;
    if (value.empty() || is_free ||
        (attribute.is_nominal ? attribute.allowed.contains(value)
                              : parse_number(value).has_value()))
      return;
    if (value == "?" || (value == "NaN" && !attribute.is_nominal)) return value.clear();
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
