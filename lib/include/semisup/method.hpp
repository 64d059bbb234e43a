#pragma once

#include <semisup/export.hpp>
#include <semisup/learner.hpp>
#include <semisup/option_info.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// A built-in learner. Each has a plain options struct and a name of its own:
///
///     semisup::GaussianEm learner{{.shrinkage = 0.1}};
///
/// An option left unset is chosen from the data, and the summary reports the choice.
template <class Options>
class SEMISUP_API Method final : public Learner {
 public:
  /// Throws OptionError if an option is out of range, or is set where the others give it no effect.
  explicit Method(Options options = {});

  const Options& options() const { return options_; }

  std::string spec() const override;
  std::string method_name() const override;
  LearnerPtr counterpart() const override;
  Traits traits() const override;

 private:
  Fit do_fit(const Problem& problem, const Context& context) const override;

  Options options_;
};

/// Makes a learner from `name` or `name:option=value,option=value`. A list or a nested spec stands
/// in parentheses. Throws OptionError, which offers the nearest valid name.
SEMISUP_API LearnerPtr make_learner(std::string_view spec);

struct MethodInfo {
  std::string name;
  /// supervised, generative, graph, margin, neural, meta or representation.
  std::string family;
  std::string help;
  /// The name of its supervised counterpart; empty if it has none.
  std::string counterpart;
  std::vector<OptionInfo> options;
};

/// Everything that make_learner() knows.
SEMISUP_API std::vector<MethodInfo> methods();

/// Everything that PipelineOptions::represent can name.
SEMISUP_API std::vector<MethodInfo> representations();

/// Looks a name up in both lists. Throws OptionError, which offers the nearest valid name.
SEMISUP_API MethodInfo method_info(std::string_view name);

}  // namespace semisup
