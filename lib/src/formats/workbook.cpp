#include <algorithm>
#include <map>

#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/sources.hpp"
#include "formats/table_layout.hpp"
#include "formats/worksheet.hpp"

namespace semisup {
namespace {

using PackageLinks = std::vector<XmlPackage::Link>;

/// Empty if there is none.
std::string linked_part(const PackageLinks& links, std::string_view type) {
  const auto found = std::ranges::find(links, type, &XmlPackage::Link::type);
  return found != links.end() ? found->part : "";
}

/// The worksheets in the order of their tabs. Charts have tabs too, and are left out.
class WorkbookTabs final : public XmlVisitor {
 public:
  struct Tab {
    std::string name;
    std::string part;
    bool hidden;
  };

  explicit WorkbookTabs(const PackageLinks& links) {
    for (const auto& [id, type, part] : links) {
      if (type == "worksheet") parts_[id] = part;
    }
  }

  void open(std::string_view element, XmlAttributes attributes) override {
    if (element == "workbookPr")
      since_1904 = since_1904 || attributes["date1904"] == "1" || attributes["date1904"] == "true";
    if (element != "sheet") return;
    if (const auto link = parts_.extract(std::string(attributes["id"]))) {
      tabs.push_back({workbook_unescaped(attributes["name"]), link.mapped(),
                      attributes["state"].ends_with("idden")});
    }
  }

  /// The one that is asked for, or else the first that a spreadsheet shows.
  const Tab& chosen(const XmlPackage& package, const std::optional<std::string>& name) const {
    const auto found = std::ranges::find_if(tabs, [&](const Tab& tab) {
      return name ? folded(trim(tab.name)) == folded(trim(*name)) : !tab.hidden;
    });
    if (found != tabs.end()) return *found;
    if (!name || tabs.empty()) fail("{} shows no worksheet", package.name());
    std::vector<std::string> names;
    std::ranges::transform(tabs, std::back_inserter(names), &Tab::name);
    fail("{} has no worksheet {} for {}; it has {}", package.name(), excerpt(*name), option("tab"),
         excerpts(names));
  }

  std::vector<Tab> tabs;
  bool since_1904 = false;

 private:
  std::map<std::string, std::string> parts_;
};

class CellStyles final : public XmlVisitor {
 public:
  void open(std::string_view element, XmlAttributes attributes) override {
    // Named and conditional styles have elements of the same names.
    if (element == "numFmts" || element == "cellXfs") list_ = element;
    const std::size_t id = parse_count(attributes["numFmtId"]).value_or(0);
    if (list_ == "numFmts" && element == "numFmt")
      spelled_[id] = NumberStyle::of_code(attributes["formatCode"]);
    if (list_ == "cellXfs" && element == "xf")
      styles.push_back(spelled_.contains(id) ? spelled_[id] : NumberStyle::built_in(id));
  }

  void close(std::string_view element) override {
    if (element == list_) list_.clear();
  }

  std::vector<NumberStyle> styles;

 private:
  std::string list_;
  std::map<std::size_t, NumberStyle> spelled_;
};

WorkbookTables read_workbook_tables(XmlPackage& package, const PackageLinks& links,
                                    bool since_1904) {
  WorkbookTables tables{.since_1904 = since_1904};
  if (const std::string part = linked_part(links, "sharedStrings"); !part.empty())
    tables.strings = read_shared_strings(package, part);
  if (const std::string part = linked_part(links, "styles"); !part.empty()) {
    CellStyles parser;
    package.parse(part, parser);
    tables.styles = std::move(parser.styles);
  }
  return tables;
}

/// A column is text if it holds numbers, and all of them as text.
std::vector<CellType> stored_types(Grid& grid, std::size_t first_line, std::size_t width) {
  std::vector<CellType> types(width, CellType::unknown);
  std::vector<bool> has_numbers(width);
  grid.go_to(first_line);
  while (const Row* row = grid.next()) {
    for (std::size_t i = 0; i < width; ++i) {
      if (row->has_numbers(i)) has_numbers[i] = true;
      if (has_numbers[i] || parse_number(row->cells[i]))
        types[i] = has_numbers[i] ? CellType::unknown : CellType::text;
    }
  }
  return types;
}

}  // namespace

std::unique_ptr<Source> workbook_source(InputFile& file, const ReadOptions& options) {
  XmlPackage package(file);
  const std::string book = linked_part(package.links(), "officeDocument");
  if (!book.ends_with(".xml")) {
    fail(
        "{} is a zip archive, as .ods, .xlsb and .npz files are, but no .xlsx workbook; save the "
        "data as .xlsx, CSV or .npy",
        file.name());
  }
  const PackageLinks links = package.links(book);
  WorkbookTabs tabs(links);
  package.parse(book, tabs);
  const WorkbookTabs::Tab& tab = tabs.chosen(package, options.tab);
  std::unique_ptr<Grid> grid =
      read_worksheet(package, tab.part, read_workbook_tables(package, links, tabs.since_1904));

  std::vector<std::string> others;
  for (const WorkbookTabs::Tab& other : tabs.tabs) {
    if (&other != &tab && !other.hidden) others.push_back(other.name);
  }
  grid->go_to(1);
  if (!others.empty() && grid->next() == nullptr) {
    fail("the worksheet {} of {} is empty; choose {} with {}", excerpt(tab.name), file.name(),
         others.size() > 1 ? "one of " + excerpts(others) : excerpt(others[0]), option("tab"));
  }
  TableLayout layout = find_layout(*grid, options);
  layout.types =
      stored_types(*grid, layout.first_line + (options.header ? 1 : 0), layout.header.size());
  layout.tab = tab.name;
  if (!options.tab) layout.other_tabs = std::move(others);
  return grid_source(std::move(grid), std::move(layout), options.header);
}

}  // namespace semisup
