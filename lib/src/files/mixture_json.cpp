#include "files/mixture_json.hpp"

#include "explanation/mixture_names.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t widest_listed_covariance = 256;
/// Of the means, and of the covariances. The model file has those that would not be read anyway.
constexpr std::size_t most_listed_numbers = 2'000'000;
constexpr std::size_t listed_words = 50;

std::vector<double> listed(const arma::vec& values) { return {values.begin(), values.end()}; }

Json components_json(const GaussianModel& model, const Schema& schema, const arma::mat& errors) {
  const arma::uvec numbers = model.numbers();
  const arma::vec priors = model.priors();
  const arma::mat means = model.means().rows(numbers);
  const bool lists_means = means.n_elem <= most_listed_numbers;
  const std::vector<Levels> columns = levels_of(model, schema);
  Json components = Json::array();
  for (std::size_t c = 0; const std::string& name : component_classes(model, schema)) {
    Json& entry = components.emplace_back(
        Json{{"class", name}, {"weight", priors[c]}, {"mean", nullptr}, {"mean_error", nullptr}});
    if (lists_means) entry["mean"] = listed(means.col(c));
    if (lists_means && !errors.empty()) entry["mean_error"] = listed(errors.col(c).eval()(numbers));
    for (const Levels& levels : columns) {
      Json& own = entry[levels.is_text ? "words" : "categories"][levels.column] = Json::object();
      for (const std::size_t level : levels.is_text
                                         ? telling_levels(levels, priors, c, listed_words)
                                         : sequence(levels.names.size()))
        own[levels.names[level]] = levels.probabilities(level, c);
    }
    ++c;
  }
  return components;
}

Json covariances_json(const GaussianModel& model) {
  const arma::uvec numbers = model.numbers();
  if (numbers.n_elem > widest_listed_covariance ||
      model.covariances() * numbers.n_elem * numbers.n_elem > most_listed_numbers)
    return nullptr;
  Json all = Json::array();
  for (std::size_t g = 0; g < model.covariances(); ++g) {
    const arma::mat covariance = model.covariance(g * model.priors().n_elem / model.covariances());
    Json& rows = all.emplace_back(Json::array());
    for (std::size_t j = 0; j < covariance.n_cols; ++j) rows.push_back(listed(covariance.col(j)));
  }
  return all;
}

}  // namespace

Json mixture_json(const GaussianModel& model, const Schema& schema) {
  const std::optional<MixtureSummary> summary = model.summary();
  const std::vector<std::string> names = number_names(model, schema);
  Json json{
      {"columns", names},
      {"mapped", Json::array()},
      {"components", components_json(model, schema, summary ? summary->mean_errors : arma::mat())},
      {"covariances", covariances_json(model)}};
  const arma::uvec numbers = model.numbers();
  for (const std::size_t feature : model.mapped())
    json["mapped"].push_back(names[std::ranges::lower_bound(numbers, feature) - numbers.begin()]);
  if (!summary) return json;

  const auto or_null = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
  json.update({{"log_likelihood", summary->log_likelihood},
               {"parameters", summary->parameters},
               {"bic", summary->bic()},
               {"tried", Json::array()},
               {"changed", summary->changed()},
               {"gained", std::vector(summary->gained.begin(), summary->gained.end())},
               {"lost", std::vector(summary->lost.begin(), summary->lost.end())},
               {"moved", listed(summary->moved)},
               {"worth", or_null(summary->worth)}});
  for (const auto& [spec, bic, loss] : summary->tried)
    json["tried"].push_back({{"spec", spec}, {"bic", bic}, {"loss", or_null(loss)}});
  return json;
}

}  // namespace semisup
