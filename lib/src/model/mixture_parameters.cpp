// A mixture as a statistician reads it: in terms of the features, not of its own coordinates.

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "data/products.hpp"
#include "model/mixture_model.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// The columns that `of_block` gives for each block of the rows.
arma::mat for_blocks_of(const Features& features, const Model& model, std::size_t height,
                        const Context& context,
                        const std::function<arma::mat(const Features&)>& of_block) {
  if (features.dimensions() != model.dimensions())
    fail("the model takes {} features, but these rows have {}", model.dimensions(),
         features.dimensions());
  const SerialBlas serial_blas;
  arma::mat result(height, features.rows());
  parallel_for(context, Blocks{features.rows(), 256}, [&](Block block) {
    result.cols(block.begin, block.last()) = of_block(row_range(features, block.begin, block.end));
  });
  return result;
}

}  // namespace

arma::mat MixtureModel::along_numbers(const arma::mat& displacements) const {
  arma::mat all(center_.n_elem, displacements.n_cols);
  all.rows(varying_) = displacements;
  return parts_.subspace() != nullptr ? parts_.subspace()->directions().t() * all : all;
}

arma::mat MixtureModel::mean_scores() const {
  const Subspace* subspace = parts_.subspace();
  const arma::vec center =
      subspace != nullptr ? subspace->center() + subspace->directions().t() * center_ : center_;
  return along_numbers(mixture_.means).each_col() + center;
}

arma::mat MixtureModel::means() const {
  arma::mat means(dimensions(), mixture_.components());
  means.rows(numbers()) = parts_.normal_scores().undo(mean_scores());
  for (const MixtureParts::Multinomial& column : parts_.multinomials()) {
    const arma::mat log_rates =
        mixture_.log_rates.cols(column.first_level, column.first_level + column.features - 1).t();
    means.rows(column.first_feature, column.first_feature + column.features - 1) =
        arma::exp(log_rates);
  }
  return means;
}

arma::mat MixtureModel::covariance(std::size_t component) const {
  if (component >= mixture_.components()) {
    fail<Error>("there is no component {} among {}", component, mixture_.components());
  }
  require_memory(24.0 * numbers().n_elem * numbers().n_elem, "the covariance",
                 "use fewer features");
  arma::mat own(center_.n_elem, center_.n_elem);
  own(varying_, varying_) = mixture_.covariances[component / mixture_.run_length()];
  return parts_.subspace() != nullptr ? parts_.subspace()->covariance(own) : own;
}

Affine MixtureModel::linear_scores() const {
  const arma::mat weights = along_numbers(densities_.weights).t();
  // Each component's score at its own mean is log π + ½ μᵀΣ⁻¹μ, with μ from the center.
  const arma::vec at_means =
      densities_.bias + arma::sum(mixture_.means % densities_.weights, 0).t();
  return {weights, at_means - arma::sum(weights % mean_scores().t(), 1)};
}

arma::mat MixtureModel::coefficients() const {
  if (!densities_.is_linear()) return {};
  const auto [weights, bias] = linear_scores();
  arma::mat all(mixture_.components(), dimensions());
  all.cols(numbers()) = weights;
  return arma::join_rows(all, bias);
}

arma::vec MixtureModel::log_densities(const Features& features, const Context& context) const {
  return for_blocks_of(features, *this, 1, context,
                       [&](const Features& rows) -> arma::mat {
                         arma::mat scores = scored(rows).whole(densities_);
                         const arma::rowvec inside = softmax_in_place(scores);
                         const Subspace* subspace = parts_.subspace();
                         return subspace != nullptr
                                    ? inside + subspace->log_density_outside(parts_.unreduced(rows))
                                    : inside;
                       })
      .t();
}

arma::mat MixtureModel::coordinates(const Features& features) const {
  const MixtureScores block = scored(features);
  return block.completed(softmax(block.scores));
}

arma::mat MixtureModel::discriminants(const Features& features, const Context& context) const {
  const arma::mat axes = discriminant_axes(mixture_, mixture_.components() - 1);
  const arma::vec middle = mixture_.means * mixture_.priors;
  return for_blocks_of(features, *this, axes.n_cols, context,
                       [&](const Features& rows) -> arma::mat {
                         return axes.t() * (coordinates(rows).each_col() - middle);
                       });
}

std::optional<MixtureSummary> MixtureModel::summary() const {
  return findings_ ? std::optional(findings_->summary) : std::nullopt;
}

}  // namespace semisup
