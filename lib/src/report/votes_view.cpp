#include "report/votes_view.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/assessment_view.hpp"
#include "report/words.hpp"
#include "table/cell_text.hpp"

namespace semisup::report {
namespace {

std::vector<SourceAssessment> busiest_sources(const Assessment& assessment, std::size_t most) {
  std::vector<SourceAssessment> sources = assessment.votes;
  std::ranges::stable_sort(sources, std::greater{}, &SourceAssessment::coverage);
  sources.resize(std::min(most, sources.size()));
  return sources;
}

std::string commonest_mistake(const SourceAssessment& source, const Schema& schema) {
  if (source.mistakes.empty()) return {};
  const auto [truth, vote, share] = source.mistakes[0];
  return fmt::format("'{}' for '{}'", name_of_class(schema, truth), name_of_class(schema, vote));
}

}  // namespace

std::string sources_finding(const Assessment& assessment, const Schema& schema) {
  const std::vector<SourceAssessment> sources = busiest_sources(assessment, 3);
  if (sources.empty()) return {};
  const bool checked =
      std::ranges::any_of(sources, [](auto& it) { return it.accuracy.has_value(); });
  std::vector<std::string> parts;
  for (const SourceAssessment& source : sources) {
    if (source.accuracy) {
      parts.push_back(fmt::format("{}% ({}%) from {}", rounded_percent(source.accuracy->value),
                                  range_of(*source.accuracy), excerpt(source.name)));
    } else if (!checked) {
      parts.push_back(
          fmt::format("{}% from {}", rounded_percent(source.agreement), excerpt(source.name)));
    }
  }
  std::string text =
      checked
          ? fmt::format("Votes that are right: {}.", list_of(parts, "and"))
          : fmt::format("Votes that the fit agrees with, which only true labels can confirm: {}.",
                        list_of(parts, "and"));
  if (const std::string mistake = commonest_mistake(sources[0], schema); !mistake.empty())
    text += fmt::format(" {} seems most often to take {}.", excerpt(sources[0].name), mistake);
  if (parts.size() < assessment.votes.size())
    text += fmt::format(" The summary file has all {} sources.", whole(assessment.votes.size()));
  return text;
}

Table sources_table(const Assessment& assessment, const Schema& schema, std::size_t most) {
  Table table{.title = "Sources of votes, in %",
              .caption =
                  "Only true labels show how many of a source's votes are right; the intervals are "
                  "at 90%. The last two columns go by the fit's own answers, and miss the errors "
                  "that all sources share.",
              .alignment = "lrrrrl",
              .header = {"Source", "Rows", "Right", "Labels", "Fit agrees", "Most often takes"}};
  if (assessment.votes.size() > most) {
    table.title = fmt::format("The {} busiest of {} sources of votes, in %", most,
                              whole(assessment.votes.size()));
  }
  for (const SourceAssessment& source : busiest_sources(assessment, most)) {
    table.rows.push_back({printable(source.name), rounded_percent(source.coverage),
                          with_range(source.accuracy), whole(source.checked),
                          source.coverage > 0 ? rounded_percent(source.agreement) : "–",
                          commonest_mistake(source, schema)});
  }
  return table;
}

}  // namespace semisup::report
