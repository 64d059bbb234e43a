#include <semisup/report.hpp>

#include "files/sheet.hpp"
#include "report/advice_view.hpp"
#include "report/assessment_view.hpp"

namespace semisup {

std::string describe(const Dataset& data, const Fit& fit) {
  return fit.summary.assessment ? report::assessment_text(data, fit) : "";
}

std::string describe(const LearningCurve& curve) { return report::learning_finding(curve); }

std::string describe(const std::vector<Importance>& importance) {
  return report::importance_finding(importance);
}

std::string describe(const Suggestion& suggestion, const Fit& fit) {
  return why_suggested(suggestion, fit);
}

}  // namespace semisup
