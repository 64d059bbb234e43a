#include <semisup/pipeline.hpp>

#include <semisup/large_data.hpp>
#include "core/random.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

constexpr std::size_t table_rows = 4000;
/// In bytes. It makes a sample of about a hundred rows, and blocks of about thirty.
constexpr double little_memory = 400'000;

struct Labeled {
  Dataset sample;
  Fit fit{};
  Predictions answers{};
  std::vector<std::string> ids{};
  Remarks warnings{};
};

Labeled label_large(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
                    const std::string& method = "logistic") {
  LargeData large = LargeData::open(files, options, {}, little_memory).value();
  Labeled result{large.read_sample()};
  result.fit = Pipeline{{.method = make_learner(method)}}.fit(result.sample.problem);
  large.label(result.sample, result.fit, 0, [&](const Predictions& part, const Dataset& block) {
    Predictions& all = result.answers;
    all.probabilities = arma::join_rows(all.probabilities, part.probabilities);
    all.predicted.insert(all.predicted.end(), part.predicted.begin(), part.predicted.end());
    all.status.insert(all.status.end(), part.status.begin(), part.status.end());
    result.ids.insert(result.ids.end(), block.ids.begin(), block.ids.end());
    result.warnings.insert(result.warnings.end(), block.warnings.begin(), block.warnings.end());
  });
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
void check_against_whole(const Labeled& large, const std::vector<std::filesystem::path>& files,
                         const ReadOptions& options) {
  const Labels labels = read_datasets(files, options).problem.labels;
  const Dataset all = read_new_rows(files, large.sample.schema);
  BOOST_TEST(large.sample.problem.labels.rows() < labels.rows() / 10);
  BOOST_TEST(arma::all(large.sample.problem.labels.counts() == labels.counts()));
  BOOST_TEST(distance(large.answers.probabilities, large.fit.model->predict(all.problem.features)) <
             1e-12);
  BOOST_TEST(large.ids == all.ids);
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    const bool given = large.answers.status.at(row) == Status::given;
    wrong += (given ? large.answers.predicted[row] : unlabeled) == labels[row] ? 0 : 1;
  }
  BOOST_TEST(wrong == 0);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(large, Sharded)

BOOST_AUTO_TEST_CASE(tables_are_sampled_and_streamed) {
  const std::vector tables{put("a.csv", colored_table(0, 1501)),
                           put("b.csv", colored_table(1501, table_rows))};
  BOOST_TEST(!LargeData::open(tables, {}, {}, 1e8).has_value());
  const Labeled large = label_large(tables, {});
  check_against_whole(large, tables, {});
  // Although the sample has gaps, it shows that n only counts the rows.
  BOOST_TEST(large.sample.schema.columns.size() == 2);
  BOOST_TEST(large.sample.notes.at(0).text().starts_with("all 4000 rows would not fit"));
}

BOOST_AUTO_TEST_CASE(arrays_are_sampled_and_streamed) {
  const ReadOptions options{.label_files = {labels}};
  check_against_whole(label_large(files, options), files, options);
}

BOOST_AUTO_TEST_CASE(label_files_name_rows_by_id_or_by_number) {
  const std::vector tables{put("a.csv", colored_table(0, table_rows, false))};
  for (const char* listed : {"id,label\nr3001,b\nr8,a\nr1,b\n", "row,label\n3001,b\n8,a\n1,b\n"}) {
    const ReadOptions options{.label_files = {put("listed.csv", listed)}};
    check_against_whole(label_large(tables, options), tables, options);
  }
}

BOOST_AUTO_TEST_CASE(a_graph_method_keeps_its_own_answers_for_the_sample) {
  const Labeled large = label_large({put("a.csv", colored_table(0, table_rows))}, {}, "spreading");
  arma::uvec rows(large.sample.ids.size());
  for (std::size_t i = 0; i < rows.n_elem; ++i) rows[i] = std::stoul(large.sample.ids[i].substr(1));
  BOOST_TEST(distance(large.answers.probabilities.cols(rows), large.fit.probabilities) == 0);
  for (std::size_t row = 0; row < table_rows; row += 13)
    BOOST_TEST((large.answers.predicted[row] == row % 2));
}

BOOST_AUTO_TEST_CASE(an_odd_cell_outside_the_sample_is_not_passed_over) {
  const auto with = [&](const std::string& cell) {
    return label_large(
        {put("a.csv", colored_table(0, table_rows) + "r4000,4001," + cell + ",red,\n")}, {});
  };
  BOOST_TEST(fails_with([&] { with("heavy"); }, "line 4002, column 'x': 'heavy'"));
  BOOST_TEST(fails_with([&] { with("\"1,5\""); }, "line 4002"));
  BOOST_TEST(with("\"1,500\"").warnings.at(0).text().ends_with("read as thousands"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
