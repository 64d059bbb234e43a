#pragma once

#include "report/study.hpp"

// The results in plain words.

namespace semisup::report {

/// The most important first.
std::vector<std::string> findings(const Analysis& analysis);

/// The data's size, and how it was split and scored.
std::string protocol_of(const Study& study);

/// The whole experiment in one paragraph, for a paper to quote.
std::string protocol_of(const Analysis& analysis);

/// Which method was the best, beside the best supervised one.
std::string leaders_of(const Study& study);

/// "20 labels", or "20 labels and 100 unlabeled rows".
std::string labels_of(const Setting& setting);

/// What the intervals and the tests mean.
std::vector<std::string> reading_notes(const Analysis& analysis);

}  // namespace semisup::report
