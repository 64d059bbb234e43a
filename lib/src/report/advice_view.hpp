#pragma once

#include <semisup/advice.hpp>
#include <semisup/explanation.hpp>

#include "report/html.hpp"

// When to stop labeling, and what the answers rest on, for a page and for a terminal.

namespace semisup::report {

std::string learning_finding(const LearningCurve& curve);
Html learning_html(const LearningCurve& curve);

/// Both are nothing if `importance` is empty.
std::string importance_finding(const std::vector<Importance>& importance);
Html importance_html(const std::vector<Importance>& importance, const Schema& schema);

}  // namespace semisup::report
