#include <boost/test/data/test_case.hpp>
#include <semisup/job.hpp>

#include "stream/array_rows.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

/// Too little for all rows, and enough for blocks of about a hundred.
const Host cramped{.memory = 1e6};

const std::vector<std::string> streamed_specs{
    "em", "lda", "em:covariance=per-class", "em:components=2,unlabeled-weight=1,max-iterations=30"};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(streamed, Sharded)

BOOST_DATA_TEST_CASE(a_fit_agrees_with_the_one_in_memory, streamed_specs, spec) {
  for (const Scale scale : {Scale::automatic, Scale::none}) {
    LabelOptions options{.method = make_learner(spec),
                         .scale = scale,
                         .calibrate = spec == "lda",
                         .reading = {.label_files = {labels}}};
    const Labeling whole = label_files(files, options);
    options.host = cramped;
    const Labeling streamed = label_files(files, options);
    BOOST_TEST((whole.input().road == Road::memory && streamed.input().road == Road::stream));
    const Predictions answers = streamed.predictions();
    BOOST_TEST(distance(answers.probabilities, whole.fit().probabilities) < 1e-9);
    BOOST_TEST((answers.status == whole.predictions().status));
    BOOST_TEST(streamed.fit().summary.method == whole.fit().summary.method);
    BOOST_TEST(streamed.fit().summary.iterations == whole.fit().summary.iterations);
  }
}

BOOST_AUTO_TEST_CASE(new_rows_are_judged_as_in_memory_across_blocks) {
  const SavedModel saved =
      label_files(files, {.method = make_learner("lda"), .reading = {.label_files = {labels}}})
          .model();
  arma::mat rows = ArrayRows(files).samples({0, 1500});
  rows(0, rows.n_cols - 1) = 1e4;
  const Predictions expected = predict(*saved.model, rows);
  const Answers streamed = predict(saved, put("new.npy", npy_of(rows)), {.host = cramped});
  const Predictions answers = streamed.predictions();
  BOOST_TEST((streamed.input().road == Road::stream));
  BOOST_TEST(distance(answers.probabilities, expected.probabilities) < 1e-12);
  BOOST_TEST((answers.status == expected.status));
  BOOST_TEST((answers.status.back() == Status::unfamiliar));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_during_a_run_is_named) {
  LabelOptions options{
      .method = make_learner("em"), .reading = {.label_files = {labels}}, .host = cramped};
  options.host.after_reading = [&](const Input&) {
    std::filesystem::resize_file(path("c.npy"), 1000);
  };
  BOOST_TEST(fails_with([&] { label_files(files, options); }, "c.npy was cut short"));
}

BOOST_AUTO_TEST_CASE(kept_rows_are_those_of_the_files_and_need_them_no_more) {
  const ArrayRows all(files);
  const ArrayRows some = all.for_passes_over({1000, 2000});
  const arma::mat expected = all.samples({0, 3000});
  for (const Block block :
       {Block{0, 3000}, {999, 1001}, {1400, 1500}, {1502, 1600}, {1999, 2001}}) {
    BOOST_TEST(distance(some.features(block).dense(), expected.cols(block.begin, block.last())) ==
               0);
  }
  const arma::uvec scattered{2500, 3, 1503, 1200, 1199, 1800};
  BOOST_TEST(distance(some.select(scattered).dense(), expected.cols(scattered)) == 0);
  BOOST_TEST(*std::get<const float*>(some.stored({1501, 1507}).value()) == expected(0, 1501));
  BOOST_TEST(!some.stored({1400, 1501}));

  for (const auto& file : files) std::filesystem::remove(file);
  BOOST_TEST(distance(some.samples({1000, 2000}), expected.cols(1000, 1999)) == 0);
  BOOST_TEST(fails_with([&] { some.samples({1000, 2001}); }, "c.npy was cut short"));
}

BOOST_AUTO_TEST_CASE(many_rows_are_not_kept) {
  std::string start = npy_of(arma::mat(1, 1));
  start.replace(start.find("(1, 1)}       "), 14, "(40000000, 1)}");
  const std::filesystem::path file = put("large.npy", start);
  std::filesystem::resize_file(file, start.size() + sizeof(double) * (40'000'000 - 1));
  const ArrayRows all({file});
  BOOST_TEST(!all.for_passes_over({0, all.rows()}).stored({0, 10}));
  BOOST_TEST(all.for_passes_over({0, 1000}).stored({0, 10}).has_value());
}

BOOST_AUTO_TEST_CASE(arrays_that_do_not_agree_are_refused) {
  const auto refused = [&](const std::vector<std::filesystem::path>& some, std::string_view words) {
    const LabelOptions options{
        .method = make_learner("lda"), .reading = {.label_files = {labels}}, .host = cramped};
    return fails_with([&] { label_files(some, options); }, words);
  };
  BOOST_TEST(refused({files[0], labels}, "1 value in a row"));
  BOOST_TEST(refused({files[0], files[2]}, "6000 labels"));
  BOOST_TEST(fails_with([&] { label_files(files, {.host = cramped}); }, "holds no labels"));
  const std::string bytes = text("a.npy");
  put("a.npy", bytes + "more");
  BOOST_TEST(refused(files, "more than its header"));
  put("a.npy", bytes.substr(0, 5000));
  BOOST_TEST(refused(files, "cut off"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
