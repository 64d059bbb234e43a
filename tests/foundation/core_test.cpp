#include <atomic>
#include <semisup/gaussian.hpp>

#include "core/cache.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/record.hpp"
#include "core/spec.hpp"
#include "core/text.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_SUITE(core)

BOOST_AUTO_TEST_CASE(a_nested_spec_reads_back) {
  const std::string text = "outer:base=(inner:a=1,b=(2,3)),weight=0.5";
  const Spec spec = parse_spec(" outer : base = (inner:a=1,b=(2,3)) , weight=0.5");
  BOOST_TEST(spec.settings.at(0).second == "inner:a=1,b=(2,3)");
  BOOST_TEST(to_string(spec) == text);
}

BOOST_AUTO_TEST_CASE(a_wrong_spec_names_its_cause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"lgistic", "'logistic'"},
      {"em:shrinkge=0", "'shrinkage'"},
      {"em:shrinkage=2", "shrinkage is '2', but must be"},
      {"em:shrinkage=nan", "shrinkage is 'nan'"},
      {"em:components=1.5", "an integer"},
      {"em:covariance=full", "shared, diagonal, spherical, per-class, per-class-diagonal or auto"},
      {"em:shrinkage", "not option=value"},
      {"em:restarts=1,restarts=2", "given twice"},
      {"pipeline:method=(em", "do not match"},
      {"pipeline:method=em:restarts=1", "stands in parentheses"},
      {"pipeline:method=" + std::string(100, '('), "levels deep"},
      {"", "does not start with a name"}};
  for (const auto& one : cases) {
    BOOST_TEST(fails_with<OptionError>([&] { make_learner(one.first); }, one.second));
  }
}

BOOST_AUTO_TEST_CASE(an_options_struct_is_checked_like_a_spec) {
  BOOST_TEST(fails_with<OptionError>([] { GaussianEm{{.shrinkage = -1}}.spec(); }, "'-1'"));
}

BOOST_AUTO_TEST_CASE(a_number_is_the_whole_text_and_finite) {
  BOOST_TEST(parse_number("+1.5e2").value() == 150);
  for (const char* text : {"", "1x", "1,5", "nan", "inf", "1e999", "+-1"}) {
    BOOST_TEST(!parse_number(text), text);
  }
}

BOOST_AUTO_TEST_CASE(a_sum_has_the_same_bits_on_any_number_of_threads) {
  const arma::vec values = arma::exp(10 * Random(1).normal(50'000, 1));
  const auto sum_on = [&](std::size_t threads) {
    return parallel_sum({.threads = threads}, Blocks{values.n_elem, 37}, 0.0,
                        [&](Block block, double& sum) {
                          sum += arma::accu(values.subvec(block.begin, block.last()));
                        });
  };
  BOOST_TEST(sum_on(1) == sum_on(3));
  BOOST_TEST(std::abs(sum_on(1) / arma::accu(values) - 1) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_tasks_error_reaches_the_caller) {
  const auto task = [](std::size_t i) {
    if (i >= 40) throw DataError(fmt::format("task {}", i));
  };
  BOOST_TEST(fails_with([&] { parallel_for({.threads = 2}, 100, task); }, "task 4"));
}

BOOST_AUTO_TEST_CASE(a_cached_value_is_computed_once) {
  const Context context{.threads = 4};
  std::atomic<int> calls = 0;
  parallel_for(context, 64, [&](std::size_t i) {
    cached<int>(context, std::to_string(i % 2), [&] { return ++calls; });
  });
  BOOST_TEST(calls == 2);
}

BOOST_AUTO_TEST_CASE(samples_are_distinct_and_even) {
  Random random(3);
  arma::vec chosen(10);
  for (int draw = 0; draw < 4000; ++draw) {
    const arma::uvec sample = random.sample(10, 3);
    BOOST_REQUIRE(sample.n_elem == 3 && sample.is_sorted("strictascend"));
    chosen(sample) += 1.0 / 4000;
  }
  BOOST_TEST(arma::abs(chosen - 0.3).max() < 0.03);
}

BOOST_AUTO_TEST_CASE(a_record_checks_what_it_is_asked_for) {
  Record record("kind");
  record.set("places", arma::uvec{0, 5}).set("size", -1.0);
  BOOST_TEST(record.indices("places", 6).n_elem == 2);
  BOOST_CHECK_THROW(record.indices("places", 5), DataError);
  BOOST_CHECK_THROW(record.count("size"), DataError);
  BOOST_CHECK_THROW(record.matrix("size"), DataError);
  BOOST_CHECK_THROW(record.number("absent"), DataError);
}

BOOST_AUTO_TEST_CASE(work_that_cannot_fit_is_refused) {
  BOOST_TEST(fails_with([] { require_memory(2e15, "the job", "do less"); }, "needs 2000.0 TB"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
