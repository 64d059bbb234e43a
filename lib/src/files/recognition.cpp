#include "files/recognition.hpp"

#include <algorithm>
#include <semisup/error.hpp>

#include "bytes/stamp.hpp"
#include "formats/package_writer.hpp"
#include "formats/sources.hpp"
#include "formats/xml_package.hpp"
#include "joins/sheet_columns.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// Whether `test` holds for the table in the file; unset if there is none to read.
std::optional<bool> test_table(const std::filesystem::path& file,
                               const std::function<bool(Table&)>& test) {
  try {
    InputFile input(file);
    const Format format = detect_format(input);
    // A workbook may hold work that is in none of the table's cells.
    if (format == Format::xlsx && !XmlPackage(input).has_comment(own_package_comment)) return false;
    const bool is_typed = format == Format::xlsx || format == Format::json_lines;
    Table table(open_source(input, is_typed ? format : Format::table, {}));
    return test(table);
  } catch (const DataError&) {
    return {};
  }
}

bool has_contents(const std::filesystem::path& file) {
  std::error_code error;
  return file != "-" && std::filesystem::is_regular_file(file, error) &&
         std::filesystem::file_size(file, error) > 0;
}

bool is_unfilled_sheet(Table& table) {
  const std::optional<std::size_t> label = table.find("label");
  bool unfilled = label && SheetColumns::of(table);
  table.for_each_row([&](const Row& row) { unfilled = unfilled && row.text(*label).empty(); });
  return unfilled;
}

/// Whether it has only the columns of plain predictions, and each class is the one that its line's
/// status and probabilities give.
bool is_plain_predictions(Table& table) {
  const std::vector<std::string>& names = table.names();
  const std::size_t at = std::ranges::find(names, "predicted") - names.begin();
  const auto is_own = [](const std::string& name) {
    return name.starts_with("p_") || is_top_name(name) || name == "reason";
  };
  if (names[0] != "row" || at > 2 || names.size() < at + 5 || names[at + 2] != "status" ||
      !std::all_of(names.begin() + at + 3, names.end(), is_own)) {
    return false;
  }
  bool agrees = true;
  table.for_each_row([&](const Row& row) {
    const std::string_view status = row.cells[at + 2];
    const std::string predicted = row.text(at);
    if (predicted.empty()) return;
    std::optional<std::size_t> own = table.find("p_" + predicted);
    for (std::size_t i = at + 3; !own && i + 1 < names.size(); i += 2) {
      if (is_top_name(names[i]) && row.text(i) == predicted) own = i + 1;
    }
    agrees = agrees && own && row.text(*own) == row.text(at + 1) && status != "unsure";
  });
  return agrees;
}

bool starts_like(const std::filesystem::path& file, std::string_view mark) {
  try {
    return InputFile(file).start(512).find(mark) != std::string::npos;
  } catch (const DataError&) {
    return false;
  }
}

}  // namespace

bool is_replaceable(const std::filesystem::path& file, Output kind) {
  if (!has_contents(file) || has_stamp(file, kind)) return true;
  // A copy has no stamp, nor has the output of 0.2.0, but most kinds show what they are.
  switch (kind) {
    case Output::model:
      return starts_like(file, "semisup model ");
    case Output::summary:
      return starts_like(file, "\n  \"semisup\": \"");
    case Output::report:
      return starts_like(file, R"(<meta name="generator" content="semisup)");
    case Output::sheet:
      return test_table(file, is_unfilled_sheet).value_or(false);
    case Output::predictions:
      return test_table(file, is_plain_predictions).value_or(false);
    default:
      return false;
  }
}

}  // namespace semisup
