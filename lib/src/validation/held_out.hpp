#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// Whether a fit without a fold's labels sees the problem's unlabeled rows.
enum class Unlabeled { kept, dropped };

/// Fit::held_out, from refitting the learner on each of at most `folds` folds of the labels. The
/// held-out rows stay in the fit, as unlabeled data.
arma::mat held_out_probabilities(const Learner& learner, const Problem& problem, std::size_t folds,
                                 const Context& context, Unlabeled others = Unlabeled::kept);

/// The places that `rows` have among the labeled rows.
arma::uvec places_among_labeled(const arma::uvec& rows, const Labels& labels);

}  // namespace semisup
