#pragma once

#include <semisup/experiment.hpp>

#include "experiment/results.hpp"

namespace semisup::experiment {

using Answerer = std::function<SplitAnswers(const SplitTask&)>;

/// What fits a method. It has neither if the method's scores can only be taken from a folder.
struct Fitter {
  /// A Pipeline.
  LearnerPtr learner{};
  Answerer answer{};
};

/// An experiment's methods in their order, and then the counterparts that are not among them.
struct Lineup {
  std::vector<MethodRecord> records;
  std::vector<Fitter> fitters;
};

std::string name_of(const Contender& method);

/// The learner in a Pipeline, unless it is one.
LearnerPtr prepared(const LearnerPtr& learner, PipelineOptions preparation);

/// Throws OptionError if two methods have the same name or the same settings.
Lineup line_up(const std::vector<Contender>& methods, const PipelineOptions& preparation);

/// The place of the method with this name, or else this spec; unset for an empty name. Throws
/// OptionError if there is none.
std::optional<std::size_t> find_reference(const std::vector<MethodRecord>& methods,
                                          const std::string& name);

}  // namespace semisup::experiment
