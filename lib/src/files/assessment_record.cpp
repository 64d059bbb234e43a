#include "files/assessment_record.hpp"

// What is unset is left out.

namespace semisup {
namespace {

void set_figure(Record& record, const char* name, const std::optional<double>& number) {
  if (number && std::isfinite(*number)) record.set(name, *number);
}

void set_figure(Record& record, const char* name, const std::optional<Estimate>& estimate) {
  if (!estimate) return;
  const arma::vec parts{estimate->value, estimate->low, estimate->high};
  if (parts.is_finite()) record.set(name, parts);
}

std::optional<double> stored_number(const Record& record, const char* name) {
  return record.has(name) ? std::optional(record.number(name)) : std::nullopt;
}

std::optional<Estimate> stored_estimate(const Record& record, const char* name) {
  if (!record.has(name)) return {};
  const arma::vec parts = record.vector(name);
  require_consistent(parts.n_elem == 3 && arma::abs(parts).max() <= 2, record.kind());
  return Estimate{parts[0], parts[1], parts[2]};
}

Record basis_record(const Basis& basis) {
  return Record("basis")
      .set("sampling", static_cast<double>(static_cast<int>(basis.sampling)))
      .set("labels", static_cast<double>(basis.labels))
      .set("audited", static_cast<double>(basis.audited))
      .set("covers", basis.covers)
      .set("audit-needed", static_cast<double>(basis.audit_needed));
}

Basis load_basis(const Record& record) {
  const std::size_t sampling = record.count("sampling");
  const double covers = record.number("covers");
  require_consistent(
      sampling <= static_cast<std::size_t>(Sampling::audit) && covers >= 0 && covers <= 1,
      record.kind());
  return {static_cast<Sampling>(sampling), record.count("labels"), record.count("audited"), covers,
          record.count("audit-needed")};
}

Record source_record(const SourceAssessment& source) {
  Record record("source");
  record.set("name", source.name)
      .set("coverage", source.coverage)
      .set("checked", static_cast<double>(source.checked))
      .set("agreement", source.agreement);
  set_figure(record, "accuracy", source.accuracy);
  std::vector<Record> mistakes;
  for (const auto& [truth, vote, share] : source.mistakes) {
    mistakes.emplace_back("mistake")
        .set("truth", static_cast<double>(truth))
        .set("vote", static_cast<double>(vote))
        .set("share", share);
  }
  return record.set("mistakes", std::move(mistakes));
}

SourceAssessment load_source(const Record& record) {
  SourceAssessment source{record.text("name"), record.number("coverage"),
                          stored_estimate(record, "accuracy"), record.count("checked"),
                          record.number("agreement")};
  require_consistent(std::abs(source.coverage) <= 2 && std::abs(source.agreement) <= 2,
                     record.kind());
  for (const Record& own : record.children("mistakes"))
    source.mistakes.push_back({own.count("truth"), own.count("vote"), own.number("share")});
  return source;
}

}  // namespace

Record assessment_record(const Assessment& assessment) {
  Record record("assessment");
  record.set("verdict", std::string(to_string(assessment.verdict)));
  if (assessment.beats_guessing) record.set("beats-guessing", 1.0);
  set_figure(record, "accuracy", assessment.accuracy);
  set_figure(record, "gain", assessment.gain);
  set_figure(record, "guessing", assessment.guessing);
  if (!assessment.withheld.empty()) record.set("withheld", assessment.withheld);
  if (assessment.basis) record.set_child("basis", basis_record(*assessment.basis));
  if (const auto& accepted = assessment.accepted) {
    record.set("accepted", accepted->share);
    set_figure(record, "threshold", accepted->threshold);
    set_figure(record, "precision", accepted->precision);
  }
  std::vector<Record> classes;
  for (const auto& [share, recall, precision, auc] : assessment.classes) {
    Record& own = classes.emplace_back("class");
    set_figure(own, "share", share);
    set_figure(own, "recall", recall);
    set_figure(own, "precision", precision);
    set_figure(own, "auc", auc);
  }
  std::vector<Record> candidates;
  for (const auto& [name, weight, accuracy, brier_score, skipped] : assessment.candidates) {
    Record& own = candidates.emplace_back("candidate");
    own.set("name", name).set("weight", weight).set("skipped", skipped);
    set_figure(own, "accuracy", accuracy);
    set_figure(own, "brier-score", brier_score);
  }
  std::vector<Record> sources;
  std::ranges::transform(assessment.votes, std::back_inserter(sources), source_record);
  if (!sources.empty()) record.set("votes", std::move(sources));
  return record.set("classes", std::move(classes)).set("candidates", std::move(candidates));
}

Assessment load_assessment(const Record& record) {
  Assessment assessment{.accuracy = stored_estimate(record, "accuracy"),
                        .gain = stored_estimate(record, "gain"),
                        .guessing = stored_number(record, "guessing"),
                        .beats_guessing = record.has("beats-guessing")};
  for (const Verdict verdict : {Verdict::helped, Verdict::hurt}) {
    if (record.text("verdict") == to_string(verdict)) assessment.verdict = verdict;
  }
  if (record.has("withheld")) assessment.withheld = record.text("withheld");
  if (record.has("basis")) assessment.basis = load_basis(record.child("basis"));
  if (record.has("accepted")) {
    assessment.accepted = {stored_number(record, "threshold"), record.number("accepted"),
                           stored_estimate(record, "precision")};
    require_consistent(record.has("threshold") || !record.has("precision"), record.kind());
  }
  for (const Record& own : record.children("classes")) {
    assessment.classes.push_back({stored_estimate(own, "share"), stored_estimate(own, "recall"),
                                  stored_estimate(own, "precision"), stored_estimate(own, "auc")});
  }
  for (const Record& own : record.children("candidates")) {
    assessment.candidates.push_back({own.text("name"), own.number("weight"),
                                     stored_number(own, "accuracy"),
                                     stored_number(own, "brier-score"), own.text("skipped")});
  }
  if (record.has("votes"))
    std::ranges::transform(record.children("votes"), std::back_inserter(assessment.votes),
                           load_source);
  return assessment;
}

}  // namespace semisup
