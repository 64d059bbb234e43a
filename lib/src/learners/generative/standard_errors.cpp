// An unlabeled row counts w times in the fit, so the estimates have the sandwich covariance
//
//     (L + w U)⁻¹ (L + w² U) (L + w U)⁻¹,
//
// where L is the information in the labeled rows and U that in the others. U is the sum of the
// outer products of their scores, each of which is the complete data's score under the row's
// posteriors (Louis 1982). In whitened coordinates, L is diagonal.
//
// The parameters are far too many for one matrix. But a direction in which the classes do not
// differ is independent of the rest, and all such directions are alike. So one matrix serves the
// leading discriminants, "inside", and another any one direction outside them.

#include "learners/generative/standard_errors.hpp"

#include <numbers>

#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

constexpr std::size_t most_parameters = 500;

/// A few thousand rows that stand for all, as the fitted model sees them.
struct Evidence {
  RowBlock rows;
  /// With the gaps at their expected values.
  arma::mat numbers;
  /// components × rows: the posteriors, and the precisions under Student's t or else ones.
  arma::mat posteriors;
  arma::mat precisions;
  /// Each row's w, and whether its component is known.
  arma::vec factors;
  arma::uvec known;
};

/// Some parameters that are independent of all others.
struct ParameterBlock {
  /// components × parameters: the information in one row that is known to be of the component.
  arma::mat information;
  /// Adds a factor times the score of row i, if it were of component c: add(c, i, factor, sum).
  std::function<void(std::size_t, std::size_t, double, double*)> add_score;
  /// The first so many are estimated from the labeled rows alone.
  std::size_t from_labels = 0;
};

struct BlockVariance {
  arma::mat covariance;
  /// Proportional to the error rate that the estimates' noise adds, as fitted and from the labels
  /// alone (O'Neill 1978): the variance of the log odds of each row's two likeliest components,
  /// weighted by how near it is to their border.
  arma::vec2 excess_errors;
};

std::optional<BlockVariance> variance_of(const ParameterBlock& block, const Evidence& seen) {
  const arma::vec& weights = seen.rows.weights;
  const arma::uvec others = arma::find(seen.known == 0 && seen.factors > 0);
  arma::mat scores(block.information.n_cols, others.n_elem);
  arma::mat contrasts(arma::size(scores));
  for (std::size_t at = 0; const std::size_t i : others) {
    const arma::vec own = seen.posteriors.col(i);
    const arma::uvec ranked = arma::sort_index(own, "descend");
    for (const std::size_t c : ranked) {
      if (own[c] > 1e-9)
        block.add_score(c, i, std::sqrt(weights[i] * seen.factors[i]) * own[c], scores.colptr(at));
    }
    const double nearness = std::sqrt(weights[i] * own[ranked[0]] * own[ranked[1]]);
    block.add_score(ranked[0], i, nearness, contrasts.colptr(at));
    block.add_score(ranked[1], i, -nearness, contrasts.colptr(at++));
  }
  // A component that no row is known to be of gets a trace, so that the matrix is regular.
  const arma::vec labeled =
      block.information.t() * (seen.posteriors * (weights % seen.known) + 1e-3);
  arma::mat bread = scores * scores.t();
  scores.each_row() %= arma::sqrt(seen.factors(others)).t();
  bread.head_rows(block.from_labels).zeros();
  scores.head_rows(block.from_labels).zeros();
  arma::mat inverse;
  if (!arma::inv(inverse, bread + arma::diagmat(labeled))) return std::nullopt;
  const arma::mat covariance =
      inverse * (scores * scores.t() + arma::diagmat(labeled)) * inverse.t();
  const arma::mat borders = contrasts * contrasts.t();
  return BlockVariance{covariance,
                       {arma::dot(borders, covariance), arma::accu(borders.diag() / labeled)}};
}

/// The axes inside: discriminants or, since a diagonal covariance cannot be turned, the columns
/// that tell most. There are as many as most_parameters allows.
arma::mat inside_axes(const Mixture& mixture, bool diagonal) {
  const std::size_t d = mixture.means.n_rows;
  const std::size_t components = mixture.components();
  std::size_t count = diagonal || mixture.covariances.size() > 1 ? d : std::min(d, components - 1);
  const auto parameters = [&] {
    return components * (1 + count) +
           mixture.covariances.size() * (diagonal ? count : count * (count + 1) / 2);
  };
  while (parameters() > most_parameters) --count;
  if (!diagonal) return discriminant_axes(mixture, count);
  const arma::vec apart =
      arma::square(mixture.means) * mixture.priors / mixture.pooled_covariance().diag();
  return arma::eye(d, d).eval().cols(
      arma::stable_sort_index(apart, "descend").eval().head_rows(count));
}

/// The mixture after one more M-step that has next to no prior, since a shrunk covariance would
/// misstate the noise. Unset if the rows leave no degree of freedom for it.
std::optional<Mixture> unshrunk(const MixtureModel& model, const MixtureSteps& steps,
                                const Evidence& seen) {
  const Densities& densities = model.densities();
  Moments moments = Moments::zero(densities, true);
  expectation(seen.rows, densities, steps.rule(), moments);
  if (densities.is_linear())
    moments.scatters[0] += weighted_scatter(seen.rows.centered, seen.rows.weights % seen.factors);
  MixtureFamily family = steps.family();
  family.mean_rows = 0;
  family.covariance_rows = 0.1;
  family.target = model.mixture().pooled_covariance();
  Mixture mixture = maximization(moments, family);
  const std::size_t run = mixture.run_length();
  for (std::size_t g = 0; g < mixture.covariances.size(); ++g) {
    const double count = arma::accu(moments.counts.subvec(g * run, arma::size(run, 1)));
    if (count < run + 0.999) return std::nullopt;
    mixture.covariances[g] *=
        (count + family.covariance_rows) / (count + family.covariance_rows - run);
  }
  return mixture;
}

/// For each of the mixture's coordinates, how many times larger its means' variances are for its
/// gaps, which the other numbers predict in part, and for rows of one group that err together.
arma::vec inflation(const Mixture& mixture, const Evidence& seen, const arma::uvec& groups,
                    double thinning) {
  const arma::vec counted = seen.rows.weights % seen.factors;
  arma::vec result(seen.numbers.n_rows, arma::fill::ones);
  if (arma::mat precision;
      seen.rows.centered.has_nan() && arma::inv_sympd(precision, mixture.pooled_covariance())) {
    arma::mat gaps(arma::size(seen.numbers));
    gaps(arma::find_nonfinite(seen.rows.centered)).ones();
    const arma::vec missing = arma::clamp(gaps * arma::normalise(counted, 1), 0, 0.999);
    result += missing / (1 - missing) / (precision.diag() % mixture.pooled_covariance().diag());
  }
  if (groups.empty()) return result;
  arma::mat residuals = seen.numbers - mixture.means * seen.posteriors;
  residuals.each_row() %= counted.t();
  std::map<std::pair<std::size_t, std::size_t>, arma::vec> sums;
  for (std::size_t i = 0; i < groups.n_elem; ++i)
    sums.try_emplace({groups[i], seen.posteriors.col(i).index_max()}, result.n_elem)
        .first->second += residuals.col(i);
  arma::vec together(result.n_elem);
  for (const auto& [cell, sum] : sums) together += arma::square(sum);
  // Kish's design effect. A sample has fewer rows in each group than the data.
  const arma::vec effect = together / (arma::sum(arma::square(residuals), 1) + 1e-300);
  return result % (1 + thinning * arma::clamp(effect - 1, 0, arma::datum::inf));
}

/// A mixture's parameters, inside some axes and in one direction outside.
class SplitParameters {
 public:
  SplitParameters(const Mixture& mixture, const MixtureFamily& family, const Evidence& seen)
      : family_(family),
        seen_(seen),
        axes_(inside_axes(mixture, family.is_diagonal())),
        run_(mixture.run_length()),
        // Heavy tails make a row tell a little less than a Gaussian of the same scatter.
        efficiency_(mixture.degrees ? 1 - 2 / (*mixture.degrees + mixture.means.n_rows + 2) : 1) {
    const Mixture inside = mixture.along(axes_);
    for (std::size_t g = 0; g < mixture.covariances.size(); ++g) {
      const arma::mat whitening =
          axes_.empty() ? axes_
                        : axes_ * arma::inv(arma::trimatu(arma::chol(inside.covariances[g])));
      loadings_.emplace_back(mixture.covariances[g] * whitening);
      places_.emplace_back(whitening.t() * seen.numbers);
      centers_.emplace_back(whitening.t() * mixture.means);
    }
  }

  std::size_t count() const { return axes_.n_cols; }
  /// Under one covariance: that of the mixture's coordinates with the whitened ones inside.
  const arma::mat& loadings(std::size_t covariance) const { return loadings_[covariance]; }
  arma::span mean_of(std::size_t component) const {
    return arma::span(family_.components + component * count(),
                      family_.components + (component + 1) * count() - 1);
  }

  /// The log priors, each component's mean, and each covariance's free elements.
  ParameterBlock inside(std::size_t classes) const {
    const std::size_t q = count();
    const std::size_t components = family_.components;
    const std::size_t elements = family_.is_diagonal() ? q : q * (q + 1) / 2;
    const auto add = [=, this](std::size_t c, std::size_t i, double factor, double* sum) {
      const arma::vec e = residual(c, i);
      const double u = seen_.precisions(c, i);
      if (!family_.known_shares) sum[c] += factor;
      double* element = sum + components * (1 + q) + c / run_ * elements;
      for (std::size_t a = 0; a < q; ++a) {
        sum[components + c * q + a] += factor * u * e[a];
        *element++ += factor * (u * e[a] * e[a] - 1) / std::numbers::sqrt2;
        for (std::size_t b = 0; b < a && !family_.is_diagonal(); ++b)
          *element++ += factor * u * e[a] * e[b];
      }
    };
    return {arma::join_rows(for_each(1, 1), efficiency_ * for_each(1, q),
                            efficiency_ * for_each(run_, elements)),
            add, !family_.shares.empty() && components == classes ? components : 0};
  }

  /// Each component's mean, and for each covariance the slopes on the coordinates inside.
  ParameterBlock outside() const {
    const std::size_t slopes = family_.is_diagonal() ? 0 : count();
    const auto add = [=, this](std::size_t c, std::size_t i, double factor, double* sum) {
      const arma::vec e = residual(c, i);
      factor *= std::sqrt(efficiency_ * seen_.precisions(c, i));
      sum[c] += factor;
      for (std::size_t a = 0; a < slopes; ++a)
        sum[family_.components + c / run_ * slopes + a] += factor * e[a];
    };
    return {efficiency_ * arma::join_rows(for_each(1, 1), for_each(run_, slopes)), add};
  }

 private:
  arma::vec residual(std::size_t c, std::size_t i) const {
    return places_[c / run_].col(i) - centers_[c / run_].col(c);
  }
  /// ParameterBlock::information, for `size` parameters that each `run` components share.
  arma::mat for_each(std::size_t run, std::size_t size) const {
    const std::size_t owners = family_.components / run;
    return arma::kron(arma::eye(owners, owners), arma::ones(run, size));
  }

  const MixtureFamily& family_;
  const Evidence& seen_;
  arma::mat axes_;
  std::size_t run_;
  double efficiency_;
  std::vector<arma::mat> loadings_, places_, centers_;
};

Evidence evidence_of(const MixtureModel& model, const MixtureRows& few, ExpectationRule rule,
                     const Context& context) {
  const Block all{0, few.numbers->rows()};
  Evidence seen{few.block(all, context)};
  seen.rows.centered = model.centered(few.all_numbers());
  MixtureScores scored(model.densities(), seen.rows.centered, seen.rows.counts);
  impose_labels(scored.scores, seen.rows.labels, rule.classes);
  seen.posteriors = softmax(scored.scores);
  seen.numbers = scored.completed(seen.posteriors);
  seen.precisions =
      model.mixture().degrees ? scored.precisions : arma::ones(arma::size(scored.scores));
  const arma::uvec labeled = seen.rows.labels >= 0;
  seen.factors =
      rule.unlabeled_weight + (1 - rule.unlabeled_weight) * arma::conv_to<arma::vec>::from(labeled);
  seen.known = labeled * (scored.scores.n_rows == rule.classes ? 1 : 0);
  return seen;
}

}  // namespace

void add_standard_errors(MixtureSummary& summary, const MixtureModel& model,
                         const MixtureSteps& steps, const Context& context) {
  const MixtureFamily& family = steps.family();
  const std::size_t d = model.mixture().means.n_rows;
  if (d == 0 || family.components > most_parameters) return;
  const MixtureRows few = steps.mixture_rows().thinned(context);
  const double thinning = steps.rows().total(steps.rows().rows()) / few.numbers->rows();
  const Evidence seen = evidence_of(model, few, steps.rule(), context);
  const std::optional<Mixture> mixture = unshrunk(model, steps, seen);
  if (!mixture || !steps.densities_if_regular(*mixture)) return;
  const SplitParameters split(*mixture, family, seen);
  const auto inside = variance_of(split.inside(steps.rule().classes), seen);
  const auto outside = variance_of(split.outside(), seen);
  if (!inside || !outside) return;

  const Subspace* subspace = model.parts().subspace();
  const arma::vec inflated = inflation(*mixture, seen, few.groups, thinning);
  arma::mat errors(model.numbers().n_elem, family.components);
  for (std::size_t g = 0, c = 0; g < family.covariances; ++g) {
    const arma::mat loadings = model.along_numbers(split.loadings(g));
    arma::vec left = -arma::sum(arma::square(loadings), 1);
    if (subspace != nullptr) {
      left +=
          arma::sum(arma::square(model.along_numbers(arma::chol(mixture->covariances[g], "lower"))),
                    1) +
          subspace->variances_outside();
    } else {
      left += model.along_numbers(mixture->covariances[g].diag());
    }
    for (; c < (g + 1) * mixture->run_length(); ++c) {
      errors.col(c) = outside->covariance(c, c) * left;
      if (split.count() > 0)
        errors.col(c) += arma::sum(
            loadings * inside->covariance(split.mean_of(c), split.mean_of(c)) % loadings, 1);
    }
  }
  errors.each_col() %= subspace != nullptr
                           ? arma::vec(errors.n_rows, arma::fill::value(arma::mean(inflated)))
                           : model.along_numbers(inflated);
  errors = arma::sqrt(arma::abs(errors));
  if (!errors.is_finite()) return;

  // A mapped number's error is half of what one error to each side spans.
  const RankScores& map = model.parts().normal_scores();
  const arma::mat means = model.mean_scores();
  const arma::uvec mapped = map.features();
  errors.rows(mapped) =
      (map.undo(means + errors) - map.undo(means - errors)).eval().rows(mapped) / 2;
  summary.mean_errors.zeros(model.dimensions(), family.components);
  summary.mean_errors.rows(model.numbers()) = errors;

  const arma::vec2 excess = inside->excess_errors + (d - split.count()) * outside->excess_errors;
  const double worth = arma::dot(seen.rows.weights, arma::conv_to<arma::vec>::from(seen.known)) *
                       (excess[1] / excess[0] - 1);
  if (std::isfinite(worth) && arma::any(seen.known))
    summary.worth = std::clamp(worth, 0.0, arma::accu(seen.rows.weights % (1 - seen.known)));
}

}  // namespace semisup
