#include <semisup/job.hpp>

#include "cli/shell.hpp"
#include "core/random.hpp"

namespace semisup::testing {

/// 200 patients, of whom every fifth has a diagnosis.
struct Patients : Shell {
  arma::mat values = Random(1).normal(3, 200);

  Patients() {
    std::string table = "patient_id,secret,age,dose,level,label\n";
    for (std::size_t row = 0; row < values.n_cols; ++row) {
      values.col(row) += 2.0 * (row % 2);
      table += fmt::format("MRN{},ward-z{},{},{},{},{}\n", 7000 + row, row % 3, values(0, row),
                           values(1, row), values(2, row),
                           row % 5 > 0    ? ""
                           : row % 2 == 0 ? "flu"
                                          : "cold");
    }
    put("patients.csv", table);
  }

  /// How many rows stand in the file: all their numbers, as digits or as bytes of either precision.
  std::size_t rows_in(std::string_view file) const {
    const std::string bytes = text(file);
    const auto holds = [&](double value) {
      const auto single = static_cast<float>(value);
      return bytes.find(fmt::format("{:.5f}", value)) != std::string::npos ||
             bytes.find(std::string_view{reinterpret_cast<const char*>(&value), sizeof value}) !=
                 std::string::npos ||
             bytes.find(std::string_view{reinterpret_cast<const char*>(&single), sizeof single}) !=
                 std::string::npos;
    };
    std::size_t rows = 0;
    values.each_col([&](const arma::vec& row) { rows += std::ranges::all_of(row, holds) ? 1 : 0; });
    return rows;
  }

  Outcome fit(std::string_view flags) const {
    return run(fmt::format(
        "semisup label patients.csv --ignore secret --scale none --out a.csv --save model {}",
        flags));
  }
};

BOOST_FIXTURE_TEST_SUITE(privacy, Patients)

BOOST_AUTO_TEST_CASE(no_id_and_no_row_leaves_with_the_model_the_report_or_the_summary) {
  for (const std::string method : {"auto", "em", "logistic", "forest"}) {
    BOOST_REQUIRE(fit("--report page.html --summary fit.json --method " + method).ended(0));
    for (const char* file : {"model", "page.html", "fit.json"}) {
      BOOST_TEST(text(file).find("MRN") == std::string::npos, method << ": " << file);
      BOOST_TEST(text(file).find("ward-z") == std::string::npos, method << ": " << file);
      BOOST_TEST(rows_in(file) == 0, method << ": " << file);
    }
    BOOST_TEST(mentions({run("semisup info model").out}, "no id and no single row"), method);
  }
}

BOOST_AUTO_TEST_CASE(rows_are_kept_on_request_and_info_says_so) {
  BOOST_REQUIRE(fit("--method em --keep-examples").ended(0));
  BOOST_TEST(rows_in("model") == 40);
  BOOST_TEST(mentions({run("semisup info model").out}, "40 labeled rows as examples"));
  BOOST_TEST(mentions({run("semisup predict model patients.csv --explain").out}, "like MRN"));

  BOOST_REQUIRE(fit("--method knn").ended(0));
  BOOST_TEST(text("model").find("MRN") == std::string::npos);
  BOOST_TEST(mentions({run("semisup info model").out}, "the features of 40 single rows"));
  BOOST_TEST(!mentions({run("semisup predict model patients.csv --explain").out}, "like "));
}

BOOST_AUTO_TEST_CASE(rows_of_weight_zero_are_neither_picked_nor_cited) {
  Dataset data = read_dataset(path("patients.csv"));
  data.problem.weights = arma::ones(200);
  data.problem.weights.tail(100).zeros();
  const Labeling result = label(data, {.method = make_learner("lda")});
  const std::vector<Suggestion> picks = result.suggest(30);
  BOOST_TEST(picks.size() == 30);
  for (const Suggestion& pick : picks) BOOST_TEST(pick.row < 100);
  BOOST_TEST(draw_audit(data.problem, 200).max() < 100);
  for (const std::string& reason : result.predictions(true).reasons) {
    BOOST_TEST(!mentions({reason}, "MRN71"), reason);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
