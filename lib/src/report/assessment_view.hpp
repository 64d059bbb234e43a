#pragma once

#include <semisup/dataset.hpp>
#include <semisup/learner.hpp>

#include "assessment/weighted_trials.hpp"
#include "report/html.hpp"

// An assessed fit in words, tables and figures: first what a user acts on, then how it came about.

namespace semisup::report {

/// How right the answers are, beside guessing; which class is weak; and what was accepted.
std::vector<std::string> accuracy_findings(const Assessment& assessment, const Schema& schema);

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
