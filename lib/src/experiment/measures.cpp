#include "experiment/measures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup::experiment {
namespace {

/// A measure, and its derivative by each row's weight.
struct Linearized {
  double value = not_measured;
  arma::vec slopes{};
};

Linearized mean_of_rows(const arma::vec& values, const arma::vec& weights) {
  const double total = arma::accu(weights);
  const double mean = arma::accu(values % weights) / total;
  return {mean, (values - mean) / total};
}

/// The weight of the rows in each of `count` bins.
arma::vec binned(const arma::vec& weights, const arma::uvec& bins, std::size_t count) {
  arma::vec sums(count);
  for (std::size_t i = 0; i < bins.n_elem; ++i) sums(bins[i]) += weights[i];
  return sums;
}

/// The mean, over the classes that have any, of `hits` / `mentions`. A row is a mention of its own
/// class, and of its class in `also`, if that is given.
Linearized mean_of_classes(const arma::vec& hits, const ScoredRows& rows, const arma::uvec& also) {
  arma::vec mentions = binned(rows.weights, rows.truth, rows.classes + 1) +
                       binned(rows.weights, also, rows.classes + 1);
  mentions.back() = 0;  // no answer
  const arma::uvec present = arma::find(mentions);
  arma::vec unit(mentions.n_elem);
  unit(present) = 1 / mentions(present);
  const arma::vec ratios = binned(hits % rows.weights, rows.truth, rows.classes + 1) % unit;
  arma::vec slopes = (hits - ratios(rows.truth)) % unit(rows.truth);
  if (!also.empty()) slopes -= ratios(also) % unit(also);
  return {arma::accu(ratios) / present.n_elem, slopes / present.n_elem};
}

Linearized binned_calibration_error(const arma::vec& confidence, const arma::vec& hits,
                                    const arma::vec& weights) {
  constexpr std::size_t count = 10;
  const double total = arma::accu(weights);
  arma::uvec bins(hits.n_elem);
  std::size_t bin = 0;
  double passed = 0, level = 0;
  for (const std::size_t i : arma::stable_sort_index(confidence).eval()) {
    // Equally confident rows share a bin, or the result would depend on the order of the rows.
    if (std::exchange(level, confidence[i]) < confidence[i]) {
      bin = std::min(count - 1, static_cast<std::size_t>(passed * count / total));
    }
    bins[i] = bin;
    passed += weights[i];
  }
  const arma::vec excess = confidence - hits;
  const arma::vec signs = arma::sign(binned(excess % weights, bins, count));
  return mean_of_rows(signs(bins) % excess, weights);
}

/// Of one class against the others, from each row's share of the other side that it is rightly
/// ordered with (DeLong's placements). A tie counts half.
Linearized area_under_curve(const arma::rowvec& scores, std::size_t k, const ScoredRows& rows) {
  const arma::uvec side = rows.truth == k;
  const arma::vec totals = binned(rows.weights, side, 2);
  const arma::uvec order = arma::sort_index(scores);
  arma::vec placements(side.n_elem);
  std::array<double, 2> below{};
  for (std::size_t first = 0, end = 0; first < order.n_elem; first = end) {
    const std::array<double, 2> before = below;
    for (; end < order.n_elem && scores[order[end]] == scores[order[first]]; ++end) {
      below[side[order[end]]] += rows.weights[order[end]];
    }
    const std::array of_side{1 - (before[1] + below[1]) / 2 / totals[1],
                             (before[0] + below[0]) / 2 / totals[0]};
    for (std::size_t i = first; i < end; ++i) placements[order[i]] = of_side[side[order[i]]];
  }
  const double area = binned(placements % rows.weights, side, 2)[1] / totals[1];
  return {area, (placements - area) / totals(side)};
}

Linearized mean_area(const arma::mat& scores, const ScoredRows& rows) {
  arma::uvec present = arma::find(binned(rows.weights, rows.truth, rows.classes));
  if (present.n_elem < 2) return {};
  if (rows.classes == 2) present = {1};  // both have the same area
  Linearized sum{0, arma::vec(rows.truth.n_elem)};
  for (const std::size_t k : present) {
    const Linearized area = area_under_curve(scores.row(k), k, rows);
    sum = {sum.value + area.value, sum.slopes + area.slopes};
  }
  return {sum.value / present.n_elem, sum.slopes / present.n_elem};
}

void check_answers(const SplitAnswers& answers, const ScoredRows& rows) {
  const auto suits = [&](const arma::mat& values) {
    return arma::size(values) == arma::size(rows.classes, rows.truth.n_elem) && !values.has_nan();
  };
  const arma::mat& probabilities = answers.probabilities;
  if (!probabilities.empty() && (!suits(probabilities) || probabilities.min() < -1e-6 ||
                                 arma::abs(arma::sum(probabilities) - 1).max() > 1e-4)) {
    fail<Error>("the method did not give probabilities that sum to 1 for every row");
  }
  if (answers.classes.n_elem != rows.truth.n_elem || answers.classes.max() > rows.classes ||
      (!answers.scores.empty() && !suits(answers.scores))) {
    fail<Error>("the method did not answer each of the {}", count_of(rows.truth.n_elem, "row"));
  }
  if (!arma::any(rows.weights)) fail<Error>("all the scored rows have the weight 0");
}

}  // namespace

Measurement measure_answers(const SplitAnswers& answers, const ScoredRows& rows) {
  check_answers(answers, rows);
  Measurement result;
  const auto record = [&](Measure measure, const Linearized& found) {
    if (std::isnan(found.value)) return;
    measured(result.metrics, measure) = found.value;
    for (const double sum : binned(found.slopes % rows.weights, rows.parts, max_parts)) {
      // Short to store, and never −0.
      measured(result.influences, measure).push_back(std::round(sum * 1e6) / 1e6 + 0.0);
    }
  };
  const arma::vec hits = arma::conv_to<arma::vec>::from(answers.classes == rows.truth);
  record(Measure::accuracy, mean_of_rows(hits, rows.weights));
  record(Measure::balanced_accuracy, mean_of_classes(hits, rows, {}));
  record(Measure::macro_f1, mean_of_classes(2 * hits, rows, answers.classes));

  const arma::mat& probabilities = answers.probabilities;
  const arma::mat& scores = probabilities.empty() ? answers.scores : probabilities;
  if (!scores.empty()) record(Measure::auc, mean_area(scores, rows));
  if (probabilities.empty()) return result;
  arma::vec losses(hits.n_elem), confidence(hits.n_elem);
  for (std::size_t i = 0; i < hits.n_elem; ++i) {
    losses[i] = -std::log(std::clamp(probabilities(rows.truth[i], i), 1e-15, 1.0));
    if (answers.classes[i] < rows.classes) confidence[i] = probabilities(answers.classes[i], i);
  }
  record(Measure::log_loss, mean_of_rows(losses, rows.weights));
  record(Measure::calibration_error, binned_calibration_error(confidence, hits, rows.weights));
  return result;
}

}  // namespace semisup::experiment

namespace semisup {

Measure measure_named(std::string_view name) {
  std::vector<std::string> keys;
  for (const experiment::MeasureInfo& it : experiment::all_measures) {
    if (name == it.key || name == it.column) return it.measure;
    keys.emplace_back(it.key);
  }
  fail_unknown("measure", name, keys);
}

}  // namespace semisup
