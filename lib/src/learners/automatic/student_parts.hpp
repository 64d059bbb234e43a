#pragma once

#include <functional>
#include <semisup/learner.hpp>

#include "data/normalized.hpp"

namespace semisup {

/// Some of a problem's rows, with what a student is to say of them and how much each counts.
struct Lesson {
  arma::uvec rows;
  arma::mat probabilities;
  arma::vec weights;

  /// The most probable classes.
  Labels answers() const;
};

/// Features of a lesson's rows, in which a student's scores are linear.
struct StudentPart {
  /// The less they are correlated, the fewer steps their weights take.
  Features features;
  /// The prior variance, over the rows, of what it adds to a class's score.
  double score_variance;
  /// From scores on these features, to a model of the problem's own.
  std::function<ModelPtr(const Affine&)> model;
};

/// Linear parts for the table, the embeddings and the words that at least five rows use; and for
/// the table also a kernel on centers.
std::vector<StudentPart> student_parts(const Problem& problem, const Lesson& lesson,
                                       const Context& context);

}  // namespace semisup
