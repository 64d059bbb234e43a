#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <semisup/report.hpp>

#include "terminal.hpp"
#include "words.hpp"

namespace semisup::cli {
namespace {

/// "'a' 12, 'b' 7".
std::string class_counts(const std::vector<std::string>& classes, const arma::uvec& counts) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t k = 0; k < std::min(classes.size(), most); ++k) {
    text += fmt::format("{}{} {}", k > 0 ? ", " : "", in_quotes(classes[k]), counts[k]);
  }
  if (classes.size() > most) text += fmt::format(" and {} more classes", classes.size() - most);
  return text;
}

void tell_remarks(const CommandLine& command, const Remarks& notes, const Remarks& warnings) {
  for (const Remark& note : notes) command.say("  " + note.text(as_flag));
  for (const Remark& warning : warnings) command.warn(warning.text(as_flag));
}

void tell_read(const CommandLine& command, const Dataset& data, std::size_t rows,
               const arma::uvec& counts) {
  const std::optional<Graph>& graph = data.problem.graph;
  command.say(fmt::format("Read {}{} {}{}.", count_of(rows, "row"), graph ? "," : " and",
                          count_of(data.schema.dimensions, "feature"),
                          graph ? " and " + count_of(graph->weights().n_nonzero / 2, "edge") : ""));
  if (arma::any(counts)) {
    command.say(fmt::format("  {} labeled: {}", count_of(arma::accu(counts), "row", true),
                            class_counts(data.schema.classes, counts)));
  }
  tell_remarks(command, data.notes, data.warnings);
}

std::string row_name(const Dataset& data, std::size_t row) {
  return data.ids.empty() ? fmt::format("row {}", row)
                          : fmt::format("row {} ({})", row, in_quotes(data.ids[row]));
}

}  // namespace

void tell(const CommandLine& command, const Dataset& data) {
  tell_read(command, data, data.problem.labels.rows(), data.problem.labels.counts());
}

void tell(const CommandLine& command, const Shards& shards) {
  tell_read(command, shards.description(), shards.rows(), shards.label_counts());
}

void tell(const CommandLine& command, const Learner& learner, const Summary& summary) {
  const std::string steps = summary.iterations == 0
                                ? ""
                                : fmt::format(": {} after {}", summary.stop_reason,
                                              count_of(summary.iterations, "iteration"));
  command.say(fmt::format("Fitted {} in {:.2f} s{}.", learner.method_name(),
                          summary.graph_seconds + summary.fit_seconds, steps));
  tell_remarks(command, summary.notes, summary.warnings);
}

Tally& Tally::add(const Predictions& predictions) {
  counts.resize(predictions.probabilities.n_rows);
  for (std::size_t row = 0; row < predictions.status.size(); ++row) {
    const Label label = predictions.predicted[row];
    const Status status = predictions.status[row];
    if (label && status != Status::given) ++counts[*label];
    unsure += status == Status::unsure ? 1 : 0;
    unfamiliar += status == Status::unfamiliar ? 1 : 0;
  }
  return *this;
}

Tally Tally::of(const Team& team, std::size_t classes) const {
  std::vector<double> all(counts.begin(), counts.end());
  all.resize(classes);
  all.insert(all.end(), {static_cast<double>(unsure), static_cast<double>(unfamiliar)});
  team.sum(all);
  const auto sums = arma::conv_to<arma::uvec>::from(all);
  return {sums.head(classes), sums[classes], sums[classes + 1]};
}

void tell(const CommandLine& command, const Tally& tally, const Dataset& data, bool fitted) {
  const auto& [counts, unsure, unfamiliar] = tally;
  if (arma::any(counts)) {
    command.say(fmt::format("Labeled {}: {}.", count_of(arma::accu(counts), "row"),
                            class_counts(data.schema.classes, counts)));
  }
  if (unsure > 0) {
    command.say(
        fmt::format("Left {} without a class, as not sure enough.", count_of(unsure, "row")));
  }
  if (unfamiliar > 0 && fitted) {
    command.say(fmt::format("{} unlike all labeled rows, and marked unfamiliar.",
                            count_of(unfamiliar, "row", true)));
  } else if (unfamiliar > 0) {
    command.warn(fmt::format("{} far from all training rows, and marked unfamiliar",
                             count_of(unfamiliar, "row", true)));
  }
}

void tell(const std::vector<Suggestion>& suggestions, const Dataset& data, const Fit& fit) {
  print_message(suggestions.empty() ? "No row is left to label."
                                    : "Rows most worth labeling next:");
  for (const Suggestion& suggestion : suggestions) {
    print_message(
        fmt::format("  {}: {}", row_name(data, suggestion.row), describe(suggestion, fit)));
  }
}

void tell(const std::vector<Suspect>& suspects, const Dataset& data) {
  const std::vector<std::string>& classes = data.schema.classes;
  print_message(suspects.empty() ? "No given label looks wrong."
                                 : "Given labels that look wrong, the most doubtful first:");
  for (const Suspect& suspect : suspects) {
    print_message(fmt::format("  {} is labeled {} ({:.0f}% likely), but looks like {} ({:.0f}%)",
                              row_name(data, suspect.row), in_quotes(classes[suspect.given]),
                              100 * suspect.given_probability, in_quotes(classes[suspect.likely]),
                              100 * suspect.likely_probability));
  }
}

}  // namespace semisup::cli
