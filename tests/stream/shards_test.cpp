#include <boost/test/data/test_case.hpp>
#include <semisup/shards.hpp>

#include "stream/array_rows.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

Predictions collected(const Shards& shards, const Model& model) {
  Predictions all;
  shards.predict(model, [&](const Predictions& block) {
    all.probabilities = arma::join_rows(all.probabilities, block.probabilities);
    all.predicted.insert(all.predicted.end(), block.predicted.begin(), block.predicted.end());
    all.status.insert(all.status.end(), block.status.begin(), block.status.end());
  });
  return all;
}

const std::vector<std::string> streamed_specs{
    "em", "lda", "em:covariance=per-class", "em:components=2,unlabeled-weight=1,max-iterations=30"};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(streamed, Sharded)

BOOST_DATA_TEST_CASE(a_fit_agrees_with_the_one_in_memory, streamed_specs, spec) {
  const Dataset data = read_datasets(files, {.label_files = {labels}});
  const Shards shards(files, {.label_files = {labels}});
  for (const Scale scale : {Scale::automatic, Scale::none}) {
    const Pipeline pipeline{{.method = make_learner(spec), .scale = scale}};
    BOOST_TEST(Shards::can_fit(files, pipeline));
    const Fit whole = pipeline.fit(data.problem);
    const Fit fit = shards.fit(pipeline);
    const Predictions answers = collected(shards, *fit.model);
    BOOST_TEST(distance(answers.probabilities, whole.probabilities) < 1e-9);
    BOOST_TEST((answers.status == decide(whole, data.problem.labels).status));
    BOOST_TEST(fit.summary.method == whole.summary.method);
    BOOST_TEST(fit.summary.iterations == whole.summary.iterations);
  }
}

BOOST_AUTO_TEST_CASE(new_rows_are_judged_as_in_memory_across_blocks) {
  const Shards shards(files, {.label_files = {labels}});
  const ModelPtr model = shards.fit(Pipeline{{.method = make_learner("em")}}).model;
  arma::mat rows =
      arma::repmat(read_dataset(files[0], {.label_files = {put("few", std::string(1500, '\n'))}})
                       .problem.features.dense(),
                   1, 170);
  rows(0, rows.n_cols - 1) = 1e4;
  const Predictions expected = predict(*model, rows);
  const Predictions answers = collected(
      Shards::of_new_rows({put("new.npy", npy_of(rows))}, shards.description().schema), *model);
  BOOST_TEST(distance(answers.probabilities, expected.probabilities) < 1e-12);
  BOOST_TEST((answers.status == expected.status));
  BOOST_TEST((answers.status.back() == Status::unfamiliar));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_during_a_run_is_named) {
  const Shards shards(files, {.label_files = {labels}});
  std::filesystem::resize_file(path("c.npy"), 1000);
  BOOST_TEST(fails_with([&] { shards.fit(Pipeline{{.method = make_learner("em")}}); },
                        "c.npy was cut short"));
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

BOOST_AUTO_TEST_CASE(what_cannot_be_streamed_is_refused) {
  const ReadOptions options{.label_files = {labels}};
  const Pipeline logistic{{.method = make_learner("logistic")}};
  BOOST_TEST(!Shards::can_fit(files, logistic));
  BOOST_TEST(
      fails_with<OptionError>([&] { Shards(files, options).fit(logistic); }, "only em and lda"));
  BOOST_TEST(!Shards::can_read({files[0], put("table.csv", "x,label\n1,a\n")}));
  BOOST_TEST(fails_with([&] { Shards({files[0], labels}, options).rows(); }, "1 value in a row"));
  BOOST_TEST(fails_with([&] { Shards(files, {}).rows(); }, "--label-file"));
  BOOST_TEST(fails_with([&] { Shards({files[0], files[2]}, options).rows(); }, "6000 labels"));
  const std::string bytes = text("a.npy");
  put("a.npy", bytes + "more");
  BOOST_TEST(fails_with([&] { Shards(files, options).rows(); }, "more than its header"));
  put("a.npy", bytes.substr(0, 5000));
  BOOST_TEST(fails_with([&] { Shards(files, options).rows(); }, "cut off"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
