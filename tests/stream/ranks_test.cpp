// The real program under mpirun.

#include <sys/wait.h>

#include <semisup/gaussian_model.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>

#include "bytes/input_file.hpp"
#include "data/sampled_rows.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
struct Ranks : Sharded {
  /// The exit status, which is 124 if the job hangs. Its messages go to the file "said".
  int launch(int ranks, const std::string& arguments) const {
    const std::string command = fmt::format(
        "cd '{}' && timeout 120 \"$MPIRUN\" --oversubscribe --bind-to none -n {} \"$SEMISUP\" {} "
        "--threads 1 2>said </dev/null",
        folder().string(), ranks, arguments);
    return WEXITSTATUS(std::system(command.c_str()));  // NOLINT(bugprone-command-processor)
  }

  const std::string label = "label a.npy b.npy c.npy --label-file labels.npy --out out.csv";
};

BOOST_FIXTURE_TEST_SUITE(ranks, Ranks)

BOOST_AUTO_TEST_CASE(fits_agree_although_only_one_rank_holds_labels) {
  const Problem problem = read_datasets(files, {.label_files = {labels}}).problem;
  const Fit whole = Pipeline{{.method = make_learner("em"), .calibrate = true}}.fit(problem);
  for (const int count : {2, 3}) {
    BOOST_REQUIRE_MESSAGE(launch(count, label + " --method em --save model") == 0, text("said"));
    BOOST_TEST(distance(read_model(path("model")).model->predict(problem.features),
                        whole.probabilities) < 1e-9);
    BOOST_TEST(distance(read_numbers(path("out.csv"), 4, 3), whole.probabilities) < 1e-9);
    BOOST_TEST(text("said").find("Read 6000 rows") == text("said").rfind("Read "));
  }
}

BOOST_AUTO_TEST_CASE(the_structure_and_the_summary_are_those_in_memory) {
  const Problem problem = read_datasets(files, {.label_files = {labels}}).problem;
  for (const std::string spec :
       {"em:covariance=auto,covariance-prior=total", "lda:rank=3,components=auto"}) {
    const auto whole = gaussians_of({Pipeline{{.method = make_learner(spec)}}.fit(problem).model})
                           ->summary()
                           .value();
    BOOST_REQUIRE_MESSAGE(launch(2, label + " --save model --method " + spec) == 0, text("said"));
    const MixtureSummary shared = gaussians_of(read_model(path("model")))->summary().value();
    BOOST_TEST(std::abs(shared.bic() - whole.bic()) < 1e-3);
    BOOST_TEST(distance(shared.mean_errors, whole.mean_errors) < 1e-6);
    BOOST_TEST(shared.changed() == whole.changed());
    BOOST_TEST(std::abs(shared.tried.at(1).loss.value() - whole.tried.at(1).loss.value()) < 1e-6);
  }
}

BOOST_AUTO_TEST_CASE(three_ranks_write_the_predictions_that_one_does) {
  // Each rank sees other classes, and the label files end elsewhere than its rows do.
  arma::mat given(1, 6000, arma::fill::value(arma::datum::nan));
  for (std::size_t row = 0; row < 6000; row += 97) given[row] = row < 2000 ? 7 : row < 4000 ? 5 : 6;
  put("y0.npy", npy_of(arma::mat(given.head_cols(2500))));
  put("y1.npy", npy_of(arma::mat(given.tail_cols(3500))));
  const std::string fit =
      "label a.npy b.npy c.npy --label-file y0.npy --label-file y1.npy --method lda";
  BOOST_REQUIRE_MESSAGE(launch(1, fit + " --save model --out one.csv") == 0, text("said"));
  BOOST_REQUIRE_MESSAGE(launch(3, fit + " --out three.csv") == 0, text("said"));
  BOOST_TEST(text("said").find("'5' 21, '6' 20, '7' 21") != std::string::npos, text("said"));
  BOOST_TEST(text("said").find("Labeled 5938 rows") != std::string::npos, text("said"));
  BOOST_TEST(distance(read_numbers(path("three.csv"), 0, 3), read_numbers(path("one.csv"), 0, 3)) <
             1e-9);
  BOOST_TEST(distance(read_numbers(path("three.csv"), 4, 3), read_numbers(path("one.csv"), 4, 3)) <
             1e-9);

  const std::string predict = "predict model a.npy b.npy c.npy";
  BOOST_TEST(launch(1, predict + " --out one.csv") == 0);
  BOOST_TEST(launch(3, predict + " --out three.csv.gz") == 0);
  BOOST_TEST(launch(3, predict + " >printed.csv") == 0);
  BOOST_TEST((InputFile(path("three.csv.gz")).start(1'000'000) == text("one.csv")));
  BOOST_TEST((text("printed.csv") == text("one.csv")));
}

BOOST_AUTO_TEST_CASE(a_failing_rank_ends_the_job_with_its_message) {
  // In a row of the last rank's that the others do not sample.
  std::size_t row = 5999;
  while (arma::any(sampled_rows(6000) == row)) --row;
  std::string bytes = text("c.npy");
  const double infinite = arma::datum::inf;
  bytes.replace(bytes.size() - 40 * (6000 - row), 8, reinterpret_cast<const char*>(&infinite), 8);
  put("c.npy", bytes);
  BOOST_TEST(launch(3, label + " --method em") == 1);
  BOOST_TEST(text("said").find("(rank 2): among rows") != std::string::npos, text("said"));
  BOOST_TEST(!std::filesystem::exists(path("out.csv")));
}

BOOST_AUTO_TEST_CASE(work_that_cannot_be_shared_is_refused) {
  BOOST_TEST(launch(2, label + " --method logistic") == 2);
  BOOST_TEST(text("said").find("fit only em or lda") != std::string::npos, text("said"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
