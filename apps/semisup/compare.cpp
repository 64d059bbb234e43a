#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "comparison.hpp"

namespace semisup::cli {
namespace {

void add_counts(CommandLine& command, const char* name, std::vector<std::size_t>& counts,
                const char* help) {
  command.add(name, "N,N,...", help, [name, &counts](const std::string& list) {
    std::vector<std::string> words;
    for (const std::string& word : boost::split(words, list, boost::is_any_of(","))) {
      const std::optional<std::size_t> count = parse_count(boost::trim_copy(word));
      if (!count) refuse("--{} takes whole numbers such as 1,2,5, not '{}'", name, list);
      counts.push_back(*count);
    }
  });
}

}  // namespace

void compare_command(const Arguments& arguments) {
  Experiment experiment;
  DataSource& source = experiment.data.emplace_back();
  Budgets& budgets = experiment.budgets;
  std::vector<std::string> grids;
  std::filesystem::path folder;
  Revision revision;

  CommandLine command(
      "compare DATA... [--method SPEC]... --out DIR",
      "Hides most of DATA's labels, fits each method and its supervised counterpart "
      "on the same splits, and scores them on what was hidden. Partly labeled data "
      "is cross-validated. Several files are joined in order.");
  command.section("Comparing");
  command.add("method", "SPEC", grids, "Repeatable; 'em:components=1|2' is a grid (default: auto)");
  add_judging(command, revision);
  command.add("weighted-scores", experiment.weighted_scores,
              "Each scored row counts by its --weight");
  add_results_folder(command, folder, experiment.copy_data, experiment.force);
  command.section("Splits");
  add_counts(command, "labels-per-class", budgets.labels_per_class,
             "Labels of each class (default: 1,2,5,10)");
  add_counts(command, "labels", budgets.labels, "Labels in all, at least one of each class");
  command.add("splits", "FILE", budgets.splits, "One split a line: the labeled rows; repeatable");
  command.add("folds", "N", budgets.folds, "Cross-validate (default if partly labeled: 5)");
  add_counts(command, "unlabeled-rows", budgets.unlabeled_rows,
             "Give a fit only this many unlabeled rows");
  command.add("repeats", "N", experiment.repeats, "Draws of each budget (default: 10)");
  command.add("test-fraction", "F", experiment.test_fraction, "Score on rows that no fit sees");
  command.add_preparation(experiment.preparation.scale, experiment.preparation.represent,
                          experiment.preparation.calibrate);
  command.add_reading(source.reading);
  const Arguments files = command.parse(arguments, 1, arguments.size());

  if (command.has("repeats") && command.has("splits")) {
    refuse("each line of a splits file is one repeat; leave out --repeats");
  }
  source.files.assign(files.begin(), files.end());
  if (grids.empty()) grids.emplace_back("auto");
  for (const std::string& grid : grids) {
    std::ranges::move(contenders(grid), std::back_inserter(experiment.methods));
  }
  conduct(command, std::move(experiment), revision, folder);
}

}  // namespace semisup::cli
