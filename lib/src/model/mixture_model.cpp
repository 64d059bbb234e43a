#include "model/mixture_model.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "data/products.hpp"
#include "model/mixture_scores.hpp"
#include "numeric/posterior_sums_simd.hpp"
#include "numeric/softmax.hpp"

namespace semisup {

MixtureModel::MixtureModel(MixtureParts parts, arma::vec center, arma::uvec varying,
                           Mixture mixture, arma::mat votes)
    : GaussianModel(parts.dimensions(), votes.n_rows),
      parts_(std::move(parts)),
      center_(std::move(center)),
      varying_(std::move(varying)),
      mixture_(std::move(mixture)),
      votes_(std::move(votes)) {
  const std::size_t d = varying_.n_elem;
  const std::size_t count = mixture_.components();
  const auto& covariances = mixture_.covariances;
  const auto fits = [d](const arma::mat& matrix) { return arma::size(matrix) == arma::size(d, d); };
  const arma::mat& rates = mixture_.log_rates;
  require_consistent(
      center_.n_elem == parts_.number_features().n_elem && rates.n_cols == parts_.levels() &&
          (rates.n_cols == 0 || rates.n_rows == count) && mixture_.degrees.value_or(1) > 0,
      kind);
  require_consistent(
      d + parts_.levels() > 0 && count > 0 && !votes_.empty() && votes_.n_cols == count &&
          arma::size(mixture_.means) == arma::size(d, count) && !covariances.empty() &&
          count % covariances.size() == 0 && std::ranges::all_of(covariances, fits),
      kind);
  auto densities = densities_of(mixture_);
  require_consistent(densities.has_value(), kind);
  densities_ = std::move(*densities);
}

ModelPtr MixtureModel::load(const Record& record) {
  Mixture mixture{record.vector("priors"), record.matrix("means"), {}};
  for (const Record& covariance : record.children("covariances")) {
    mixture.covariances.push_back(covariance.matrix("values"));
  }
  const arma::vec center = record.vector("center");
  if (record.has("log-rates")) mixture.log_rates = record.matrix("log-rates");
  if (record.has("degrees")) mixture.degrees = record.number("degrees");
  return std::make_shared<MixtureModel>(
      record.has("parts") ? MixtureParts::load(record.child("parts")) : MixtureParts(center.n_elem),
      center, record.indices("varying", center.n_elem), std::move(mixture), record.matrix("votes"));
}

Record MixtureModel::record() const {
  std::vector<Record> covariances;
  covariances.reserve(mixture_.covariances.size());
  for (const arma::mat& values : mixture_.covariances) {
    covariances.push_back(Record("covariance").set("values", values));
  }
  Record record(kind);
  record.set("center", center_)
      .set("varying", varying_)
      .set("priors", mixture_.priors)
      .set("means", mixture_.means)
      .set("covariances", std::move(covariances))
      .set("votes", votes_);
  if (!parts_.is_plain()) record.set_child("parts", parts_.record());
  if (parts_.levels() > 0) record.set("log-rates", mixture_.log_rates);
  if (mixture_.degrees) record.set("degrees", *mixture_.degrees);
  return record;
}

arma::mat MixtureModel::means() const {
  arma::mat numbers = arma::repmat(center_, 1, mixture_.components());
  numbers.rows(varying_) += mixture_.means;
  arma::mat means(dimensions(), mixture_.components());
  means.rows(parts_.number_features()) = parts_.normal_scores().undo(std::move(numbers));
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
  arma::mat covariance(dimensions(), dimensions());
  const arma::uvec features = parts_.number_features()(varying_);
  covariance(features, features) = mixture_.covariances[component / mixture_.run_length()];
  return covariance;
}

Affine MixtureModel::linear_scores() const {
  arma::mat weights(mixture_.components(), center_.n_elem);
  weights.cols(varying_) = densities_.weights.t();
  return {weights, densities_.bias - weights * center_};
}

arma::mat MixtureModel::posteriors(const Features& features) const {
  arma::mat numbers = parts_.numbers(features);
  if (densities_.is_linear() && parts_.levels() == 0 && !features.has_missing()) {
    arma::mat weights(center_.n_elem, mixture_.components());
    weights.rows(varying_) = densities_.weights;
    arma::mat result(weights.n_cols, features.rows(), arma::fill::none);
    write_posteriors({weights.n_rows, weights.n_cols, center_.memptr(), weights.memptr(),
                      densities_.bias.memptr()},
                     numbers.memptr(), features.rows(), result.memptr());
    return result;
  }
  numbers.each_col() -= center_;
  if (varying_.n_elem != center_.n_elem) numbers = arma::mat(numbers.rows(varying_));
  return softmax(MixtureScores(densities_, std::move(numbers), parts_.counts(features)).scores);
}

arma::mat MixtureModel::do_predict(const Features& features, const Context& context) const {
  arma::mat probabilities(classes(), features.rows(), arma::fill::none);
  prefer_huge_pages(probabilities.memptr(), probabilities.n_elem);
  const bool one_each =
      votes_.is_square() && arma::all(arma::vectorise(votes_ == arma::eye(classes(), classes())));
  parallel_for(context, Blocks{features.rows(), 256}, [&](Block block) {
    arma::mat own = posteriors(row_range(features, block.begin, block.end));
    if (!one_each) own = votes_ * own;
    probabilities.cols(block.begin, block.last()) = own;
  });
  return probabilities;
}

}  // namespace semisup
