#include <semisup/outputs.hpp>

#include "formats/sources.hpp"
#include "formats/workbook_values.hpp"
#include "io/reading.hpp"
#include "io/workbooks.hpp"

namespace semisup::testing {
namespace {

using Lines = std::vector<Names>;

std::string word_cell(std::string_view text) {
  return fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text);
}

std::string number_cell(std::string_view digits, int style = 0) {
  return fmt::format(R"(<c s="{}"><v>{}</v></c>)", style, digits);
}

/// A header x, and these rows below it.
std::string sheet_below_x(const Names& rows) {
  std::string xml = "<worksheet><sheetData><row>" + word_cell("x") + "</row>";
  for (const std::string& row : rows)
    xml += row.starts_with("<row") ? row : fmt::format("<row>{}</row>", row);
  return xml + "</sheetData></worksheet>";
}

/// The header, and then each row.
Lines lines_in(const std::filesystem::path& path, const ReadOptions& options = {}) {
  InputFile file(path);
  const std::unique_ptr<Source> source = open_source(file, detect_format(file), options);
  Lines lines{source->layout().header};
  source->for_each_row([&](const Row& row) { lines.push_back(row.texts()); }, false);
  return lines;
}

Names cells_below_x(const WorkbookXml& book, const ReadOptions& options = {}) {
  Names cells;
  for (const Names& line : lines_in(Scratch().put("a.xlsx", book.packed()), options))
    cells.push_back(line[0]);
  return {cells.begin() + 1, cells.end()};
}

auto book_refused(const WorkbookXml& book, std::string_view words,
                  const ReadOptions& options = {}) {
  return fails_with([&] { cells_below_x(book, options); }, words);
}

/// With another unpacked size for the worksheet, in its own header and in the archive's directory.
std::string claiming_size(std::string bytes, std::uint32_t size) {
  const std::string_view name = "xl/worksheets/a.xml";
  for (const std::size_t at : {bytes.find(name) - 8, bytes.rfind(name) - 22}) {
    for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<char>(size >> (8 * i));
  }
  return bytes;
}

const std::filesystem::path workbook_samples = "tests/io/samples/workbooks";

}  // namespace

BOOST_AUTO_TEST_SUITE(workbooks)

BOOST_AUTO_TEST_CASE(what_openpyxl_and_libreoffice_saved_reads_as_the_user_sees_it) {
  const Lines seen{
      {"code", "zip", "day", "moment", "clock", "share", "paid", "note", "mass", "label"},
      {"01", "00501", "2024-02-29", "2024-02-29 13:30:05", "08:15:00", "0.25", "TRUE", "=x", "1.5",
       "01"},
      {"1.10", "10001", "1999-12-31", "2000-01-01 00:00:00", "23:59:59", "1", "FALSE",
       "two\nlines & <b>", "-2000", "é"},
      {"", "", "", "", "", "", "", "", "", ""},
      {"2E2", "02134", "1904-03-01", "", "", "#N/A", "", "bold and plain", "0.001", ""}};
  BOOST_TEST((lines_in(workbook_samples / "openpyxl.xlsx") == seen));
  // LibreOffice has worked out the formulas of the second tab.
  BOOST_TEST((lines_in(workbook_samples / "libreoffice.xlsx") == seen));
  BOOST_TEST(
      (lines_in(workbook_samples / "libreoffice.xlsx", {.tab = "sums"}) ==
       Lines{{"x", "twice", "label"}, {"1.5", "3", "low"}, {"4", "8", "high"}, {"7", "14", ""}}));
  BOOST_TEST(fails_with([] { lines_in(workbook_samples / "openpyxl.xlsx", {.tab = "Sums"}); },
                        "cell B2: the formula has no stored value"));
  const Dataset data = read_dataset(workbook_samples / "libreoffice.xlsx");
  BOOST_TEST(mentions(data.notes, "read the worksheet 'Orders'"));
  BOOST_TEST(mentions(data.notes, "took line 4 as the header"));
}

BOOST_AUTO_TEST_CASE(a_sheet_that_they_filled_in_loses_nothing) {
  for (const char* name : {"sheet-openpyxl.xlsx", "sheet-libreoffice.xlsx"}) {
    const Dataset data =
        read_dataset(workbook_samples / "parts.csv", {.label_files = {workbook_samples / name}});
    BOOST_TEST(labels_of(data) == (Names{"01", "=x", "01", "=x", "1.10", "né"}));
    BOOST_TEST(arma::accu(data.problem.audited) == 1);
    BOOST_TEST(arma::accu(data.problem.suggested) == 3);
    BOOST_TEST(fails_with([&] { check_output(workbook_samples / name, Output::sheet); },
                          "not overwritten"));
  }
}

BOOST_AUTO_TEST_CASE(a_format_says_what_a_number_is) {
  WorkbookXml book{.styles = R"(<styleSheet><numFmts>
      <numFmt numFmtId="164" formatCode="0.0&quot; days&quot;;[Red]\-0\ \m"/>
      <numFmt numFmtId="165" formatCode="[$-409]D\-MMM"/><numFmt numFmtId="166" formatCode="[h]:mm"/>
      </numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/>
      <xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="22"/></cellXfs>
      <dxfs><dxf><numFmt numFmtId="164" formatCode="yy"/></dxf></dxfs></styleSheet>)"};
  book.sheet = sheet_below_x({number_cell("0.10000000000000001"), number_cell("3", 1),
                              number_cell("59", 2), number_cell("61", 2), number_cell("1.5", 3),
                              number_cell("45322.999999999993", 4), number_cell("-1", 2),
                              number_cell("12345678901234567")});
  BOOST_TEST(cells_below_x(book) == (Names{"0.1", "3", "1900-02-28", "1900-03-01", "129600",
                                           "2024-02-01 00:00:00", "-1", "12345678901234567"}));
  book.tabs.insert(10, R"(<workbookPr date1904="1"/>)");
  BOOST_TEST(cells_below_x(book)[2] == "1904-02-29");
  for (int day = 61; day < 80'000; day += 97) {
    const double serial = day + day % 24 / 24.0;
    BOOST_TEST(std::abs(*serial_of_date(*date_of_serial(serial, true)) - serial) < 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(strings_come_in_runs_with_escapes_and_prefixes) {
  const WorkbookXml book{
      .sheet =
          R"(<x:worksheet><x:sheetData><x:row r="2"><x:c r="C2" t="s"><x:v>0</x:v></x:c></x:row>
        <x:row><x:c r="C3" t="s"><x:v>1</x:v></x:c></x:row><x:row><x:c r="C4" t="s"><x:v>2</x:v></x:c>
        </x:row><x:row r="6"><x:c r="C6" t="str"><x:f>A1</x:f><x:v>'+ve</x:v></x:c></x:row>
        <x:row r="9"><x:c r="C9" t="str"><x:f>""</x:f><x:v/></x:c></x:row></x:sheetData></x:worksheet>)",
      .strings =
          R"(<sst><si><t>x</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></si>
        <si><t> a_x000D_&#10;b_x005F_x0041_ _x00e9_ </t></si></sst>)"};
  BOOST_TEST(cells_below_x(book) == (Names{"東京", "a\nb_x0041_ é", "", "+ve"}));
}

BOOST_AUTO_TEST_CASE(its_numbers_have_no_decimal_mark_to_misread) {
  const Dataset german = read_text("x;label\n1,5;A\n1.234,5;B\n");
  const std::string bytes = WorkbookXml{sheet_below_x({number_cell("1.234")})}.packed();
  BOOST_TEST(rows_of(read_for(german, bytes))[0] == 1.234);
}

BOOST_AUTO_TEST_CASE(an_empty_row_stays_empty_when_files_are_joined) {
  const Scratch scratch;
  const WorkbookXml book{sheet_below_x({number_cell("5"), "", number_cell("6")})};
  const Dataset data = read_datasets(
      {scratch.put("a.csv", "label,x\nA,1\nB,3\n"), scratch.put("b.xlsx", book.packed())});
  BOOST_TEST(distance(rows_of(data), arma::vec{1, 3, 5, -99, 6}) == 0);
}

BOOST_AUTO_TEST_CASE(the_tab_is_the_first_that_shows_or_the_one_named) {
  WorkbookXml book{.sheet = sheet_below_x({word_cell("first")}),
                   .tabs = R"(<workbook><sheets><sheet name="Chart" r:id="rId9"/>
                     <sheet name="Old" state="hidden" r:id="rId1"/><sheet name="New" r:id="rId2"/>
                     </sheets></workbook>)",
                   .second_sheet = sheet_below_x({word_cell("second")})};
  BOOST_TEST(cells_below_x(book) == Names{"second"});
  BOOST_TEST(cells_below_x(book, {.tab = "old"}) == Names{"first"});
  BOOST_TEST(book_refused(book, "it has 'Old' and 'New'", {.tab = "Older"}));
  book.tabs.erase(book.tabs.find("hidden"), 6);
  BOOST_TEST(refused(book.packed(), "chooses another, such as 'New'"));
  BOOST_TEST(refused("x,label\n1,A\n", "not a workbook", {.tab = "Old"}));

  // If the data is no workbook, the tab is that of the labels.
  const ReadOptions options{.label_files = {workbook_samples / "libreoffice.xlsx"}, .tab = "Sums"};
  BOOST_TEST(labels_of(read_text("y\n1\n5\n6\n", options)) == (Names{"low", "high", "?"}));
}

BOOST_AUTO_TEST_CASE(damage_is_named) {
  const std::string whole = WorkbookXml{sheet_below_x({number_cell("1")})}.packed();
  BOOST_TEST(refused(whole.substr(0, whole.size() / 2), "cut off"));
  BOOST_TEST(refused("x,label\n1,A\n", "not an .xlsx workbook", {}, "data.xlsx"));
  BOOST_TEST(refused("\xD0\xCF\x11\xE0", "save it as .xlsx"));
  const std::vector<PackagePart> other{{"xl/workbook.bin", "officeDocument", "", "<a/>"}};
  BOOST_TEST(refused(pack_workbook(other).finish(""), "no .xlsx workbook"));
  BOOST_TEST(book_refused({"<worksheet><sheetData>"}, "damaged"));
  BOOST_TEST(book_refused({"<worksheet/>"}, "is empty"));
  BOOST_TEST(book_refused({sheet_below_x({R"(<c t="s"><v>0</v></c>)"})}, "a text that it lacks"));
  BOOST_TEST(book_refused({sheet_below_x({R"(<row r="1"/>)"})}, "out of place"));
  BOOST_TEST(book_refused({sheet_below_x({R"(<c r="B2"/><c r="A2"/>)"})}, "out of place"));
}

BOOST_AUTO_TEST_CASE(what_is_past_a_limit_is_refused) {
  const std::string whole = WorkbookXml{sheet_below_x({number_cell("1")})}.packed();
  BOOST_TEST(
      refused(claiming_size(whole, 4'000'000'001), "unpacks to more than the limit, 4.0 GB"));
  BOOST_TEST(refused(claiming_size(whole, 20), "damaged"));
  const std::string long_string = "<sst><si><t>" + std::string(999'000, 'a') + "</t></si></sst>";
  BOOST_TEST(
      book_refused({sheet_below_x({repeated(R"(<c t="s"><v>0</v></c>)", 5000)}), long_string},
                   "unpacks to more than the limit"));
  BOOST_TEST(
      book_refused({sheet_below_x({word_cell(std::string(1'000'001, 'a'))})}, "longer than"));
  BOOST_TEST(
      book_refused({sheet_below_x({R"(<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>)"})},
                   "apart from the table"));
  BOOST_TEST(book_refused({R"(<!DOCTYPE a [<!ENTITY b "c">]><worksheet/>)"}, "document type"));
  BOOST_TEST(book_refused({repeated("<a>", 100)}, "nested too deep"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
