#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// The part of check_problem() that holds whatever the labels and the learner are.
void check_rows(const Problem& problem);

/// Throws DataError unless the problem's members agree, and the learner can take them.
void check_problem(const Problem& problem, const Learner& learner);

/// `counts` holds the number of labels in each class.
void require_two_classes(const arma::uvec& counts);

/// Adds what a user should know of any fit to these labels, whatever the method.
void remark_on_labels(const Problem& problem, Summary& summary);

}  // namespace semisup
