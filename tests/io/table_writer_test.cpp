#include <semisup/job.hpp>
#include <semisup/method.hpp>

#include "core/random.hpp"
#include "files/table_writer.hpp"
#include "formats/sources.hpp"
#include "io/reading.hpp"

namespace semisup::testing {
namespace {

void write_cells(const std::filesystem::path& file, const Names& cells, OutputColumn::Typing typing,
                 Output kind = Output::table) {
  TableWriter writer(file, kind, {{"x", typing}, {"label"}});
  writer.write(cells.size(), [&](std::size_t row, TextList& line) {
    line.push_back(cells[row]);
    line.push_back("A");
  });
  writer.commit();
}

Names first_cells(const std::filesystem::path& path) {
  InputFile file(path);
  Names cells;
  open_source(file, detect_format(file), {})
      ->for_each_row([&](const Row& row) { cells.push_back(row.text(0)); }, false);
  return cells;
}

/// Three classes along x, with a label in every tenth row.
std::string three_class_table(std::size_t rows) {
  Random random(0);
  std::string text = "id,x,y,kind,label\n";
  for (std::size_t row = 0; row < rows; ++row) {
    text += fmt::format("0{},{},{:.2f},{},{}\n", row, random.normal() + 3.0 * (row % 3),
                        random.normal(),
                        row % 7 == 0   ? ""
                        : row % 2 == 0 ? "1.10"
                                       : "=b",
                        row % 10 == 0 ? Names{"01", "2", "+c"}[row % 3] : "");
  }
  return text;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(table_writer, Scratch)

BOOST_AUTO_TEST_CASE(any_cell_reads_back_as_it_was) {
  Names cells{"",
              "01",
              "1.10",
              "2E2",
              "-0",
              "1e+20",
              "0.30000000000000004",
              "12345678901234567890",
              "TRUE",
              "true",
              "2024-02-29",
              "2023-02-29",
              "1899-12-31",
              "2024-02-29 00:00:00",
              "[1]"};
  const Names pieces{"_x0041", "_",  "=", "'", "\"", "\\", "<",    "&amp;", "]]>", "\x01", "\uFFFF",
                     "é",      "😀", "1", ".", "-",  "e",  "a\nb", "a\tb",  ",",   "NaN"};
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    std::string& cell = cells.emplace_back();
    for (const std::size_t piece : random.sample(pieces.size(), 1 + i % 4))
      cell.insert(random.normal() < 0 ? 0 : cell.size(), pieces[piece]);
  }
  for (const char* name : {"a.xlsx", "a.jsonl", "a.ndjson.gz"}) {
    for (const auto typing : {OutputColumn::Typing::text, OutputColumn::Typing::exact}) {
      write_cells(path(name), cells, typing);
      BOOST_TEST(first_cells(path(name)) == cells, boost::test_tools::per_element());
    }
  }
}

BOOST_AUTO_TEST_CASE(json_lines_has_numbers_where_that_loses_nothing) {
  const Dataset data =
      read_text("id;x;e;code;n;label\n007;1.234,5;[1 nan];1.10;3;1\n8;2;[2 3];1.1;4;2\n",
                {.ignore = {"n"}, .categorical = {"code"}, .keep_cells = true});
  write_predictions(path("a.jsonl"),
                    {{{1, 0}, {0, 1}}, {0, unlabeled}, {Status::given, Status::blank}}, data);
  BOOST_TEST(text("a.jsonl") ==
             R"({"id":"007","x":1234.5,"e":[1,null],"code":"1.10","n":3,"label":1,"predicted":1,)"
             R"("confidence":1,"status":"given","p_1":1,"p_2":0})"
             "\n"
             R"({"id":"8","x":2,"e":[2,3],"code":"1.1","n":4,"label":2,"predicted":null,)"
             R"("confidence":null,"status":"blank","p_1":0,"p_2":1})"
             "\n");
}

BOOST_AUTO_TEST_CASE(a_table_gives_the_same_answers_after_a_round_in_any_format) {
  const auto answers = [](const std::filesystem::path& file, const Outputs& outputs,
                          double memory) {
    const Labeling result = label(
        file, {.method = make_learner("lda"), .outputs = outputs, .host = {.memory = memory}});
    BOOST_TEST((result.input().road == (memory < 1e6 ? Road::sample : Road::memory)));
    BOOST_TEST(result.input().data.schema.classes == (Names{"01", "2", "+c"}));
    return result.predictions().probabilities;
  };
  put("data.csv", three_class_table(600));
  for (const double memory : {1e9, 9e5}) {
    for (const char* name : {"a.xlsx", "a.jsonl"}) {
      const arma::mat first =
          answers(path("data.csv"), {.predictions = path(name), .append = true, .top = 2}, memory);
      // The size of a row, and so the sample, depends on the columns that came with it.
      BOOST_TEST(distance(answers(path(name), {}, memory), first) <= (memory < 1e6 ? 0.2 : 0));
    }
  }
}

BOOST_AUTO_TEST_CASE(top_gives_the_likeliest_classes_in_order) {
  const Labeling result = label(put("data.csv", three_class_table(90) + ",,,,\n090,1,1,,\n"),
                                {.method = make_learner("lda")});
  result.write({.predictions = path("all.csv")});
  result.write({.predictions = path("top.csv"), .top = 5});
  BOOST_TEST(
      text("top.csv").starts_with("row,id,predicted,confidence,status,top_1,top_1_confidence,"
                                  "top_2,top_2_confidence,top_3,top_3_confidence\n"));
  const std::vector<Names> all = read_cells(path("all.csv"));
  const std::vector<Names> top = read_cells(path("top.csv"));
  for (std::size_t row = 0; row < 90; ++row) {
    std::multimap<double, std::string, std::greater<>> ranked;
    for (std::size_t k = 0; k < 3; ++k)
      ranked.emplace(std::stod(all[row][5 + k]), Names{"01", "2", "'+c"}[k]);
    std::size_t column = 5;
    for (const auto& [probability, name] : ranked) {
      BOOST_TEST(top[row][column++] == name);
      BOOST_TEST(std::stod(top[row][column++]) == probability);
    }
  }
  BOOST_TEST(mentions({text("top.csv")}, "\n90,,,,blank,,,,,,\n"));
}

BOOST_AUTO_TEST_CASE(a_copy_of_untouched_output_may_be_replaced) {
  const Labeling result = label(put("data.csv", three_class_table(90)),
                                {.method = make_learner("lda"), .reading = {.keep_cells = true}});
  for (const std::string ending : {".xlsx", ".jsonl", ".csv"}) {
    const Outputs outputs{.predictions = path("out" + ending),
                          .sheet = path("sheet" + ending),
                          .suggest = 2,
                          .top = 3};
    result.write(outputs);
    const std::string first = text("out" + ending);
    for (const std::string& name : {"out" + ending, "sheet" + ending}) put(name, text(name));
    result.write(outputs);
    BOOST_TEST((text("out" + ending) == first));
    put("out" + ending, text("sheet" + ending));
    BOOST_TEST(fails_with([&] { result.write(outputs); }, "not overwritten"));
  }
}

BOOST_AUTO_TEST_CASE(what_a_worksheet_cannot_hold_is_refused_or_in_a_sheet_cut) {
  const Names cells{repeated("😀", 16'383)};
  BOOST_TEST(
      fails_with([&] { write_cells(path("a.xlsx"), cells, {}); }, "longer than a worksheet's"));
  BOOST_TEST(fails_with([&] { TableWriter(path("a.xlsx"), {}, std::vector<OutputColumn>(16'385)); },
                        "16385 columns"));
  BOOST_TEST(std::filesystem::is_empty(folder()));
  write_cells(path("a.xlsx"), cells, {}, Output::sheet);
  BOOST_TEST((first_cells(path("a.xlsx"))[0] == repeated("😀", 16'382) + "…"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
