#include "model/mixture_model.hpp"

#include <algorithm>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "data/products.hpp"
#include "numeric/posterior_sums_simd.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

Record findings_record(const MixtureFindings& findings) {
  const MixtureSummary& summary = findings.summary;
  std::vector<Record> tried;
  for (const auto& [spec, bic, loss] : summary.tried) {
    tried.emplace_back("structure").set("spec", spec).set("bic", bic);
    if (loss) tried.back().set("loss", *loss);
  }
  Record record("findings");
  if (summary.worth) record.set("worth", *summary.worth);
  return record.set("rows", summary.rows)
      .set("log-likelihood", summary.log_likelihood)
      .set("parameters", static_cast<double>(summary.parameters))
      .set("mean-errors", summary.mean_errors)
      .set("tried", std::move(tried))
      .set("gained", summary.gained)
      .set("lost", summary.lost)
      .set("moved", summary.moved)
      .set("observed", findings.observed);
}

MixtureFindings load_findings(const Record& record, const GaussianModel& model) {
  constexpr std::size_t any = std::numeric_limits<arma::uword>::max();
  const auto optional = [](const Record& from, const char* name) {
    return from.has(name) ? std::optional(from.number(name)) : std::nullopt;
  };
  MixtureSummary summary{.rows = record.number("rows"),
                         .log_likelihood = record.number("log-likelihood"),
                         .parameters = record.count("parameters"),
                         .mean_errors = record.matrix("mean-errors"),
                         .gained = record.indices("gained", any),
                         .lost = record.indices("lost", any),
                         .moved = record.vector("moved"),
                         .worth = optional(record, "worth")};
  for (const Record& structure : record.children("tried"))
    summary.tried.push_back(
        {structure.text("spec"), structure.number("bic"), optional(structure, "loss")});
  const arma::vec observed = record.vector("observed");
  const std::size_t classes = model.classes();
  require_consistent(summary.rows > 0 && observed.n_elem == model.dimensions() &&
                         summary.gained.n_elem == classes && summary.lost.n_elem == classes &&
                         summary.moved.n_elem == classes &&
                         (summary.mean_errors.empty() ||
                          arma::size(summary.mean_errors) ==
                              arma::size(model.dimensions(), model.priors().n_elem)),
                     MixtureModel::kind);
  return {std::move(summary), observed};
}

}  // namespace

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
  require_consistent(center_.n_elem == parts_.width() && rates.n_cols == parts_.levels() &&
                         (rates.n_cols == 0 || rates.n_rows == count) &&
                         mixture_.degrees.value_or(1) > 0,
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
  const auto model = std::make_shared<MixtureModel>(
      record.has("parts") ? MixtureParts::load(record.child("parts")) : MixtureParts(center.n_elem),
      center, record.indices("varying", center.n_elem), std::move(mixture), record.matrix("votes"));
  if (record.has("findings")) model->findings_ = load_findings(record.child("findings"), *model);
  return model;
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
  if (findings_) record.set_child("findings", findings_record(*findings_));
  return record;
}

std::shared_ptr<const MixtureModel> MixtureModel::with_votes(arma::mat votes) const {
  return std::make_shared<MixtureModel>(parts_, center_, varying_, mixture_, std::move(votes));
}

std::shared_ptr<const MixtureModel> MixtureModel::with(
    std::optional<MixtureFindings> findings) const {
  const auto model = std::make_shared<MixtureModel>(*this);
  model->findings_ = std::move(findings);
  return model;
}

arma::mat MixtureModel::centered(arma::mat numbers) const {
  numbers.each_col() -= center_;
  return varying_.n_elem == center_.n_elem ? numbers : numbers.rows(varying_);
}

MixtureScores MixtureModel::scored(const Features& features) const {
  return {densities_, centered(parts_.numbers(features)), parts_.counts(features)};
}

arma::mat MixtureModel::posteriors(const Features& features) const {
  if (!densities_.is_linear() || parts_.levels() > 0 || features.has_missing())
    return softmax(scored(features).scores);
  const arma::mat numbers = parts_.numbers(features);
  arma::mat weights(center_.n_elem, mixture_.components());
  weights.rows(varying_) = densities_.weights;
  arma::mat result(weights.n_cols, features.rows(), arma::fill::none);
  write_posteriors({weights.n_rows, weights.n_cols, center_.memptr(), weights.memptr(),
                    densities_.bias.memptr()},
                   numbers.memptr(), features.rows(), result.memptr());
  return result;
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
