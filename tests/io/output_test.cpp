#include <nlohmann/json.hpp>
#include <semisup/generate.hpp>
#include <semisup/predictions.hpp>
#include <semisup/summary_file.hpp>

#include "bytes/output_file.hpp"
#include "core/random.hpp"
#include "files/prediction_writer.hpp"
#include "files/probability_text.hpp"
#include "formats/csv_cell.hpp"
#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

std::string written(const Predictions& predictions, const Dataset& data) {
  const Scratch scratch;
  write_predictions(scratch.path("out.csv"), predictions, data);
  return scratch.text("out.csv");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(output)

BOOST_AUTO_TEST_CASE(probabilities_are_written_as_printf_writes_twelve_digits) {
  const auto check = [](double probability) {
    std::string text;
    append_probability(text, probability);
    BOOST_REQUIRE_EQUAL(text, fmt::format("{:.12g}", probability));
  };
  Random random(1);
  for (int place = 0; place < 110; ++place) {
    const double unit = std::pow(10.0, -place);
    for (const double digits :
         {1.0, 0.5, 0.25, 1 - 1e-16, 1 - 4e-13, 1 - 5e-13, 1 - 6e-13, 0.1234567890125})
      check(digits * unit);
    for (int i = 0; i < 200; ++i) check(random.uniform() * unit);
  }
  check(0);
}

BOOST_AUTO_TEST_CASE(each_status_has_its_line) {
  const Dataset data = read_text("id,x,label\na,1,-1\n=b,2,\n\"c,d\",4,\ne,8,\nf,9,@x\n");
  const Fit fit{
      .probabilities = {{0.25, 1.0 / 3, 0.5, 0.45, 1e-320}, {0.75, 2.0 / 3, 0.5, 0.55, 1}},
      .unreached = {2}};
  BOOST_TEST(written(decide(fit, data.problem.labels, 0.6), data) ==
             "row,id,predicted,confidence,status,p_-1,p_@x\n"
             "0,a,-1,0.25,given,0.25,0.75\n"
             "1,'=b,'@x,0.666666666667,inferred,0.333333333333,0.666666666667\n"
             "2,\"c,d\",,,unreached,0.5,0.5\n"
             "3,e,,0.55,unsure,0.45,0.55\n"
             "4,f,'@x,1,given,0,1\n");
  BOOST_CHECK_THROW(decide(fit, data.problem.labels, 60), OptionError);
}

BOOST_AUTO_TEST_CASE(kept_cells_come_first_and_give_way_to_our_names) {
  const Dataset data = read_text("status;x;label\n=1+1;-1,5;A\nold;2;B\n", {.keep_cells = true});
  BOOST_TEST(written(decide({.probabilities = arma::eye(2, 2)}, data.problem.labels), data) ==
             "input_status,x,label,predicted,confidence,status,p_A,p_B\n"
             "'=1+1,\"-1,5\",A,A,1,given,1,0\n"
             "old,2,B,B,1,given,0,1\n");
}

BOOST_AUTO_TEST_CASE(formulas_stay_text_and_numbers_stay_numbers) {
  for (const std::string text : {"=A1", "+A1", "-2+3", "@SUM(1)", " =1"}) {
    BOOST_TEST(csv_cell(text) == "'" + text);
  }
  for (const std::string text : {"-1", "+1", "-1.5e3", "-", "a=b", ""}) {
    BOOST_TEST(csv_cell(text) == text);
  }
  BOOST_TEST(csv_cell("a;=\"b\"") == "\"a;=\"\"b\"\"\"");
}

BOOST_AUTO_TEST_CASE(blocks_give_the_same_file_as_one_write) {
  const Dataset data{.schema = {.classes = {"A", "B"}}};
  const auto part = [](double first, double last) {
    const arma::rowvec share = arma::regspace<arma::rowvec>(first, last) / 30'000;
    return decide({.probabilities = arma::join_cols(share, 1 - share)},
                  Labels(std::vector<Label>(share.n_elem), 2));
  };
  const Scratch scratch;
  PredictionWriter writer(scratch.path("out.csv"), data, {}, {.threads = 2});
  writer.write(part(0, 6), data);
  writer.write(part(7, 29'999), {.row_numbers = arma::regspace<arma::uvec>(7, 29'999)});
  BOOST_TEST(!std::filesystem::exists(scratch.path("out.csv")));
  writer.commit();
  BOOST_TEST((scratch.text("out.csv") == written(part(0, 29'999), data)));
}

BOOST_AUTO_TEST_CASE(an_unfinished_file_leaves_the_earlier_one_alone) {
  const Scratch scratch;
  const auto file = scratch.put("out.csv", "earlier");
  OutputFile(file).write(repeated("later", 100'000));
  BOOST_TEST(scratch.text("out.csv") == "earlier");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}) == 1);

  std::filesystem::create_symlink(file, scratch.path("link"));
  write_file(scratch.path("link"), "later");
  BOOST_TEST(scratch.text("out.csv") == "later");
}

BOOST_AUTO_TEST_CASE(a_written_table_reads_back_exactly) {
  const Problem problem = generate(shapes()[0], {.rows = 50, .labels_per_class = 2});
  const Scratch scratch;
  write_table(scratch.path("data.csv.gz"), problem);
  const Dataset data = read_dataset(scratch.path("data.csv.gz"));
  BOOST_TEST(distance(data.problem.features.dense(), problem.features.dense()) == 0);
  for (std::size_t row = 0; row < 50; ++row) {
    BOOST_TEST((data.problem.labels[row] == problem.labels[row]));
  }
}

BOOST_AUTO_TEST_CASE(the_summary_keeps_every_field_of_format_1) {
  const Dataset data = read_text("id,x,label\na,1,A\nb,2,\nc,4,B\n");
  const Summary summary{
      .method = "auto",
      .iterations = 1,
      .objective = {-2, -1},
      .warnings = {"a warning"},
      .figures = {{"residual", 0.5}},
      .fit_seconds = 2,
      .assessment = Assessment{Verdict::cannot_tell,
                               Estimate{0.8, 0.6, 0.9},
                               {},
                               {{"em", 1, 0.8, 0.25}, {.name = "s3vm", .skipped = "too slow"}}}};
  const SummaryExtras extras{
      .read_seconds = 1, .suggestions = {{1, 0.5, 1}}, .suspects = {{0, 0, 0.25, 1, 0.75}}};
  const auto json = nlohmann::json::parse(summary_json(summary, data, extras)).flatten();
  auto kept = nlohmann::json::parse(bytes_of("tests/io/samples/summary-1.json")).flatten();
  kept.erase("/semisup");
  BOOST_TEST(kept.size() > 30);
  for (const auto& [key, value] : kept.items())
    BOOST_TEST(json.at(key).dump() == value.dump(), key);
}

BOOST_AUTO_TEST_SUITE_END()
