#include "model/inner_fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/selection.hpp"
#include "model/transformed_model.hpp"

namespace semisup {

Fit fit_used_features(const Problem& problem, const std::function<Fit(const Problem&)>& fit,
                      const Context& context) {
  const auto selection = Selection::of_used(problem.features);
  if (!selection) return fit(problem);
  Fit result = fit(selection->narrowed(problem, context));
  result.model = std::make_shared<TransformedModel>(selection, result.model);
  return result;
}

void adopt(Summary& outer, const Summary& inner, std::string_view member) {
  const std::string name = member.empty() ? "" : fmt::format("{}: ", member);
  const auto pass_on = [&](const Remarks& from, Remarks& to) {
    for (const Remark& own : from) {
      if (std::ranges::count(to, own.after(name)) == 0) to.push_back(own.after(name));
    }
  };
  pass_on(inner.notes, outer.notes);
  pass_on(inner.warnings, outer.warnings);
  outer.graph_seconds += inner.graph_seconds;
  if (outer.converged && !inner.converged) {
    outer.converged = false;
    outer.stop_reason = name + inner.stop_reason;
  }
}

void adopt(Fit& outer, Fit inner) {
  Summary earlier = std::exchange(outer, std::move(inner)).summary;
  Summary& summary = outer.summary;
  const bool earlier_converged = earlier.converged;
  adopt(earlier, summary);
  summary.notes = std::move(earlier.notes);
  summary.warnings = std::move(earlier.warnings);
  summary.graph_seconds = earlier.graph_seconds;
  summary.figures.merge(earlier.figures);
  if (!earlier_converged) {
    summary.converged = false;
    summary.stop_reason = std::move(earlier.stop_reason);
  }
}

}  // namespace semisup
