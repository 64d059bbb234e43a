#include "formats/workbook_writer.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "formats/csv_cell.hpp"
#include "formats/package_writer.hpp"
#include "formats/workbook_values.hpp"

namespace semisup {
namespace {

constexpr std::string_view spreadsheet_namespace =
    R"(xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main")";

/// In the order of cell_styles_xml().
enum CellLook { default_look, plain_look, header_look, text_look, date_look, date_and_time_look };

std::string cell_styles_xml(bool wraps) {
  std::string looks = R"(<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>)";
  for (const auto& [format, font] : {std::pair(0, 0), {0, 1}, {49, 0}, {164, 0}, {165, 0}}) {
    looks += fmt::format(
        R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" )"
        R"(applyFont="1" applyAlignment="1">{}</xf>)",
        format, font, wraps ? R"(<alignment vertical="top" wrapText="1"/>)" : "");
  }
  return fmt::format(
      R"(<styleSheet {0}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>)"
      R"(<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>)"
      R"(<fonts count="2"><font>{1}</font><font><b/>{1}</font></fonts>)"
      R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
      R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>)"
      R"(</cellStyleXfs><cellXfs count="6">{2}</cellXfs><cellStyles count="1">)"
      R"(<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
      spreadsheet_namespace, R"(<sz val="11"/><name val="Calibri"/>)", looks);
}

std::string text_cell_xml(std::string_view place, CellLook look, std::string_view text) {
  // Text that looks guarded gets another guard, as reading takes one off.
  std::string stored = (without_formula_guard(text) != text ? "'" : "") + workbook_escaped(text);
  boost::replace_all(stored, "&", "&amp;");
  boost::replace_all(stored, "<", "&lt;");
  boost::replace_all(stored, ">", "&gt;");
  return fmt::format(
      R"(<c r="{}" s="{}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>)", place,
      static_cast<int>(look), stored);
}

/// A drop-down's own list holds only 255 letters and no commas, so a hidden worksheet has them.
std::string choices_xml(const std::vector<std::string>& choices) {
  std::string rows;
  for (std::size_t line = 1; line <= choices.size(); ++line) {
    rows += fmt::format(R"(<row r="{}">{}</row>)", line,
                        text_cell_xml(fmt::format("A{}", line), text_look, choices[line - 1]));
  }
  return fmt::format("<worksheet {}><sheetData>{}</sheetData></worksheet>", spreadsheet_namespace,
                     rows);
}

/// All but the rows, whose part comes last.
ZipWriter start_workbook(const std::optional<std::vector<std::string>>& choices) {
  const bool offers = choices && !choices->empty();
  const std::string tabs = fmt::format(
      R"(<workbook {} xmlns:r="{}"><bookViews><workbookView/></bookViews><sheets>)"
      R"(<sheet name="Sheet1" sheetId="1" r:id="rId{}"/>{}</sheets></workbook>)",
      spreadsheet_namespace, office_links, offers ? 3 : 2,
      offers ? R"(<sheet name="choices" sheetId="2" state="hidden" r:id="rId2"/>)" : "");
  std::vector<PackagePart> parts{
      {"xl/workbook.xml", "officeDocument", "sheet.main", tabs},
      {"xl/styles.xml", "styles", "styles", cell_styles_xml(choices.has_value())}};
  if (offers)
    parts.push_back({"xl/worksheets/sheet2.xml", "worksheet", "worksheet", choices_xml(*choices)});
  parts.push_back({"xl/worksheets/sheet1.xml", "worksheet", "worksheet", ""});
  return pack_workbook(parts);
}

}  // namespace

WorkbookWriter::WorkbookWriter(std::string file, std::vector<std::string> header,
                               std::optional<std::vector<std::string>> choices)
    : file_(std::move(file)),
      header_(std::move(header)),
      choices_(std::move(choices)),
      widths_(header_.size()),
      archive_(start_workbook(choices_)) {
  if (header_.size() > worksheet_columns) {
    fail("{} would have {} columns, but a worksheet holds {}; write CSV", file_, header_.size(),
         worksheet_columns);
  }
  for (std::size_t column = 1; column <= header_.size(); ++column)
    letters_.push_back(column_letters(column));
  add_row(std::vector<Value>(header_.begin(), header_.end()));
}

void WorkbookWriter::add_row(std::span<const Value> values) {
  require_worksheet_room(file_, lines_++);
  pending_ += fmt::format(R"(<row r="{}">)", lines_);
  for (std::size_t column = 0; column < values.size(); ++column) add_cell(column, values[column]);
  pending_ += "</row>";
  if (pending_.size() > 1'000'000) flush();
}

void WorkbookWriter::add_cell(std::size_t column, const Value& value) {
  const std::string place = letters_[column] + std::to_string(lines_);
  const auto add_value = [&](CellLook look, std::string_view type, std::string_view stored) {
    pending_ += fmt::format(R"(<c r="{}" s="{}"{}><v>{}</v></c>)", place, static_cast<int>(look),
                            type, stored);
  };
  std::size_t width = 0;
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    if (choices_ && lines_ > 1 && column + 1 == header_.size() && text->empty())
      pending_ += fmt::format(R"(<c r="{}" s="{}"/>)", place, static_cast<int>(text_look));
    if (text->empty()) return;
    const std::string_view start = fitted(*text, column);
    const CellLook look = lines_ == 1 ? header_look : plain_look;
    pending_ += text_cell_xml(place, look, std::string(start) + (start == *text ? "" : "…"));
    width = text->size();
  } else if (const auto* date = std::get_if<Date>(&value)) {
    add_value(date->with_time ? date_and_time_look : date_look, "", fmt::to_string(date->serial));
    width = date->with_time ? 19 : 10;
  } else if (const bool* truth = std::get_if<bool>(&value)) {
    add_value(plain_look, R"( t="b")", *truth ? "1" : "0");
  } else {
    const std::string digits = fmt::to_string(std::get<double>(value));
    add_value(plain_look, "", digits);
    width = std::min<std::size_t>(digits.size(), 12);
  }
  widths_[column] = std::max(widths_[column], width);
}

std::string_view WorkbookWriter::fitted(std::string_view text, std::size_t column) const {
  // In units of UTF-16, less one for a guard and one for the sign of a cut.
  constexpr std::size_t longest = 32'765;
  std::size_t units = 0;
  for (std::size_t i = 0; text.size() > longest && i < text.size(); ++i) {
    const unsigned char byte = text[i];
    units += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80 ? 1 : 0;
    if (units <= longest) continue;
    if (choices_) return text.substr(0, i);
    fail("{}, line {}, column {}: {} is longer than a worksheet's cell, {} characters; write CSV",
         file_, lines_, excerpt(header_[column]), excerpt(text), longest);
  }
  return text;
}

std::string WorkbookWriter::worksheet_start() const {
  std::string columns;
  for (std::size_t column = 1; column <= widths_.size(); ++column) {
    const bool is_typed_in = choices_ && column == widths_.size();
    columns +=
        fmt::format(R"(<col min="{0}" max="{0}" width="{1}" style="{2}" customWidth="1"/>)", column,
                    is_typed_in ? 24 : std::clamp<std::size_t>(widths_[column - 1], 6, 60) + 2,
                    static_cast<int>(is_typed_in ? text_look : default_look));
  }
  return fmt::format(R"(<worksheet {}><sheetViews><sheetView workbookViewId="0">)"
                     R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>)"
                     R"(</sheetView></sheetViews><cols>{}</cols><sheetData>)",
                     spreadsheet_namespace, columns);
}

void WorkbookWriter::flush() {
  if (flushed_ == 0) pending_.insert(0, worksheet_start());
  flushed_ += pending_.size();
  if (flushed_ > max_workbook_bytes) {
    fail("{} would unpack to more than the limit, {}; write CSV", file_,
         size_in_words(max_workbook_bytes));
  }
  require_memory(3.0 * archive_.packed_bytes(), "writing " + file_, "write CSV");
  archive_.write(pending_);
  pending_.clear();
}

std::string WorkbookWriter::finish() {
  pending_ += "</sheetData>";
  if (choices_ && !choices_->empty()) {
    // It shows no error, so a class that is not in the list may be typed too.
    pending_ += fmt::format(
        R"(<dataValidations count="1"><dataValidation type="list" allowBlank="1" )"
        R"(showErrorMessage="0" sqref="{0}2:{0}{1}"><formula1>choices!$A$1:$A${2}</formula1>)"
        R"(</dataValidation></dataValidations>)",
        letters_.back(), std::max<std::size_t>(lines_, 2), choices_->size());
  }
  pending_ += "</worksheet>";
  flush();
  return std::move(archive_).finish(own_package_comment);
}

void require_worksheet_room(const std::string& file, std::size_t rows) {
  if (rows < worksheet_rows) return;
  fail("{} would have more rows than the {} that a worksheet holds; write CSV", file,
       worksheet_rows);
}

}  // namespace semisup
