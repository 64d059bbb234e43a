#include <semisup/pipeline.hpp>

#include <semisup/job.hpp>
#include "core/random.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

constexpr std::size_t table_rows = 4000;
/// In bytes. It makes a sample of about a hundred rows, and blocks of about thirty.
constexpr double little_memory = 400'000;

Labeling label_large(const std::vector<std::filesystem::path>& files, const ReadOptions& reading,
                     const std::string& method = "logistic", const Outputs& outputs = {}) {
  Labeling result = label_files(files, {.method = make_learner(method),
                                        .reading = reading,
                                        .outputs = outputs,
                                        .host = {.memory = little_memory}});
  BOOST_REQUIRE((result.input().road == Road::sample));
  return result;
}

/// The class is the color. One row in 211 is labeled, and so is the last.
std::string colored_table(std::size_t begin, std::size_t end, bool with_labels = true) {
  Random random(begin);
  std::string text = "id,n,x,color,label\n";
  for (std::size_t row = begin; row < end; ++row) {
    const bool labeled = with_labels && (row % 211 == 0 || row == table_rows - 1);
    text += fmt::format("r{},{},{:.4f},{},{}\n", row, row + 1, random.normal() / 9 + row % 2,
                        row % 2 == 0 ? "red" : "blue", labeled ? row % 2 == 0 ? "a" : "b" : "");
  }
  return text;
}

/// The labeled rows are those of the whole table, and each other row has the model's own answer.
void check_against_whole(const Labeling& large, const std::vector<std::filesystem::path>& files,
                         const ReadOptions& options) {
  const Dataset& sample = large.input().data;
  const Labels labels = read_datasets(files, options).problem.labels;
  const Dataset all = read_new_rows(files, sample.schema);
  const Predictions answers = large.predictions();
  BOOST_TEST(sample.problem.labels.rows() < labels.rows() / 10);
  BOOST_TEST(arma::all(sample.problem.labels.counts() == labels.counts()));
  BOOST_TEST(distance(answers.probabilities, large.fit().model->predict(all.problem.features)) <
             1e-12);
  std::vector<std::string> ids;
  large.for_each_block([&](const Predictions&, const Dataset& block) {
    ids.insert(ids.end(), block.ids.begin(), block.ids.end());
  });
  BOOST_TEST(ids == all.ids);
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    const bool given = answers.status.at(row) == Status::given;
    wrong += (given ? answers.predicted[row] : unlabeled) == labels[row] ? 0 : 1;
  }
  BOOST_TEST(wrong == 0);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(large, Sharded)

BOOST_AUTO_TEST_CASE(tables_are_sampled_and_streamed) {
  const std::vector tables{put("a.csv", colored_table(0, 1501)),
                           put("b.csv", colored_table(1501, table_rows))};
  BOOST_TEST(
      (label_files(tables, {.method = make_learner("lda"), .host = {.memory = 1e8}}).input().road ==
       Road::memory));
  const Labeling large = label_large(tables, {});
  check_against_whole(large, tables, {});
  // Although the sample has gaps, it shows that n only counts the rows.
  BOOST_TEST(large.input().data.schema.columns.size() == 2);
  BOOST_TEST((large.input().data.notes.back().topic() == Topic::sampling));
}

BOOST_AUTO_TEST_CASE(arrays_are_sampled_and_streamed) {
  const ReadOptions options{.label_files = {labels}};
  check_against_whole(label_large(files, options), files, options);
}

BOOST_AUTO_TEST_CASE(a_sheet_of_arrays_that_stay_in_their_files_is_read_back) {
  ReadOptions options{.label_files = {labels}};
  const std::size_t row =
      label_large(files, options, "lda", {.sheet = path("sheet.csv"), .suggest = 1})
          .suggest(1)
          .at(0)
          .row;
  std::string sheet = text("sheet.csv");
  options.label_files.push_back(put("filled.csv", sheet.insert(sheet.size() - 1, "2")));
  const Predictions answers = label_large(files, options).predictions();
  BOOST_TEST((answers.status.at(row) == Status::given && answers.predicted[row] == 2));
}

BOOST_AUTO_TEST_CASE(label_files_name_rows_by_id_or_by_number) {
  const std::vector tables{put("a.csv", colored_table(0, table_rows, false))};
  for (const char* listed : {"id,label\nr3001,b\nr8,a\nr1,b\n", "row,label\n3001,b\n8,a\n1,b\n"}) {
    const ReadOptions options{.label_files = {put("listed.csv", listed)}};
    check_against_whole(label_large(tables, options), tables, options);
  }
}

BOOST_AUTO_TEST_CASE(a_graph_method_keeps_its_own_answers_for_the_sample) {
  const Labeling large = label_large({put("a.csv", colored_table(0, table_rows))}, {}, "spreading");
  arma::uvec rows(large.input().data.ids.size());
  for (std::size_t i = 0; i < rows.n_elem; ++i)
    rows[i] = std::stoul(large.input().data.ids[i].substr(1));
  const Predictions answers = large.predictions();
  BOOST_TEST(arma::all(rows == large.input().data.row_numbers));
  BOOST_TEST(distance(answers.probabilities.cols(rows), large.fit().probabilities) == 0);
  for (std::size_t row = 0; row < table_rows; row += 13)
    BOOST_TEST((answers.predicted[row] == row % 2));
}

BOOST_AUTO_TEST_CASE(an_odd_cell_outside_the_sample_is_not_passed_over) {
  const auto with = [&](const std::string& cell) {
    return label_large(
               {put("a.csv", colored_table(0, table_rows) + "r4000,4001," + cell + ",red,\n")}, {})
        .for_each_block([](auto&, auto&) {});
  };
  BOOST_TEST(fails_with([&] { with("heavy"); }, "line 4002, column 'x': 'heavy'"));
  BOOST_TEST(fails_with([&] { with("\"1,5\""); }, "line 4002"));
  BOOST_TEST(with("\"1,500\"").warnings.empty());
}

BOOST_AUTO_TEST_CASE(advice_and_reasons_name_the_rows_of_the_file) {
  std::string table = "x,label\n";
  Random random(1);
  for (std::size_t row = 0; row < table_rows; ++row) {
    // The rows from 3000 on are of a distant class without a label, and row 2110 has a wrong one.
    const bool labeled = row % 211 == 0 && row < 3000;
    table += fmt::format("{:.4f},{}\n", random.normal() / 9 + (row < 3000 ? row % 2 : 4.0),
                         !labeled                          ? ""
                         : (row % 2 == 0) != (row == 2110) ? "a"
                                                           : "b");
  }
  const Labeling large =
      label_large({put("a.csv", table)}, {}, "logistic",
                  {.summary = path("fit.json"), .sheet = path("sheet.csv"), .suggest = 1});
  const Remarks warnings = large.warnings();
  const auto group = std::ranges::find(warnings, Topic::unfamiliar, &Remark::topic);
  BOOST_REQUIRE((group != warnings.end()));
  const std::size_t typical = group->rows().at(0);
  BOOST_TEST(typical >= 3000);
  BOOST_TEST(large.suggest(1).at(0).row == typical);
  BOOST_TEST(read_cells(path("sheet.csv")).at(0).at(0) == std::to_string(typical));
  BOOST_TEST(text("fit.json").find(fmt::format("\"row\": {},", typical)) != std::string::npos);
  BOOST_TEST(large.suspects().at(0).row == 2110);

  const SavedModel saved = decode_model(encode_model(large.model(true)));
  for (const std::string& name : saved.examples.names)
    BOOST_TEST(std::stoul(name.substr(4)) % 211 == 0);
  const std::string reason =
      predict(saved, put("new.csv", "x\n1\n")).predictions(true).reasons.at(0);
  const std::size_t cited = std::stoul(reason.substr(reason.find("like row ") + 9));
  BOOST_TEST((cited % 211 == 0 && cited % 2 == 1));
}

BOOST_AUTO_TEST_CASE(the_plan_counts_the_size_after_encoding) {
  // The files are of one size, but each category makes a feature.
  const auto road = [&](std::size_t categories) {
    std::string table = "kind,label\n";
    for (std::size_t row = 0; row < table_rows; ++row) {
      table += fmt::format("k{:02},{}\n", row % categories,
                           row > 9        ? ""
                           : row % 2 == 0 ? "a"
                                          : "b");
    }
    return label(put("a.csv", table), {.method = make_learner("lda"), .host = {.memory = 8e6}})
        .input()
        .road;
  };
  BOOST_TEST((road(2) == Road::memory));
  BOOST_TEST((road(90) == Road::sample));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
