// What every registered learner promises.

#include <boost/test/data/test_case.hpp>
#include <semisup/method.hpp>

#include "contract/problems.hpp"
#include "model/kinds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

BOOST_AUTO_TEST_SUITE(contract)

BOOST_DATA_TEST_CASE(gives_probabilities_and_separates_clumps, method_names(), name) {
  const Problem problem = clumps(150, 4);
  const Fit fit = make_learner(name)->fit(problem);
  check_probabilities(fit.probabilities, 3, 150);
  BOOST_TEST(accuracy(fit.probabilities, clumps(150, {}).labels) > 0.95);
  BOOST_TEST(fit.unreached.empty());

  const Problem fresh = clumps(210, {});
  const arma::mat predicted = fit.model->predict(fresh.features);
  check_probabilities(predicted, 3, 210);
  BOOST_TEST(accuracy(predicted, fresh.labels) > 0.95);
}

BOOST_DATA_TEST_CASE(threads_do_not_change_the_result, method_names(), name) {
  const Problem problem = clumps(2400, 4);
  const Fit one = make_learner(name)->fit(problem, {.seed = 7, .threads = 1});
  const Fit two = make_learner(name)->fit(problem, {.seed = 7, .threads = 2});
  BOOST_TEST(distance(one.probabilities, two.probabilities) == 0);
  BOOST_TEST(distance(one.model->predict(problem.features, {.threads = 1}),
                      two.model->predict(problem.features, {.threads = 2})) == 0);
}

BOOST_DATA_TEST_CASE(a_used_cache_does_not_change_the_result, method_names(), name) {
  const Context used;
  make_learner(name)->fit(clumps(90, 2), {.seed = 5, .cache = used.cache});
  BOOST_TEST(distance(make_learner(name)->fit(clumps(90, 4), used).probabilities,
                      make_learner(name)->fit(clumps(90, 4)).probabilities) == 0);
}

BOOST_DATA_TEST_CASE(a_saved_model_agrees, method_names(), name) {
  const Features fresh = clumps(120, {}).features;
  const ModelPtr model = make_learner(name)->fit(clumps(90, 3)).model;
  BOOST_TEST(distance(load_model(to_record(*model))->predict(fresh), model->predict(fresh)) == 0);
}

BOOST_DATA_TEST_CASE(batch_size_does_not_matter, method_names(), name) {
  const Features fresh = clumps(120, {}).features;
  const ModelPtr model = make_learner(name)->fit(clumps(90, 3)).model;
  const arma::mat together = model->predict(fresh);
  for (const arma::uvec& rows : {arma::uvec{119}, arma::uvec{100, 3, 95}}) {
    BOOST_TEST(distance(model->predict(fresh.select(rows)), together.cols(rows)) < 1e-9);
  }
  BOOST_TEST(model->predict(fresh.select({})).n_cols == 0);
}

BOOST_DATA_TEST_CASE(sparse_storage_gives_the_same_classes, method_names(), name) {
  const Problem dense = clumps(90, 3);
  const Features sparse = arma::sp_mat(dense.features.dense());
  const Fit from_dense = make_learner(name)->fit(dense);
  const Fit from_sparse = make_learner(name)->fit({sparse, dense.labels});
  BOOST_TEST(winners(from_sparse.probabilities) == winners(from_dense.probabilities));
  for (const ModelPtr& model : {from_dense.model, from_sparse.model}) {
    BOOST_TEST(distance(model->predict(sparse), model->predict(dense.features)) < 1e-5);
  }
}

BOOST_DATA_TEST_CASE(a_model_outlives_a_viewed_buffer, method_names(), name) {
  const Problem problem = clumps(90, 3);
  arma::mat buffer = problem.features.dense();
  const Fit fit = make_learner(name)->fit({Features::view(buffer.memptr(), 90, 4), problem.labels});
  const arma::mat before = fit.model->predict(problem.features);
  buffer.zeros();
  BOOST_TEST(distance(fit.model->predict(problem.features), before) == 0);
}

BOOST_DATA_TEST_CASE(bad_input_throws, method_names(), name) {
  const LearnerPtr learner = make_learner(name);
  const Problem problem = clumps(30, 2);
  const auto fit_with = [&](const Labels& labels) {
    return [&, labels] { learner->fit({problem.features, labels}); };
  };
  BOOST_TEST(fails_with(fit_with({0, 1}), "2 labels but 30 rows"));
  BOOST_TEST(fails_with(fit_with(problem.labels.keep({})), "no row is labeled"));
  BOOST_TEST(fails_with(fit_with(clumps(30, {}).labels.keep({0, 3})), "one class"));
  BOOST_TEST(fails_with([&] { learner->fit({}); }, "no rows"));
  BOOST_TEST(fails_with([&] { learner->fit({{}, problem.labels}); }, "no features"));
  const ModelPtr model = learner->fit(problem).model;
  BOOST_TEST(fails_with([&] { model->predict(arma::mat(3, 5)); }, "takes 4 features"));

  arma::mat gappy = problem.features.dense();
  gappy(1, 7) = arma::datum::nan;
  if (learner->traits().accepts_missing) {
    check_probabilities(learner->fit({gappy, problem.labels}).probabilities, 3, 30);
    check_probabilities(model->predict(gappy), 3, 30);
  } else {
    BOOST_TEST(fails_with([&] { learner->fit({gappy, problem.labels}); }, "missing values"));
    BOOST_TEST(fails_with([&] { model->predict(gappy); }, "missing values"));
  }
}

BOOST_DATA_TEST_CASE(one_label_per_class_is_enough, method_names(), name) {
  const Fit fit = make_learner(name)->fit(clumps(90, 1));
  check_probabilities(fit.probabilities, 3, 90);
  // Trees and ranks ignore scale, so one label cannot show them which columns are noise.
  const bool by_ranks = name == "forest" || name == "kernel-logistic";
  BOOST_TEST(accuracy(fit.probabilities, clumps(90, {}).labels) > (by_ranks ? 0.7 : 0.9));
}

BOOST_DATA_TEST_CASE(no_unlabeled_row_gives_a_supervised_fit_and_a_note, method_names(), name) {
  const Problem problem = clumps(45, {});
  const Fit fit = make_learner(name)->fit(problem);
  BOOST_TEST(accuracy(fit.probabilities, problem.labels) == 1);
  BOOST_TEST(std::ranges::count(fit.summary.notes,
                                "every row is labeled, so this is a supervised fit",
                                [](const Remark& note) { return note.text(); }) == 1);
}

BOOST_DATA_TEST_CASE(a_class_without_labels_gets_nothing, method_names(), name) {
  const Problem problem = clumps(60, {});
  const Fit fit = make_learner(name)->fit({problem.features, problem.labels.keep({0, 2, 3, 5})});
  check_probabilities(fit.probabilities, 3, 60);
  BOOST_TEST(fit.probabilities.row(1).max() == 0);
  BOOST_TEST(load_model(to_record(*fit.model))->predict(problem.features).row(1).max() == 0);
  BOOST_TEST(fit.summary.warnings.back().text().starts_with("1 class has no labeled row"));
}

BOOST_DATA_TEST_CASE(a_stop_request_cancels, method_names(), name) {
  std::stop_source source;
  bool reported = false;
  const Context context{.stop = source.get_token(), .progress = [&](const Progress&) {
                          reported = true;
                          source.request_stop();
                        }};
  bool cancelled = false;
  try {
    make_learner(name)->fit(clumps(90, 3), context);
  } catch (const Cancelled&) {
    cancelled = true;
  }
  BOOST_TEST(cancelled == reported);
  source.request_stop();
  BOOST_CHECK_THROW(make_learner(name)->fit(clumps(90, 3), context), Cancelled);
}

BOOST_DATA_TEST_CASE(specs_read_back, method_names(), name) {
  const LearnerPtr learner = make_learner(name);
  BOOST_TEST(make_learner(learner->spec())->spec() == learner->spec());
  const Fit fit = learner->fit(clumps(90, 3));
  const Fit again = make_learner(fit.summary.method)->fit(clumps(90, 3));
  BOOST_TEST(distance(again.probabilities, fit.probabilities) < 1e-6);
  if (const LearnerPtr counterpart = learner->counterpart())
    BOOST_TEST(!counterpart->counterpart());
}

BOOST_AUTO_TEST_CASE(an_option_without_effect_names_what_it_needs) {
  const auto refused = [](const char* spec, const char* words) {
    return fails_with<OptionError>([&] { make_learner(spec); }, words);
  };
  BOOST_TEST(refused("spreading:radius=0.1", "radius=0.1 has no effect; it needs graph=radius"));
  BOOST_TEST(refused("spreading:width=3", "weights=gaussian"));
  BOOST_TEST(refused("mincut:search=exact,probes=4", "may be approximate"));
  BOOST_TEST(refused("poisson:graph=full,search=approximate", "other than full"));
  BOOST_TEST(refused("laprls:class-mass=off,shares=(1,2)", "shares=(1,2) has no effect"));
  BOOST_TEST(refused("svm:kernel-width=3", "kernel=rbf"));
  BOOST_TEST(refused("s3vm:landmarks=10", "kernel=rbf"));
  BOOST_TEST(refused("em:restarts=3", "init=random"));
  BOOST_TEST(refused("network:balance-weight=2", "entropy above 0"));
  BOOST_TEST(refused("entropy:neighbors=5", "smoothness above 0"));
  BOOST_TEST(refused("network:smooth-at=hidden", "smoothness above 0"));
  BOOST_TEST(refused("pipeline:represent=(eigenmaps:width=3)", "weights=gaussian"));
}

BOOST_AUTO_TEST_CASE(options_that_have_what_they_need_read_back) {
  for (const char* spec :
       {"spreading:graph=radius,weights=gaussian", "spreading:probes=4", "spreading:graph=full",
        "s3vm:kernel=rbf,kernel-width=9,landmarks=20", "em:components=2,restarts=1",
        "smoothness:entropy=0.1,balance-weight=2,smooth-at=hidden,neighbors=5,max-iterations=5"}) {
    const LearnerPtr learner = make_learner(spec);
    const std::string resolved = learner->fit(clumps(60, 3)).summary.method;
    BOOST_TEST(make_learner(resolved)->spec() == resolved);
    BOOST_TEST(static_cast<bool>(learner->counterpart()), spec);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
