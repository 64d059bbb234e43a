#include <nlohmann/json.hpp>
#include <semisup/model_file.hpp>
#include <semisup/summary_file.hpp>
#include <semisup/version.hpp>

#include "bytes/output_file.hpp"
#include "core/remark.hpp"
#include "files/mixture_json.hpp"

namespace semisup {
namespace {

nlohmann::ordered_json estimate_json(const std::optional<Estimate>& estimate) {
  if (!estimate) return nullptr;
  return {{"value", estimate->value}, {"low", estimate->low}, {"high", estimate->high}};
}

nlohmann::ordered_json number_json(std::optional<double> number) {
  if (!number) return nullptr;
  return *number;
}

std::string class_in_json(const Schema& schema, std::size_t k) {
  return k < schema.classes.size() ? schema.classes[k] : std::to_string(k);
}

nlohmann::ordered_json source_json(const SourceAssessment& source, const Schema& schema) {
  nlohmann::ordered_json mistakes = nlohmann::ordered_json::array();
  for (const auto& [truth, vote, share] : source.mistakes) {
    mistakes.push_back({{"class", class_in_json(schema, truth)},
                        {"vote", class_in_json(schema, vote)},
                        {"share", share}});
  }
  return {{"name", source.name},
          {"coverage", source.coverage},
          {"accuracy", estimate_json(source.accuracy)},
          {"checked", source.checked},
          {"agreement", source.agreement},
          {"mistakes", mistakes}};
}

void add_assessment(nlohmann::ordered_json& json, const Assessment& assessment,
                    const Schema& schema) {
  json["verdict"] = to_string(assessment.verdict);
  json["accuracy"] = estimate_json(assessment.accuracy);
  json["withheld"] = nullptr;
  if (!assessment.withheld.empty()) json["withheld"] = assessment.withheld;
  if (const auto& basis = assessment.basis) {
    json["basis"] = {{"sampling", to_string(basis->sampling)},
                     {"labels", basis->labels},
                     {"audited", basis->audited},
                     {"covers", basis->covers},
                     {"audit_needed", basis->audit_needed}};
  }
  json["gain"] = estimate_json(assessment.gain);
  json["candidates"] = nlohmann::ordered_json::array();
  for (const Candidate& candidate : assessment.candidates) {
    nlohmann::ordered_json entry{{"name", candidate.name}, {"weight", candidate.weight}};
    if (candidate.accuracy) entry["accuracy"] = *candidate.accuracy;
    if (candidate.brier_score) entry["brier_score"] = *candidate.brier_score;
    if (!candidate.skipped.empty()) entry["skipped"] = candidate.skipped;
    json["candidates"].push_back(entry);
  }
  json["guessing"] = number_json(assessment.guessing);
  json["beats_guessing"] = assessment.beats_guessing;
  json["classes"] = nlohmann::ordered_json::array();
  for (std::size_t k = 0; const auto& [share, recall, precision, auc] : assessment.classes) {
    json["classes"].push_back({{"name", class_in_json(schema, k)},
                               {"share", estimate_json(share)},
                               {"recall", estimate_json(recall)},
                               {"precision", estimate_json(precision)},
                               {"auc", estimate_json(auc)}});
    ++k;
  }
  for (const SourceAssessment& source : assessment.votes)
    json["votes"].push_back(source_json(source, schema));
  if (const std::optional<Acceptance>& accepted = assessment.accepted) {
    json["accepted"] = {{"threshold", number_json(accepted->threshold)},
                        {"share", accepted->share},
                        {"precision", estimate_json(accepted->precision)}};
  }
}

void add_advice(nlohmann::ordered_json& json, const Dataset& data, const SummaryExtras& extras) {
  const auto add_row = [&](const char* list, std::size_t row) -> nlohmann::ordered_json& {
    nlohmann::ordered_json& entry = json[list].emplace_back();
    entry["row"] = data.row_number(row);
    if (!data.ids.empty()) entry["id"] = data.ids.at(row);
    return entry;
  };
  json["suggestions"] = json["suspects"] = nlohmann::ordered_json::array();
  for (const Suggestion& suggestion : extras.suggestions) {
    add_row("suggestions", suggestion.row)
        .update({{"uncertainty", suggestion.uncertainty}, {"covers", suggestion.covers}});
  }
  for (const std::size_t row : extras.audit) add_row("audit", row);
  for (const Suspect& suspect : extras.suspects) {
    add_row("suspects", suspect.row)
        .update({{"given", data.schema.classes.at(suspect.given)},
                 {"given_probability", suspect.given_probability},
                 {"likely", data.schema.classes.at(suspect.likely)},
                 {"likely_probability", suspect.likely_probability}});
  }
}

nlohmann::ordered_json curve_json(const LearningCurve& curve) {
  nlohmann::ordered_json points = nlohmann::ordered_json::array();
  for (const auto& [labels, accuracy] : curve.points)
    points.push_back({{"labels", labels}, {"accuracy", accuracy}});
  nlohmann::ordered_json json{{"points", points},
                              {"last_gain", nullptr},
                              {"next_gain", number_json(curve.next_gain)},
                              {"next_gain_range", nullptr}};
  if (curve.points.empty()) return json;
  json["last_gain"] = estimate_json(curve.last_gain);
  json["next_gain_range"] = {{"low", curve.forecast.low}, {"high", curve.forecast.high}};
  return json;
}

nlohmann::ordered_json importance_json(const Importance& column, const Schema& schema) {
  nlohmann::ordered_json json{{"name", column.name}, {"value", column.value}};
  for (const auto& [text, label, value] : column.words) {
    json["words"].push_back(
        {{"word", text}, {"class", schema.classes.at(label)}, {"value", value}});
  }
  return json;
}

std::vector<std::string> one_after_other(std::vector<std::string> first,
                                         const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::string summary_json(const Summary& summary, const Dataset& data, const SummaryExtras& extras) {
  const Labels& labels = data.problem.labels;
  std::vector<std::string> columns;
  columns.reserve(data.schema.columns.size());
  for (const Column& column : data.schema.columns) columns.push_back(column.name);
  nlohmann::ordered_json json{
      {"format", 1},
      {"semisup", version()},
      {"method", summary.method},
      {"data",
       {{"rows", extras.rows.value_or(labels.rows())},
        {"labeled", extras.labeled_rows.value_or(labels.labeled_rows().n_elem)},
        {"features", data.schema.dimensions},
        {"columns", columns},
        {"classes", data.schema.classes}}},
      {"converged", summary.converged},
      {"stop_reason", summary.stop_reason},
      {"iterations", summary.iterations},
      {"objective", summary.objective},
      {"figures", summary.figures},
      {"notes", one_after_other(texts_of(data.notes, extras.spelling),
                                texts_of(summary.notes, extras.spelling))},
      {"warnings", one_after_other(texts_of(data.warnings, extras.spelling),
                                   texts_of(summary.warnings, extras.spelling))},
      {"seconds",
       {{"read", extras.read_seconds},
        {"graph", summary.graph_seconds},
        {"fit", summary.fit_seconds}}},
  };
  if (summary.assessment) add_assessment(json, *summary.assessment, data.schema);
  if (const auto gaussians = gaussians_of({extras.model, data.schema}))
    json["mixture"] = mixture_json(*gaussians, data.schema);
  add_advice(json, data, extras);
  if (extras.learning_curve || (summary.assessment && !summary.assessment->accuracy))
    json["learning_curve"] = curve_json(extras.learning_curve.value_or(LearningCurve{}));
  for (const Importance& column : extras.importance)
    json["importance"].push_back(importance_json(column, data.schema));
  // A file's name in a note need not be UTF-8.
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

void write_summary(const std::filesystem::path& file, const Summary& summary, const Dataset& data,
                   const SummaryExtras& extras) {
  write_file(file, summary_json(summary, data, extras), Output::summary);
}

}  // namespace semisup
