#pragma once

#include <functional>
#include <semisup/auto.hpp>
#include <string>
#include <vector>

#include "learners/automatic/views.hpp"
#include "validation/units.hpp"

namespace semisup {

enum class Family {
  linear,
  forest,
  kernel,
  mixture,
  /// A mixture with a covariance for each class.
  quadratic,
  margin,
  graph,
  /// EM on Gaussians or on words, from the mean answers of the candidates that start it.
  gaussian_refinement,
  word_refinement,
  /// Gaussians that are fitted to the labeled rows alone.
  discriminant,
};

/// What a fit's work follows.
struct Workload {
  double rows;
  double labels;
  double classes;
  /// The values that a row stores.
  double values;

  explicit Workload(const Problem& problem);
  /// The operations that score every row for every class, and sum a gradient.
  double pass() const { return 4 * rows * classes * values; }
};

/// All that `auto` knows of a family.
struct FamilyTraits {
  AutoPart part = AutoPart::none;
  /// It learns from the labeled rows alone.
  bool is_supervised = false;
  /// An estimate for one fit. Unlike a timing, it is the same on every run.
  double (*operations)(const Workload& load) = nullptr;
  /// Set if it has no learner, and starts from other candidates' probabilities.
  Fit (*refine)(const Problem& problem, arma::mat start, const Context& context) = nullptr;
  /// Set if one fit also gives Fit::held_out, with each unit left out by itself.
  Fit (*fit_out_of_bag)(const Learner& learner, const Problem& problem, const Units& units,
                        const Context& context) = nullptr;
};

/// A method on a view, with its weight before there is any evidence.
struct CandidateSpec {
  std::string method;
  Family family;
  ViewKind view;
  /// Null for a refinement.
  LearnerPtr learner;
  double prior;
  bool starts_refinement = false;
  /// Its prior grows if its classes lie across a clean gap in the graph of its view.
  bool judged_by_gap = false;
  /// Set if the learner is made only when its view is.
  std::function<LearnerPtr(const Features& view, const Context& context)> learner_for{};

  const FamilyTraits& traits() const;
  std::string name() const { return method + traits_of(view).suffix; }
  /// Whether it shows what can be done without the unlabeled rows.
  bool is_baseline() const { return traits().is_supervised && traits_of(view).is_baseline; }
};

/// The candidates that suit the problem's kinds of columns, and its graph.
std::vector<CandidateSpec> candidates_for(const Problem& problem, AutoPart without);

}  // namespace semisup
