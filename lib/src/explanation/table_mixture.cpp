#include "explanation/table_mixture.hpp"

#include "core/fail.hpp"
#include "data/feature_storage.hpp"
#include "data/map_values.hpp"
#include "data/products.hpp"
#include "model/prepared_model.hpp"
#include "model/subset_model.hpp"
#include "model/transformed_model.hpp"
#include "numeric/view.hpp"

namespace semisup {

std::shared_ptr<const GaussianModel> gaussians_of(const SavedModel& saved) {
  return TableMixture::of(saved.model, saved.schema);
}

std::shared_ptr<const TableMixture> TableMixture::of(const ModelPtr& model, const Schema& schema) {
  if (!model) return nullptr;
  auto mixture = std::make_shared<const TableMixture>(model, schema);
  return mixture->own_ != nullptr ? mixture : nullptr;
}

TableMixture::TableMixture(const ModelPtr& whole, const Schema& schema)
    : GaussianModel(whole->dimensions(), whole->classes()), whole_(whole) {
  own_ = descend(*whole, false);
  if (own_ == nullptr) return;
  for (std::size_t first = 0; const Column& column : schema.columns) {
    const arma::uvec own = arma::find(features_ >= first && features_ < first + column.length);
    origins_(own) /= column.scale;
    units_(own) /= column.scale;
    first += column.dimensions();
  }
  // The words' probabilities sum to 1, however the text is weighted.
  for (const MixtureParts::Multinomial& column : own_->parts().multinomials()) {
    if (column.is_text) units_.subvec(column.first_feature, arma::size(column.features, 1)).ones();
  }
  votes_ = classes_ * own_->votes();
}

// The maps are built on the way back, from the mixture outwards, so that no other model costs more
// than a few casts.
const MixtureModel* TableMixture::descend(const Model& model, bool prepared) {
  if (const auto* mixture = dynamic_cast<const MixtureModel*>(&model)) {
    features_ = used_ = sequence(model.dimensions());
    origins_.zeros(model.dimensions());
    units_.ones(model.dimensions());
    classes_.eye(model.classes(), model.classes());
    return mixture;
  }
  const MixtureModel* mixture = nullptr;
  const auto before = [&](const auto& step) {
    steps_.emplace(steps_.begin(), [&step](const Features& rows, const Context& context) {
      return step.apply(rows, context);
    });
  };
  if (const auto* adjusted = dynamic_cast<const AdjustedModel*>(&model)) {
    mixture = descend(adjusted->inner(), prepared);
    if (mixture != nullptr && dynamic_cast<const SubsetModel*>(&model) != nullptr)
      classes_ = adjusted->adjusted(classes_);
  } else if (const auto* transformed = dynamic_cast<const TransformedModel*>(&model)) {
    const auto* selection = dynamic_cast<const Selection*>(transformed->transform().get());
    const auto* scaling = dynamic_cast<const Scaling*>(transformed->transform().get());
    if (selection != nullptr || scaling != nullptr)
      mixture = descend(transformed->inner(), prepared);
    if (mixture == nullptr) return nullptr;
    selection != nullptr ? pass(*selection) : pass(*scaling);
    before(*transformed->transform());
    // Inside a pipeline, it is not for want of values that a feature is left out.
    used_ = prepared ? sequence(model.dimensions()) : features_;
  } else if (const auto* pipeline = dynamic_cast<const PreparedModel*>(&model);
             pipeline != nullptr && !prepared) {
    const PreparedModel::Steps& steps = pipeline->steps();
    if (!steps.representation) mixture = descend(*steps.inner, true);
    if (mixture == nullptr) return nullptr;
    pass(*steps.preparation.scaling);
    before(steps.preparation);
    if (!steps.selection) return mixture;
    pass(*steps.selection);
    before(*steps.selection);
    used_ = steps.selection->kept();
  }
  return mixture;
}

void TableMixture::pass(const Selection& selection) {
  features_ = selection.kept()(features_).eval();
}

void TableMixture::pass(const Scaling& scaling) {
  for (std::size_t j = 0; j < features_.n_elem; ++j) {
    const double factor = scaling.factor()[features_[j]];
    origins_[j] = factor == 0 ? scaling.fill()[features_[j]]
                              : scaling.shift()[features_[j]] + origins_[j] / factor;
    units_[j] = factor == 0 ? 0 : units_[j] / factor;
  }
}

Features TableMixture::prepared(const Features& features, const Context& context) const {
  if (features.dimensions() != dimensions())
    fail("the model takes {} features, but these rows have {}", dimensions(),
         features.dimensions());
  Features result = features;
  for (const auto& step : steps_) result = step(result, context);
  return result;
}

arma::mat TableMixture::do_predict(const Features& features, const Context& context) const {
  return classes_ * own_->predict(prepared(features, context), context);
}

arma::mat TableMixture::means() const {
  const arma::mat own = (own_->means().each_col() % units_).eval().each_col() + origins_;
  arma::mat means(dimensions(), own.n_cols);
  means.rows(used_).fill(arma::datum::nan);
  means.rows(features_) = own;
  return means;
}

arma::mat TableMixture::covariance(std::size_t component) const {
  return own_->covariance(component) % (units() * units().t());
}

arma::mat TableMixture::coefficients() const {
  arma::mat own = own_->coefficients();
  if (own.empty()) return own;
  arma::mat weights = own.head_cols(features_.n_elem);
  weights.each_row() /= arma::vec(units_).replace(0, arma::datum::inf).t();
  arma::mat all(own.n_rows, dimensions());
  all.cols(features_) = weights;
  return arma::join_rows(all, own.tail_cols(1) - weights * origins_);
}

/// 0 for what has no density.
arma::vec TableMixture::log_units() const {
  arma::vec logs(features_.n_elem);
  logs(own_->numbers()) = arma::log(units().replace(0, 1));
  return logs;
}

arma::vec TableMixture::log_densities(const Features& features, const Context& context) const {
  const Features rows = prepared(features, context);
  const arma::vec logs = log_units();
  arma::vec densities = own_->log_densities(rows, context) - arma::accu(logs);
  if (rows.has_missing() && own_->parts().subspace() == nullptr) {
    const Features gaps =
        map_values(rows, context, [](std::size_t, double x) { return std::isnan(x) ? 1.0 : 0.0; });
    densities += project(logs.t(), gaps, context).t();
  }
  return densities;
}

arma::mat TableMixture::discriminants(const Features& features, const Context& context) const {
  return own_->discriminants(prepared(features, context), context);
}

std::shared_ptr<const TableMixture> TableMixture::without_unlabeled() const {
  if (!own_->labels_alone()) return nullptr;
  const auto other = std::make_shared<TableMixture>(*this);
  other->own_ = own_->findings()->labels_alone.get();
  other->votes_ = classes_ * other->own_->votes();
  return other;
}

std::optional<MixtureSummary> TableMixture::summary() const {
  if (!own_->findings()) return std::nullopt;
  MixtureSummary summary = own_->findings()->summary;
  const double jacobian = arma::dot(own_->findings()->observed, log_units());
  summary.log_likelihood -= jacobian;
  for (TriedStructure& structure : summary.tried) structure.bic += 2 * jacobian;
  if (!summary.mean_errors.empty()) {
    arma::mat errors(dimensions(), summary.mean_errors.n_cols);
    errors.rows(features_) = summary.mean_errors.each_col() % units_;
    summary.mean_errors = std::move(errors);
  }
  summary.gained = arma::conv_to<arma::uvec>::from(classes_ * summary.gained);
  summary.lost = arma::conv_to<arma::uvec>::from(classes_ * summary.lost);
  summary.moved = classes_ * summary.moved;
  return summary;
}

}  // namespace semisup
