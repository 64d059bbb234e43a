#pragma once

#include <semisup/export.hpp>
#include <semisup/method.hpp>
#include <semisup/neighbor_graph.hpp>
#include <vector>

// The graph methods. Each works on the problem's graph, or builds one from its features:
//
//     semisup::Fit fit = semisup::Spreading{{.graph = {.neighbors = 15}}}.fit(problem);
//
// W holds the weights, D their sums at each node, and L = D − W. Y is one-hot on the labeled rows,
// which J marks. F holds the scores. A new row takes the weighted mean of its neighbors'
// probabilities.

namespace semisup {

/// How probabilities are rescaled, class by class, toward the classes' shares of the rows.
enum class ClassMass {
  /// Divide each class by its mean, raise flat probabilities to a power that makes the median row
  /// about 90% sure, multiply by the shares, and take one more step toward them. Then (except in
  /// LapRls) the unlabeled rows take their neighbors' mean, three times.
  sharpened,
  /// Multiply each class by its share over its mean on the unlabeled rows.
  one_step,
  /// Sharpen, without the neighbors' mean; then repeat that step until the means are the shares.
  matched,
  off,
};

struct ClassMassOptions {
  ClassMass rule = ClassMass::sharpened;
  /// One for each class that has labels, in any unit. Empty: the problem's shares, or else the
  /// labeled rows', shrunk toward equal ones as far as chance could explain the difference.
  std::vector<double> shares{};
};

/// For conjugate gradients.
struct SolverOptions {
  /// Stop when every class's residual is this share of its first.
  double tolerance = 1e-6;
  std::size_t max_iterations = 10'000;
};

/// L F = 0 on the unlabeled rows and F = Y on the others (Zhu, Ghahramani and Lafferty 2003).
struct SEMISUP_API HarmonicOptions {
  GraphOptions graph{};
  ClassMassOptions class_mass{};
  SolverOptions solver{};
};
using Harmonic = Method<HarmonicOptions>;
extern template class Method<HarmonicOptions>;

enum class FittedRows {
  /// (J + λL) F = Y.
  labeled,
  /// (I + λL) F = Y, which also pulls the unlabeled rows toward zero.
  all,
};

/// Trades the fit to the labels against smoothness, so that a wrong label can be overruled.
struct SEMISUP_API SoftHarmonicOptions {
  /// λ. Unset: 1 over the mean degree, or 100 over it if all rows are fitted.
  std::optional<double> smoothness{};
  FittedRows fit = FittedRows::labeled;
  GraphOptions graph{};
  ClassMassOptions class_mass{};
  SolverOptions solver{};
};
using SoftHarmonic = Method<SoftHarmonicOptions>;
extern template class Method<SoftHarmonicOptions>;

/// (I − α D^-½ W D^-½) F = (1 − α) Y (Zhou, Bousquet, Lal, Weston and Schölkopf 2004).
struct SEMISUP_API SpreadingOptions {
  double alpha = 0.99;
  GraphOptions graph{};
  ClassMassOptions class_mass{};
  SolverOptions solver{};
};
using Spreading = Method<SpreadingOptions>;
extern template class Method<SpreadingOptions>;

/// In each component, L F = Y − mean(Y) on the labeled rows and 0 elsewhere, with the
/// degree-weighted mean of F zero (Calder, Cook, Thorpe and Slepčev 2020). Unless the class mass is
/// off, each class's labels weigh the same in all.
struct SEMISUP_API PoissonOptions {
  GraphOptions graph{};
  ClassMassOptions class_mass{};
  SolverOptions solver{};
};
using Poisson = Method<PoissonOptions>;
extern template class Method<PoissonOptions>;

/// Starts from Poisson's classes, and then in turn diffuses them by ∂F/∂t = −L F + μ (Y − mean(Y))
/// and rounds each row to one class, in such a way that every class gets its share of the rows
/// (Calder, Cook, Thorpe and Slepčev 2020). With the class mass off, each row takes its best class.
struct SEMISUP_API PoissonMboOptions {
  /// It stops sooner if a round changes no row's class.
  std::size_t rounds = 20;
  /// In each round. A step lasts 1 over the greatest degree.
  std::size_t steps = 40;
  /// μ, in units of the mean degree.
  double fidelity = 1;
  GraphOptions graph{};
  ClassMassOptions class_mass{};
  SolverOptions solver{};
};
using PoissonMbo = Method<PoissonMboOptions>;
extern template class Method<PoissonMboOptions>;

/// Ridge regression with the kernel (I − D^-½ W D^-½ + εI)^-power, scaled to unit diagonal.
struct SEMISUP_API SpectralOptions {
  double power = 2;
  double epsilon = 0.02;
  double regularization = 0.01;
  /// Later eigenvalues count as equal to the last of these. Unset: 200, or 100 above 20,000 rows,
  /// and at least 4 for each class.
  std::optional<std::size_t> eigenvectors{};
  GraphOptions graph{};
  ClassMassOptions class_mass{};
};
using Spectral = Method<SpectralOptions>;
extern template class Method<SpectralOptions>;

/// Minimizes the weight of the edges between classes (Blum and Chawla 2001): exactly for two
/// classes, and to within a factor of 2 for more, by α-expansion (Boykov, Veksler and Zabih 2001).
struct SEMISUP_API MincutOptions {
  /// The most rounds, each of which expands every class once.
  std::size_t max_iterations = 20;
  GraphOptions graph{};
};
using Mincut = Method<MincutOptions>;
extern template class Method<MincutOptions>;

/// Laplacian regularized least squares (Belkin, Niyogi and Sindhwani 2006). Over the functions f
/// of an RBF kernel it minimizes
/// mean_labeled ‖y − f‖² + regularization · ‖f‖² + smoothness · fᵀLf / ΣD.
struct SEMISUP_API LapRlsOptions {
  double smoothness = 30;
  double regularization = 1e-5;
  /// The kernel is exp(−d² / kernel_width²). Unset: the distance within which a tenth of the pairs
  /// of rows lie.
  std::optional<double> kernel_width{};
  /// The rows that f is built on; the result is exact if there are no more than these.
  std::size_t landmarks = 500;
  GraphOptions graph{};
  ClassMassOptions class_mass{};
};
using LapRls = Method<LapRlsOptions>;
extern template class Method<LapRlsOptions>;

}  // namespace semisup
