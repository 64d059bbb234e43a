#pragma once

#include <semisup/auto.hpp>
#include <string>
#include <vector>

#include "learners/automatic/views.hpp"

namespace semisup {

/// How a candidate learns, which also says how its work grows.
enum class Family {
  /// These three learn from the labeled rows alone.
  simple,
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

  std::string name() const { return method + view_suffix(view); }
  bool is_supervised() const { return family <= Family::kernel; }
  bool is_refinement() const { return family >= Family::gaussian_refinement; }
  /// Whether it shows what can be done without the unlabeled rows.
  bool is_baseline() const { return is_supervised() && view <= ViewKind::plain; }
  /// A rough count for one fit. Unlike a timing, it is the same on every run.
  double operations(const Problem& problem) const;
};

/// The candidates that suit the problem's kinds of columns, and its graph.
std::vector<CandidateSpec> candidates_for(const Problem& problem, AutoPart without);

}  // namespace semisup
