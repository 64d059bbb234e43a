#include "report/describe.hpp"

#include <semisup/report.hpp>

#include "core/text.hpp"
#include "report/assessment_view.hpp"
#include "report/mixture_tables.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

std::string model_columns(const Schema& schema) {
  std::vector<std::string> names;
  names.reserve(schema.columns.size());
  for (const Column& column : schema.columns) names.push_back(column.name);
  std::vector<std::string> sources;
  std::ranges::transform(schema.sources, std::back_inserter(sources), &VoteSource::name);
  if (schema.dimensions == 0) {
    return sources.empty() ? "It was fitted on a graph alone, and cannot predict.\n"
                           : fmt::format("It takes the votes of {}.\n", excerpts(sources));
  }
  return fmt::format("It takes {}{}{}.\n", count_of(schema.dimensions, "feature"),
                     names.empty() ? "" : ", from " + excerpts(names),
                     sources.empty() ? "" : ", and any votes of " + excerpts(sources));
}

/// What someone who is given the file could learn of single rows.
std::string model_contents(const SavedModel& saved) {
  std::vector<std::string> parts;
  if (const std::size_t rows = saved.model->kept_rows()) {
    parts.push_back(fmt::format("the features of {}", count_of(rows, "single row")));
  }
  if (const std::size_t rows = saved.examples.names.size()) {
    parts.push_back(count_of(rows, "labeled row") + " as examples, with their classes and any ids");
  }
  std::string text =
      parts.empty() ? "It holds no id and no single row" : "It holds " + list_of(parts, "and");
  std::size_t categories = 0;
  std::size_t terms = 0;
  for (const Column& column : saved.schema.columns) {
    categories += column.categories.size();
    terms += column.terms.size();
  }
  parts = {"classes"};
  if (!saved.schema.columns.empty()) parts.emplace_back("columns");
  if (categories > 0) parts.push_back(count_of(categories, "category", "categories"));
  if (terms > 0)
    parts.push_back(count_of(terms, "word or part of one", "words and parts of words"));
  return text + fmt::format(". It names the {}.\n", list_of(parts, "and"));
}

}  // namespace

std::string class_counts(const std::vector<std::string>& classes, const arma::uvec& counts) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t k = 0; k < std::min<std::size_t>(counts.n_elem, most); ++k) {
    text += fmt::format("{}{} {}", k > 0 ? ", " : "", excerpt(classes.at(k)), counts[k]);
  }
  if (counts.n_elem > most) text += fmt::format(" and {} more classes", counts.n_elem - most);
  return text;
}

std::string describe(const Dataset& data, const Fit& fit) {
  const std::optional<Assessment>& assessment = fit.summary.assessment;
  if (!assessment) return {};
  return without_last_break(
      report::assessment_text(*assessment, data.schema) +
      report::assessment_tables(*assessment, data.schema, fit.evidence.get()));
}

std::string describe(const Assessment& assessment, const Schema& schema) {
  return without_last_break(report::assessment_text(assessment, schema) +
                            report::assessment_tables(assessment, schema, nullptr));
}

std::string describe(const SavedModel& saved) {
  const Schema& schema = saved.schema;
  std::string text = fmt::format("Method: {}\n", saved.method);
  text += saved.label_counts.empty()
              ? fmt::format("Its classes are {}.\n", excerpts(schema.classes))
              : fmt::format("It was fitted on {}, {} of them labeled: {}.\n",
                            count_of(saved.rows, "row"), arma::accu(saved.label_counts),
                            class_counts(schema.classes, saved.label_counts));
  text += model_columns(schema) + model_contents(saved);
  if (const double least = saved.model->min_confidence(); least > 0) {
    text += least > 1 ? "It accepts no row, as its labels could not show the precision asked for.\n"
                      : fmt::format("It accepts rows from a confidence of {:.3f} up.\n", least);
  }
  text += saved.assessment ? describe(*saved.assessment, schema)
                           : "It holds no estimate of its accuracy.";
  if (const auto gaussians = gaussians_of(saved))
    text += "\n\n" + report::mixture_text(*gaussians, schema, true);
  return without_last_break(text);
}

}  // namespace semisup
