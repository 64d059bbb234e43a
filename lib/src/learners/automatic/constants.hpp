#pragma once

#include <cstddef>

#include "numeric/lbfgs.hpp"
#include "validation/calibration.hpp"

// Every number in `auto` that was chosen and not derived.

namespace semisup::tuning {

// Weights

/// A candidate's prior is its weight before there is any evidence.
inline constexpr double minor_prior = 0.5;
inline constexpr double usual_prior = 1;
inline constexpr double major_prior = 2;
inline constexpr double leading_prior = 4;
/// The more labels, the less the unlabeled rows can add. So on a table the kernel's prior is 1 for
/// this many labels a class, and grows up to a limit. The forest is minor beside it.
inline constexpr double labels_per_prior = 5;
inline constexpr double greatest_prior = 4;
/// Categories make clusters of their own, which seldom are the classes.
inline constexpr double mixed_table_factor = 4;
/// A mean score's noise falls as 1/√trials, so the weights answer to differences in units of that
/// noise, as exponential weights do at their best rate. The results vary little from 2 to 4.
inline constexpr double weighting_rate = 3;
/// A candidate with less than this share of the greatest weight is not worth its place in a model.
inline constexpr double least_relative_weight = 0.05;
/// With one label a class, borders that cut this share of the edges that chance would cut begin to
/// count as a clean gap. Cutting one round cluster in three costs only a few times as much. Each
/// further label speaks for itself, and asks for a cleaner gap.
inline constexpr double thin_cut = 0.005;
/// Added to that share, so that a cut of no edge at all gets a finite weight.
inline constexpr double thinnest_cut = 0.0005;

// Temperature scaling

inline constexpr TemperaturePrior candidate_temperature{.median = 1, .log_deviation = 0.6};
/// A mean of calibrated opinions that differ is less sure than it should be (Ranjan and Gneiting
/// 2010).
inline constexpr TemperaturePrior blend_temperature{.median = 1.2, .log_deviation = 0.4};

// Views

/// More dense features than this, all in one unit, are taken as an embedding.
inline constexpr std::size_t widest_table = 256;
inline constexpr std::size_t narrowed_width = 100;
/// The leading and principal views keep this many components a class, within the limits below.
inline constexpr std::size_t components_per_class = 2;
/// The least for an embedding, whose most is widest_table.
inline constexpr std::size_t embedding_width = 128;
inline constexpr std::size_t widest_leading = 40;
/// Keeps whitening from making a feature of rounding noise; a share of the mean variance.
inline constexpr double whitening_ridge = 1e-3;
/// With fewer, the weak directions of the covariance are mostly chance.
inline constexpr std::size_t rows_per_whitened_feature = 2;
/// Enough to find a column's median and its unit.
inline constexpr std::size_t typical_rows = 4096;

// Refinement

/// EM drifts toward the clusters and away from the classes, the faster the worse its model is.
/// So it takes this many steps. Gaussians first start over from the labels as many times.
inline constexpr std::size_t refinement_steps = 3;
/// Which lets their unlabeled rows weigh this much more than they usually do.
inline constexpr double refinement_boldness = 3;
/// The covariance is estimated from guessed classes, so this share of it is a scaled identity.
inline constexpr double refinement_shrinkage = 0.25;
/// A row does not at first count toward a class that is less probable than this.
inline constexpr double least_plausible = 1e-3;

// Candidates

/// With fewer rows a class than this, labeled or not, the classes form no clusters. The views and
/// mixtures that look for clusters are then left out.
inline constexpr std::size_t least_cluster_rows = 5;
/// This many labels a class draw better borders than clusters do, so none are looked for.
inline constexpr double ample_labels = 100;
/// Prior variances of a class's score. Plain logistic regression's is the number of features, which
/// learns noisy labels by heart. That of words is for each other class that the score must beat.
inline constexpr double word_score_variance = 3;
inline constexpr double usual_score_variance = 30;
inline constexpr double few_trees = 100;

/// A blend needs only a digit or two of each probability, so the tolerances are loose.
inline constexpr const char* logistic = "logistic:tolerance=1e-3";
inline constexpr const char* kernel_logistic = "kernel-logistic:tolerance=1e-3";
inline constexpr const char* em =
    "em:tolerance=1e-3,max-iterations=50,covariance-prior=weak,summarize=false";
inline constexpr const char* harmonic = "harmonic:tolerance=1e-3";
inline constexpr const char* poisson = "poisson:tolerance=1e-2";

// Work and memory

/// Of an iterative method over the rows.
inline constexpr double usual_passes = 100;
/// 200 trees of 20 levels.
inline constexpr double forest_levels = 200 * 20;
/// For each value that a level sorts.
inline constexpr double sorting_operations = 10;
inline constexpr double kernel_landmarks = 500;
/// 20 edges, each a scattered read that takes as long as ten operations.
inline constexpr double graph_operations_per_row = 20 * 10;
/// A fit may hold this many tables of classes × rows at once.
inline constexpr double tables_per_fit = 16;

// Distillation

inline constexpr std::size_t student_rows = 20'000;
inline constexpr std::size_t student_landmarks = 400;
/// The rows from which the student's kernel takes the columns' ranks, and their importance.
inline constexpr std::size_t ranked_rows = 2048;
inline constexpr std::size_t importance_rows = 1000;
inline constexpr double least_importance = 0.2;
/// In mean distances. The blend's answers hold less noise than labels, so the kernel is narrower
/// than that of kernel-logistic, and the priors are wider.
inline constexpr double student_kernel_width = 0.4;
/// The prior variances of a class's score over the rows, in a kernel part and in a linear one.
inline constexpr double kernel_score_variance = 300;
inline constexpr double linear_score_variance = 100;
inline constexpr StoppingRule student_stop{.tolerance = 1e-3, .max_iterations = 40};
/// Many labels draw finer borders than centers can follow. If the student misses this share of the
/// blend's answers, by their probabilities, a forest learns them too, and gets this weight.
inline constexpr double shortfall_for_forest = 0.02;
inline constexpr double student_forest_weight = 0.75;
inline constexpr std::size_t student_trees = 100;
/// The most in a tree, which bounds the model's size.
inline constexpr std::size_t student_leaves = 1000;
/// Rows that are alone in their class are not taught while they are at most this share of all.
inline constexpr double negligible_share = 0.01;
/// A student that is this much less right than the blend is worth a warning. So many rows are
/// enough to tell.
inline constexpr double notable_loss = 0.05;
inline constexpr std::size_t checked_rows = 1000;

}  // namespace semisup::tuning
