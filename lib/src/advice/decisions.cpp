#include "advice/decisions.hpp"

#include <array>
#include <cmath>

#include "core/fail.hpp"

namespace semisup {
namespace {

Predictions decided(const Fit& fit, const arma::uvec& unfamiliar, const Labels& labels,
                    double min_confidence) {
  check_min_confidence(min_confidence);
  if (arma::size(fit.probabilities) != arma::size(labels.classes(), labels.rows())) {
    fail("these are not the labels that were fitted");
  }
  double promised = fit.model ? fit.model->min_confidence() : 0;
  // The model of a graph alone holds no threshold, as it answers no new rows.
  if (const auto& assessment = fit.summary.assessment; assessment && assessment->accepted) {
    promised = assessment->accepted->threshold.value_or(arma::datum::inf);
  }
  const std::size_t rows = labels.rows();
  Predictions result{fit.probabilities, std::vector<Label>(rows),
                     std::vector(rows, Status::unsure)};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t best = result.probabilities.col(row).index_max();
    if (result.probabilities(best, row) < std::max(min_confidence, promised)) continue;
    result.predicted[row] = best;
    result.status[row] = Status::inferred;
  }
  for (const std::size_t row : unfamiliar) {
    result.status.at(row) = Status::unfamiliar;
    // A promised precision rests on rows like the labeled ones.
    if (promised > 0) result.predicted[row] = unlabeled;
  }
  for (const std::size_t row : fit.unreached) {
    result.predicted.at(row) = unlabeled;
    result.status[row] = Status::unreached;
  }
  for (const std::size_t row : labels.labeled_rows()) {
    result.predicted[row] = labels[row];
    result.status[row] = Status::given;
  }
  return result;
}

}  // namespace

std::string_view to_string(Status status) {
  constexpr std::array names{"given", "inferred", "unreached", "unsure", "unfamiliar", "blank"};
  return names.at(static_cast<std::size_t>(status));
}

double Predictions::confidence(std::size_t row) const {
  return predicted.at(row) ? probabilities(*predicted[row], row) : probabilities.col(row).max();
}

void check_min_confidence(double min_confidence) {
  if (std::isnan(min_confidence) || min_confidence < 0 || min_confidence > 1) {
    fail<OptionError>("{} takes a number from 0 to 1, not {}", option("min_confidence"),
                      min_confidence);
  }
}

Fit answers_of(const Model& model, const Features& features, const Votes& votes,
               const Context& context) {
  return {.probabilities = model.predict_with(features, votes, context),
          .model = ModelPtr(ModelPtr(), &model),
          .unfamiliar = model.unfamiliar(features, context)};
}

Predictions decide(const Fit& fit, const Labels& labels, double min_confidence) {
  return decided(fit, fit.unfamiliar, labels, min_confidence);
}

Predictions decide_rows(const Dataset& data, const Fit& fit, double min_confidence) {
  Predictions answers = decided(fit, arma::join_cols(fit.unfamiliar, data.off_topic),
                                data.problem.labels, min_confidence);
  for (const std::size_t row : data.blank) {
    if (answers.status.at(row) == Status::given) continue;
    answers.status[row] = Status::blank;
    answers.predicted[row] = unlabeled;
  }
  return answers;
}

Predictions predict(const Model& model, const Features& features, double min_confidence,
                    const Context& context) {
  return predict(model, features, Votes(), min_confidence, context);
}

Predictions predict(const Model& model, const Features& features, const Votes& votes,
                    double min_confidence, const Context& context) {
  const Fit answers = answers_of(model, features, votes, context);
  return decide(answers, {std::vector<Label>(answers.probabilities.n_cols), model.classes()},
                min_confidence);
}

}  // namespace semisup
