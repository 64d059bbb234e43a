#pragma once

#include <semisup/dataset.hpp>
#include <semisup/learner.hpp>

#include "assessment/weighted_trials.hpp"
#include "report/html.hpp"

// An assessed fit in words, tables and figures: first what a user acts on, then how it came about.

namespace semisup::report {

std::string name_of_class(const Schema& schema, std::size_t k);
/// A whole percentage, which is 100 or 0 only if it is exactly so.
std::string rounded_percent(double fraction);
/// "62 to 79", and "71 (62 to 79)" or a dash.
std::string range_of(const Estimate& estimate);
std::string with_range(const std::optional<Estimate>& estimate);

/// Sentences, each empty if there is nothing to say.
struct AccuracyFindings {
  /// The estimate beside guessing, or why it is withheld.
  std::string accuracy{};
  /// That it may be no better than guessing.
  std::string doubt{};
  std::string weakest{};
  std::string accepted{};
  /// What the figures rest on, and the audit that would sharpen them.
  std::string basis{};
  std::string audit{};
};

AccuracyFindings accuracy_findings(const Assessment& assessment, const Schema& schema);

/// Whether the accuracy is withheld until there is an audit, and the options that draw one, as
/// words of a Remark.
bool needs_audit(const Fit& fit);
std::string audit_options();

/// The estimate alone, for a headline.
std::string plain_accuracy(const Assessment& assessment);

/// Whether the unlabeled rows helped.
std::string verdict_finding(const Assessment& assessment);

/// Each class's figures, the confusions, and precision against the rows accepted.
Html assessment_html(const Dataset& data, const Fit& fit);
Html candidates_html(const Assessment& assessment);

/// For a terminal: the findings, a line each, and the tables, each after an empty line. `evidence`
/// is null if the held-out answers are not at hand.
std::string assessment_text(const Assessment& assessment, const Schema& schema);
std::string assessment_tables(const Assessment& assessment, const Schema& schema,
                              const WeightedTrials* evidence);

}  // namespace semisup::report
