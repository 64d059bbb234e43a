#include <barrier>
#include <numeric>
#include <semisup/version.hpp>
#include <thread>

#include "core/cache.hpp"
#include "experiment/folder.hpp"
#include "trials.hpp"

using namespace semisup;
using namespace semisup::testing;

BOOST_AUTO_TEST_SUITE(runner)

const std::string& small_summary() {
  static const std::string summary = [] {
    const TrialFolder folder;
    run_experiment(small_experiment(), folder / "out", {.threads = 1});
    return folder.text("out/summary.csv");
  }();
  return summary;
}

BOOST_AUTO_TEST_CASE(the_summary_is_the_same_on_any_number_of_threads) {
  const TrialFolder folder;
  run_experiment(small_experiment(), folder / "two", {.threads = 2});
  BOOST_TEST(folder.text("two/summary.csv") == small_summary());
  BOOST_TEST(std::ranges::count(small_summary(), '\n') == 17);
  run_experiment(small_experiment(), folder / "other", {.seed = 1});
  BOOST_TEST(folder.text("other/summary.csv") != small_summary());
}

BOOST_AUTO_TEST_CASE(a_stopped_run_resumes_where_it_stopped) {
  const TrialFolder folder;
  const std::stop_source stop;
  const Context context{
      .threads = 1, .stop = stop.get_token(), .progress = [&](const Progress& now) {
        BOOST_TEST(now.total == 96U);
        if (now.done == 30) std::stop_source(stop).request_stop();
      }};
  BOOST_CHECK_THROW(run_experiment(small_experiment(), folder / "out", context), Cancelled);
  BOOST_TEST(holds(report_experiment(folder / "out").findings.front(), "only 30 of the 96 fits"));

  folder.put("out/runs.jsonl", folder.text("out/runs.jsonl") + R"({"data":"elong)");
  std::size_t fits = 0;
  const Context counting{.threads = 1, .progress = [&](const Progress&) { ++fits; }};
  BOOST_TEST(run_experiment(small_experiment(), folder / "out", counting).resumed == 30U);
  BOOST_TEST(fits == 66U);
  BOOST_TEST(folder.text("out/summary.csv") == small_summary());
  BOOST_TEST(std::ranges::count(folder.text("out/runs.jsonl"), '\n') == 96);
}

BOOST_AUTO_TEST_CASE(results_of_other_data_or_settings_are_not_mixed) {
  const TrialFolder folder;
  run_experiment(small_experiment(), folder / "out");
  const auto refuses = [&](const std::function<void(Experiment&)>& change, const char* words) {
    Experiment other = small_experiment();
    change(other);
    return fails_with([&] { run_experiment(other, folder / "out"); }, words);
  };
  BOOST_TEST(refuses([](Experiment& e) { e.seed = 3; }, "with the seed 0"));
  BOOST_TEST(refuses([](Experiment& e) { e.repeats = 5; }, "for 6 splits"));
  BOOST_TEST(refuses([](Experiment& e) { e.test_fraction = 0.5; }, "test fraction"));
  BOOST_TEST(refuses([](Experiment& e) { e.preparation.scale = Scale::none; }, "other options"));
  BOOST_TEST(refuses([](Experiment& e) { e.budgets.labels_per_class = {3}; }, "'1 per class'"));
  BOOST_TEST(refuses([](Experiment& e) { e.data[1].generated->options.seed = 1; }, "other data"));
  BOOST_TEST(run_experiment(small_experiment(), folder / "out").resumed == 96U);
}

BOOST_AUTO_TEST_CASE(files_that_are_not_results_are_left_alone) {
  const TrialFolder folder;
  folder.put("summary.csv", "mine");
  BOOST_TEST(
      fails_with([&] { run_experiment(small_experiment(), folder / "."); }, "would be replaced"));
  BOOST_TEST(fails_with([&] { run_experiment(small_experiment(), folder / "summary.csv"); },
                        "cannot make"));
  BOOST_TEST(fails_with([&] { report_experiment(folder / "."); }, "not a results folder"));
  BOOST_TEST(folder.text("summary.csv") == "mine");

  const experiment::ResultsFolder busy(folder / "out");
  BOOST_TEST(fails_with([&] { run_experiment(small_experiment(), folder / "out"); }, "is running"));
}

BOOST_AUTO_TEST_CASE(the_saved_experiment_and_the_saved_splits_regenerate_the_results) {
  const TrialFolder folder;
  const Comparison first = run_experiment(small_experiment(), folder / "first");
  run_experiment(read_experiment(folder / "first/experiment.json"), folder / "again", {.seed = 9});
  BOOST_TEST(folder.text("again/summary.csv") == small_summary());
  BOOST_TEST(folder.text("again/experiment.json") == folder.text("first/experiment.json"));

  Experiment listed = small_experiment();
  listed.data.pop_back();
  listed.budgets = {.splits = {folder / "first/splits/1-elongated-1-1-per-class.splits"}};
  BOOST_TEST(run_experiment(listed).scores[0].log_loss.value == first.scores[0].log_loss.value);
}

BOOST_AUTO_TEST_CASE(results_record_where_they_came_from) {
  const TrialFolder folder;
  run_experiment(small_experiment(), folder / "out");
  const auto [manifest, runs] = experiment::read_results(folder / "out");
  BOOST_TEST(manifest.version == version());
  BOOST_TEST(holds(manifest.environments.at(0).blas, "OpenBLAS"));
  BOOST_TEST(!manifest.environments.at(0).processor.empty());
  BOOST_TEST(manifest.data[0].hash != manifest.data[1].hash);
  BOOST_TEST(holds(manifest.methods[0].spec, "shrinkage=auto"));
  BOOST_TEST((holds(runs[0].spec, "shrinkage=") && !holds(runs[0].spec, "shrinkage=auto")));
  BOOST_TEST(runs.front().seed != runs.back().seed);
}

BOOST_AUTO_TEST_CASE(scores_are_those_of_fitting_each_split_by_hand) {
  Experiment trial = small_experiment();
  trial.data.pop_back();
  trial.seed = 0;
  const Problem truth = trial.data[0].load().problem;
  const experiment::Protocol protocol(truth.labels, trial.budgets, trial);
  const auto mean_accuracy = [&](const LearnerPtr& method) {
    double sum = 0;
    for (std::size_t number = 0; number < 6; ++number) {
      const auto split = protocol.split(1, number);
      const Fit fit =
          Pipeline({.method = method}).fit({truth.features, truth.labels.keep(split.labeled)});
      sum += accuracy(fit.probabilities.cols(split.scored), truth.labels.select(split.scored));
    }
    return sum / 6;
  };
  const LearnerPtr em = make_learner("em");
  const Score score = run_experiment(trial).scores[4];
  BOOST_TEST((score.method == "em" && score.labels == 6 && score.unlabeled == 114));
  BOOST_TEST(std::abs(score.accuracy.value - mean_accuracy(em)) < 1e-12);
  BOOST_TEST(std::abs(score.gain->amount.value - mean_accuracy(em) +
                      mean_accuracy(em->counterpart())) < 1e-12);
  BOOST_TEST(score.gain->adjusted_p_value >= score.gain->p_value);
}

BOOST_AUTO_TEST_CASE(a_counterpart_is_added_only_once) {
  Experiment trial = small_experiment();
  const auto names = [&] {
    std::string all;
    for (const auto& method : experiment::make_plan(trial, {}).manifest.methods)
      all += method.name + ";";
    return all;
  };
  BOOST_TEST(names() == "em;s3vm;lda;svm;");
  trial.methods = {
      {make_learner("lda")}, {make_learner("em:max-iterations=5")}, {make_learner("em")}};
  BOOST_TEST(names() == "lda;em:max-iterations=5;em;");
  trial.methods = contenders("logistic");
  trial.preparation.represent = "pca";
  BOOST_TEST(names() == "logistic;logistic (supervised);");
  trial.methods = {{make_learner("em")}, {make_learner("em:components=1")}};
  BOOST_TEST(fails_with<OptionError>(names, "the same method"));
}

BOOST_AUTO_TEST_CASE(a_failed_fit_is_a_result) {
  const TrialFolder folder;
  Experiment trial = small_experiment();
  trial.methods = {watched("em", [](const Problem& problem, const Context&, Fit& fit) {
    if (problem.labels.counts().max() == 1) throw std::domain_error("too few for me");
    if (problem.labels.classes() == 3) fit.probabilities *= 2;
  })};
  const Comparison comparison = run_experiment(trial, folder / "out");
  std::vector<std::size_t> failed(comparison.scores.size());
  std::ranges::transform(comparison.scores, failed.begin(), &Score::failed);
  BOOST_TEST(failed == std::vector<std::size_t>({6, 0, 0, 0, 6, 0, 6, 0}));
  BOOST_TEST(holds(comparison.findings.back(), "18 of the 48 fits failed"));
  BOOST_TEST(holds(folder.text("out/report.html"), "too few for me"));
  BOOST_TEST(holds(folder.text("out/runs.jsonl"), "sum to 1"));
  BOOST_TEST(!holds(folder.text("out/summary.csv"), "nan"));
}

BOOST_AUTO_TEST_CASE(what_depends_on_the_rows_alone_is_computed_once) {
  Experiment trial = small_experiment();
  std::size_t computed = 0;
  trial.methods = {watched("lda", [&](const Problem&, const Context& context, Fit&) {
    cached<std::size_t>(context, "graph", [&] { return ++computed; });
  })};
  run_experiment(trial);
  BOOST_TEST(std::exchange(computed, 0) == 2U);
  trial.test_fraction = 0.2;
  run_experiment(trial);
  BOOST_TEST(computed == 2U * 6);
}

/// A member of a team of threads.
class ThreadMember final : public Team {
 public:
  struct Meeting {
    std::vector<std::string> messages;
    std::barrier<> barrier{std::ssize(messages)};
  };

  ThreadMember(Meeting& meeting, std::size_t rank) : meeting_(meeting), rank_(rank) {}

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return meeting_.messages.size(); }

  std::vector<std::string> gather(const std::string& bytes) const override {
    meeting_.messages[rank_] = bytes;
    meeting_.barrier.arrive_and_wait();
    std::vector<std::string> all = meeting_.messages;
    meeting_.barrier.arrive_and_wait();
    return all;
  }

  void sum(std::span<double> values) const override {
    for (double& value : values) {
      for (const std::string& term : gather(fmt::format("{}", std::exchange(value, 0))))
        value += std::stod(term);
    }
  }

 private:
  Meeting& meeting_;
  std::size_t rank_;
};

/// What each member returns, or the message of what it throws.
std::vector<std::string> in_team(std::size_t size,
                                 const std::function<std::string(const Team&)>& work) {
  ThreadMember::Meeting meeting{std::vector<std::string>(size)};
  std::vector<std::string> answers(size);
  std::vector<std::jthread> members;
  members.reserve(size);
  for (std::size_t rank = 0; rank < size; ++rank) {
    members.emplace_back([&, rank] {
      try {
        answers[rank] = work(ThreadMember(meeting, rank));
      } catch (const Error& error) {
        answers[rank] = error.what();
      }
    });
  }
  members.clear();
  return answers;
}

BOOST_AUTO_TEST_CASE(a_team_shares_the_fits_and_leaves_the_usual_folder) {
  for (const std::size_t size : {2, 3}) {
    const TrialFolder folder;
    std::vector<std::size_t> fits(size);
    const auto work = [&](const Team& team) {
      const Context context{.threads = 1,
                            .progress = [&](const Progress&) { ++fits[team.rank()]; }};
      return run_experiment(small_experiment(), folder / std::to_string(team.rank()), context, team)
          .table;
    };
    const std::vector<std::string> tables = in_team(size, work);
    BOOST_TEST(tables.front() == tables.back());
    BOOST_TEST(fits == std::vector<std::size_t>(size, 96 / size));
    BOOST_TEST(folder.text("0/summary.csv") == small_summary());
    BOOST_TEST(!exists(folder / "1"));

    // One fit is lost, so that some members have nothing to do.
    const std::string runs = folder.text("0/runs.jsonl");
    folder.put("0/runs.jsonl", runs.substr(runs.find('\n') + 1));
    in_team(size, work);
    BOOST_TEST(std::reduce(fits.begin(), fits.end()) == 97U);
    BOOST_TEST(folder.text("0/summary.csv") == small_summary());
  }
}

BOOST_AUTO_TEST_CASE(one_members_trouble_ends_the_whole_team) {
  const auto all_say = [](const std::function<void(Experiment&)>& change, const char* words) {
    const auto answers = in_team(3, [&](const Team& team) {
      Experiment trial = small_experiment();
      if (team.rank() == 2) change(trial);
      return run_experiment(trial, {}, {.threads = 1}, team).table;
    });
    return std::ranges::all_of(answers,
                               [&](const std::string& said) { return holds(said, words); });
  };
  BOOST_TEST(all_say([](Experiment& e) { e.data[0] = {.files = {"absent.csv"}}; }, "absent.csv"));
  BOOST_TEST(all_say([](Experiment& e) { e.data[0].generated->options.seed = 1; }, "member 2"));
}

BOOST_AUTO_TEST_SUITE_END()
