// Features in single and half precision.

#include <semisup/dataset.hpp>
#include <semisup/pipeline.hpp>

#include "data/feature_storage.hpp"
#include "stream/sharded.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

bool was_widened(const Features& features) { return !FeatureStorage::of(features).dense.empty(); }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(precision, Scratch)

BOOST_AUTO_TEST_CASE(floats_give_the_answers_of_the_same_doubles_without_becoming_them) {
  const Problem drawn =
      generate("gaussians", {.rows = 1100, .labels_per_class = 4, .dimensions = 4});
  const arma::fmat singles = arma::conv_to<arma::fmat>::from(drawn.features.dense());
  const Problem wide{arma::conv_to<arma::mat>::from(singles), drawn.labels};
  for (const char* spec :
       {"em", "logistic", "s3vm", "forest", "spreading", "auto:max-unlabeled=100"}) {
    const Problem narrow{Features::view_floats(singles.memptr(), singles.n_cols, singles.n_rows),
                         drawn.labels};
    const Pipeline pipeline{{.method = make_learner(spec)}};
    const Fit fit = pipeline.fit(narrow);
    const Fit expected = pipeline.fit(wide);
    BOOST_TEST(distance(fit.probabilities, expected.probabilities) < 1e-12, spec);
    BOOST_TEST(distance(fit.model->predict(narrow.features),
                        expected.model->predict(wide.features)) < 1e-12,
               spec);
    BOOST_TEST(!was_widened(narrow.features), spec);
    BOOST_TEST(fingerprint(narrow.features) == fingerprint(wide.features));
    BOOST_TEST(distance(narrow.features.dense(), wide.features.dense()) == 0);
    BOOST_TEST(was_widened(narrow.features));
  }
}

BOOST_AUTO_TEST_CASE(a_file_of_floats_stays_single_and_is_still_checked) {
  arma::fmat values{{0.5F, -2, 3}, {1, arma::fdatum::nan, 1e30F}};
  const ReadOptions options{.label_files = {put("labels", "a\nb\na\n")}};
  const Features features = read_dataset(put("x.npy", npy_of(values)), options).problem.features;
  BOOST_TEST((is_narrow(features) && features.has_missing() && !was_widened(features)));
  BOOST_TEST(distance(features.select({2, 0}).dense(), arma::mat{{3, 0.5}, {1e30F, 1}}) == 0);
  values[2] = arma::fdatum::inf;
  BOOST_TEST(
      fails_with([&] { read_dataset(put("x.npy", npy_of(values)), options); }, "row 1, feature 0"));
  BOOST_TEST(fails_with([&] { Features::view_floats(values.memptr(), 3, 2); }, "beyond the limit"));
}

BOOST_AUTO_TEST_CASE(every_half_has_the_value_that_the_standard_gives_it) {
  std::size_t wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const int exponent = bits >> 10;
    const int fraction = bits & 1023;
    const double value =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    wrong += static_cast<double>(Half{bits}) == value &&
                     static_cast<double>(Half{static_cast<std::uint16_t>(bits | 0x8000)}) == -value
                 ? 0
                 : 1;
  }
  BOOST_TEST(wrong == 0);
  BOOST_TEST(std::isinf(static_cast<double>(Half{0x7C00})));
  BOOST_TEST(std::isnan(static_cast<double>(Half{0x7E00})));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
