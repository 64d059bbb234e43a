#pragma once

#include "report/study.hpp"
#include "report/table.hpp"

namespace semisup::report {

/// Methods down, settings across.
Table scores_table(const Study& study);

/// Each method's gain over the reference; no rows if there is none.
Table reference_table(const Study& study);

/// Every measure, for the settings [first, end).
Table measures_table(const Study& study, std::size_t first, std::size_t end);

/// Methods down, data sets across, with the mean ranks; no rows for one data set.
Table overview_table(const Analysis& analysis);

/// The tests across the data sets of the reference, or else of the best method; it may have no
/// rows.
Table across_table(const Analysis& analysis);

/// The errors and warnings of fits, counted; it may have no rows.
Table trouble_table(const Analysis& analysis);

/// The main figures of all data sets, for a terminal.
std::string terminal_text(const Analysis& analysis);

/// Without times, so that a rerun gives the same bytes.
std::string summary_csv(const Analysis& analysis);
std::string pairs_csv(const Analysis& analysis);
std::string summary_latex(const Analysis& analysis);

std::string summary_markdown(const Analysis& analysis);

}  // namespace semisup::report
