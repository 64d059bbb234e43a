#include "learners/automatic/distillation.hpp"

#include <algorithm>
#include <cmath>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "data/centers.hpp"
#include "data/content_order.hpp"
#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/student_parts.hpp"
#include "learners/supervised/trees.hpp"
#include "model/blend_model.hpp"
#include "model/student_model.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

/// A part's features, with a scale for each weight under which the objective curves about alike in
/// all of them (Jacobi's preconditioner).
struct ScaledPart {
  Normalized features;
  /// Of each weight's prior.
  double precision;
  arma::rowvec scales;
  /// Where its weights lie in the optimizer's point.
  arma::span columns;

  arma::mat weights_at(const arma::mat& point) const {
    return point(arma::span::all, columns).eval().each_row() % scales;
  }
};

/// `curvature` is that of the loss in a weight whose feature has variance 1.
ScaledPart scaled_part(const StudentPart& part, std::size_t first, double curvature,
                       const Context& context) {
  const ColumnStatistics& statistics = column_statistics(part.features, context);
  const double precision = std::max<double>(1, statistics.varying().n_elem) / part.score_variance;
  const arma::rowvec variances = statistics.variance.t() / std::pow(statistics.spread(), 2);
  return {Normalized(part.features, statistics), precision,
          1 / arma::sqrt(precision + curvature * variances),
          arma::span(first, first + variances.n_elem - 1)};
}

/// Logistic regression on all parts' features together, with probabilities in the place of labels.
ModelPtr taught_student(const std::vector<StudentPart>& parts, const Lesson& lesson,
                        std::size_t dimensions, std::size_t lone_rows, const Context& context) {
  const arma::mat& targets = lesson.probabilities;
  const arma::rowvec weights = lesson.weights.t();
  const double curvature = arma::accu(weights) / (4 * targets.n_rows);
  // The point is the bias, then each part's weights, all divided by their scales.
  const double bias_scale = 1 / std::sqrt(curvature);
  std::vector<ScaledPart> scaled;
  std::size_t width = 1;
  for (const StudentPart& part : parts) {
    scaled.push_back(scaled_part(part, width, curvature, context));
    width += part.features.dimensions();
  }

  const Objective objective = [&](const arma::mat& point, arma::mat& gradient) {
    arma::mat scores = arma::repmat(bias_scale * point.col(0), 1, targets.n_cols);
    for (const ScaledPart& part : scaled) {
      scores += part.features.project(part.weights_at(point), context);
    }
    const arma::rowvec target_scores = arma::sum(scores % targets, 0);
    double loss = arma::dot(weights, softmax_in_place(scores) - target_scores);
    scores -= targets;
    scores.each_row() %= weights;
    gradient.col(0) = bias_scale * arma::sum(scores, 1);
    for (const ScaledPart& part : scaled) {
      const arma::mat own = part.weights_at(point);
      loss += part.precision / 2 * arma::dot(own, own);
      const arma::mat slopes = part.features.weighted_sums(scores, context) + part.precision * own;
      gradient(arma::span::all, part.columns) = slopes.each_row() % part.scales;
    }
    return loss;
  };
  arma::mat point(targets.n_rows, width);
  minimize(objective, point, tuning::student_stop, context);

  std::vector<ModelPtr> models;
  models.reserve(scaled.size());
  for (std::size_t p = 0; const ScaledPart& part : scaled) {
    models.push_back(parts[p++].model(
        part.features.on_original(part.weights_at(point), arma::vec(point.n_rows))));
  }
  return std::make_shared<StudentModel>(dimensions, std::move(models), bias_scale * point.col(0),
                                        lone_rows);
}

/// 1 for each row that is the only one with its most probable class.
arma::uvec is_alone_in_class(const arma::mat& probabilities) {
  const arma::uvec classes = arma::index_max(probabilities, 0).t();
  arma::uvec sizes(probabilities.n_rows);
  for (const std::size_t label : classes) ++sizes[label];
  return sizes(classes) == 1;
}

/// A forest on the lesson's most probable classes, whose leaves have five rows or more.
ModelPtr taught_forest(const Features& features, const Lesson& lesson, const Context& context) {
  const TrainingSet examples = training_set_of({features.select(lesson.rows), lesson.answers()});
  ForestOptions options{.trees = tuning::student_trees,
                        .leaf_size = std::max<std::size_t>(
                            least_center_rows, lesson.rows.n_elem / tuning::student_leaves)};
  return std::make_shared<ForestModel>(features.dimensions(), examples.features,
                                       grow_forest(examples, options, context).trees);
}

/// How often the most probable classes are right, if `truth` holds the true probabilities.
double expected_accuracy(const arma::mat& answers, const arma::mat& truth) {
  double right = 0;
  for (std::size_t i = 0; i < truth.n_cols; ++i) right += truth(answers.col(i).index_max(), i);
  return right / truth.n_cols;
}

/// How much less often than the blend the fit's model is right on these rows. A blend may know its
/// labeled rows by heart, so on those it is judged by its held-out answers.
double expected_loss(const Fit& fit, const Problem& problem, const arma::uvec& rows,
                     const Context& context) {
  arma::mat answers = fit.probabilities.cols(rows);
  arma::mat truth = answers;
  const Labels labels = problem.labels.select(rows);
  const arma::uvec labeled = labels.labeled_rows();
  truth.cols(labeled) = one_hot(labels).eval().cols(labeled);
  const arma::mat held_out =
      fit.held_out.empty()
          ? arma::mat()
          : arma::mat(fit.held_out.cols(places_among_labeled(rows(labeled), problem.labels)));
  for (const std::size_t i : tried_places(held_out)) answers.col(labeled[i]) = held_out.col(i);
  return expected_accuracy(answers, truth) -
         expected_accuracy(fit.model->predict(problem.features.select(rows), context), truth);
}

}  // namespace

void distill(Fit& fit, const Problem& problem, const Context& context) {
  report_progress(context, {"distilling the blend", 0, 1});
  const Features& features = problem.features;
  arma::uvec rows = in_content_order(features, content_sample(features, sequence(features.rows()),
                                                              tuning::student_rows, context.seed));

  // The weights of a class with one row would be that row.
  const arma::uvec is_alone = is_alone_in_class(fit.probabilities)(rows);
  const std::size_t lone_rows = arma::accu(is_alone);
  const bool omits_them = lone_rows <= tuning::negligible_share * rows.n_elem;
  if (omits_them) rows = rows(arma::find(is_alone == 0)).eval();
  if (lone_rows > 0) {
    fit.summary.notes.push_back(remark(
        Topic::labels, "{} only one row, {}", count_of(lone_rows, "class has", "classes have"),
        omits_them ? "which the model for new rows leaves out; label a second"
                   : "which the model for new rows resembles"));
  }

  const arma::vec weights = problem.row_weights()(rows);
  const Lesson lesson{rows, fit.probabilities.cols(rows), weights / arma::mean(weights)};
  fit.model = taught_student(student_parts(problem, lesson, quiet(context)), lesson,
                             features.dimensions(), omits_them ? 0 : lone_rows, quiet(context));

  // Links tell what no feature does, to any model of new rows.
  if (problem.graph) return;
  const arma::uvec checked =
      rows(Random(context.seed, "student").sample(rows.n_elem, tuning::checked_rows));
  const arma::mat wanted = fit.probabilities.cols(checked);
  const double shortfall =
      expected_accuracy(wanted, wanted) -
      expected_accuracy(fit.model->predict(features.select(checked), quiet(context)), wanted);
  if (shortfall > tuning::shortfall_for_forest && features.dimensions() <= tuning::widest_table) {
    fit.model = std::make_shared<BlendModel>(
        std::vector{fit.model, taught_forest(features, lesson, quiet(context))},
        arma::vec{1 - tuning::student_forest_weight, tuning::student_forest_weight});
  }
  const double loss = expected_loss(fit, problem, checked, quiet(context));
  if (loss > tuning::notable_loss) {
    fit.summary.warnings.push_back(remark(
        Topic::fitting,
        "without the training rows, the model will be about {:.0f} points less right on new rows; "
        "fit more rows, or keep them with auto:without=distillation",
        100 * loss));
  }
}

}  // namespace semisup
