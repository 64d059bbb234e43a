#pragma once

#include <cstddef>

#include "validation/calibration.hpp"

// Every number in `auto` that was chosen and not derived. The candidates' own options stand in
// their list, in candidates.cpp.

namespace semisup::tuning {

// Weights

/// A candidate's prior is its weight before there is any evidence.
inline constexpr double minor_prior = 0.5;
inline constexpr double usual_prior = 1;
inline constexpr double major_prior = 2;
inline constexpr double leading_prior = 4;
/// The more labels, the less the unlabeled rows can add. So on a table the kernel's prior is 1 for
/// this many labels a class, up to a limit, and the forest's is half of that.
inline constexpr double labels_per_prior = 2.5;
inline constexpr double greatest_prior = 8;
/// Categories make clusters of their own, which seldom are the classes.
inline constexpr double mixed_table_factor = 2;
/// A mean score's noise falls as 1/√trials, so the weights answer to differences in units of that
/// noise, as exponential weights do at their best rate. The results vary little from 2 to 4.
inline constexpr double weighting_rate = 3;
/// A candidate with less than this share of the greatest weight is not worth its place in a model.
inline constexpr double least_relative_weight = 0.05;
/// A candidate leaves the race if it would miss that share even with this many standard errors of
/// luck in the folds to come.
inline constexpr double racing_errors = 1.5;
/// Borders that cut this share of the edges that chance would cut begin to count as a clean gap.
inline constexpr double thin_cut = 0.005;

// Temperature scaling

inline constexpr TemperaturePrior candidate_power{.median = 1, .log_deviation = 0.6};
/// A mean of calibrated opinions that differ is less sure than it should be (Ranjan and Gneiting
/// 2010).
inline constexpr TemperaturePrior blend_power{.median = 1.2, .log_deviation = 0.4};

// Class shares

/// Estimating them needs calibrated probabilities, and so more labels a class than this. With n of
/// them, each step goes (this / n)² of the way back to equal shares, and at least least_pull.
inline constexpr double labels_for_shares = 3;
inline constexpr double least_pull = 0.1;

// Views

/// More dense features than this, all in one unit, are taken as an embedding.
inline constexpr std::size_t widest_table = 256;
inline constexpr std::size_t narrowed_width = 100;
/// An embedding keeps two components a class, but at least this many and at most widest_table.
inline constexpr std::size_t embedding_width = 128;
inline constexpr std::size_t widest_leading = 40;
/// Keeps whitening from making a feature of rounding noise; a share of the mean variance.
inline constexpr double whitening_ridge = 1e-3;

// Refinement

/// EM drifts toward the clusters and away from the classes, the faster the worse its model is.
inline constexpr std::size_t gaussian_steps = 10;
inline constexpr std::size_t multinomial_steps = 3;
/// The covariance is estimated from guessed classes, so this share of it is a scaled identity.
inline constexpr double refinement_shrinkage = 0.25;
/// A row does not at first count toward a class that is less probable than this.
inline constexpr double least_plausible = 1e-3;

// Candidates

/// With fewer rows a class than this, labeled or not, the classes form no clusters. The views and
/// mixtures that look for clusters are then left out.
inline constexpr std::size_t least_cluster_rows = 5;

}  // namespace semisup::tuning
