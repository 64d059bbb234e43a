#include "learners/automatic/student_parts.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "data/centers.hpp"
#include "data/feature_subset.hpp"
#include "data/pca.hpp"
#include "data/projection.hpp"
#include "data/selection.hpp"
#include "data/targets.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/views.hpp"
#include "learners/supervised/kernel_features.hpp"
#include "model/linear_model.hpp"
#include "model/transformed_model.hpp"

namespace semisup {
namespace {

StudentPart linear_part(const View& view, const Lesson& lesson) {
  return {view.problem.features.select(lesson.rows), tuning::linear_score_variance,
          [steps = view.steps](const Affine& scores) {
            return after_steps(steps, std::make_shared<LinearModel>(scores));
          }};
}

/// The weights of rarer words would tell which of them stood together in a row.
std::optional<View> common_words(const View& view, const Lesson& lesson, const Context& context) {
  const Features rows = view.problem.features.select(lesson.rows);
  const arma::sp_mat used =
      arma::spones(rows.is_sparse() ? rows.sparse() : arma::sp_mat(rows.dense()));
  const arma::uvec common = arma::find(used * arma::ones(used.n_cols) >= least_center_rows);
  if (common.empty()) return {};
  const auto selection = std::make_shared<Selection>(rows.dimensions(), common);
  return view.then({selection, selection->apply(view.problem.features, context)});
}

/// Sorts the values, and replaces each run of at least five by its mean. Equal values share a run.
arma::rowvec pooled_values(arma::rowvec values) {
  std::ranges::sort(values);
  for (std::size_t begin = 0, end = 0; begin < values.n_elem; begin = end) {
    end = std::min<std::size_t>(begin + least_center_rows, values.n_elem);
    end = std::upper_bound(values.begin() + end, values.end(), values[end - 1]) - values.begin();
    if (values.n_elem - end < least_center_rows) end = values.n_elem;
    values.subvec(begin, end - 1).fill(arma::mean(values.subvec(begin, end - 1)));
  }
  return values;
}

/// A rank map keeps values of its sample, so that is pooled first.
RankScores pooled_ranks(const arma::mat& values, Random& random) {
  arma::mat sample = values.cols(random.sample(values.n_cols, tuning::ranked_rows));
  sample.each_row([](arma::rowvec& feature) { feature = pooled_values(feature); });
  return {sample, arma::ones(sample.n_cols)};
}

/// Centers within each class of at least five rows. A class's share of them follows the root of its
/// size, since a small class needs borders too.
arma::mat class_centers(const arma::mat& points, const arma::uvec& classes, Random& random) {
  arma::vec sizes(classes.max() + 1);
  for (const std::size_t label : classes) ++sizes[label];
  const arma::vec counts = tuning::student_landmarks * arma::normalise(arma::sqrt(sizes), 1);
  arma::mat centers(points.n_rows, 0);
  // In order of appearance, so that the classes' numbering does not matter.
  for (const std::size_t label : classes) {
    const double size = std::exchange(sizes[label], 0);
    if (size < least_center_rows) continue;
    const double count = std::clamp(counts[label], 1.0, size / least_center_rows);
    const Features rows = arma::mat(points.cols(arma::find(classes == label)));
    centers.insert_cols(centers.n_cols,
                        centers_of(rows, static_cast<std::size_t>(count), random).means.dense());
  }
  return centers.cols(random.sample(centers.n_cols, tuning::student_landmarks));
}

/// Unset if no feature varies, or no class has five rows.
std::optional<StudentPart> kernel_part(const View& view, const Lesson& lesson,
                                       const Context& context) {
  const Features& features = view.problem.features;
  const Labels answers = lesson.answers();
  Random random(context.seed, "student kernel");
  const arma::uvec some = random.sample(answers.rows(), tuning::importance_rows);
  const TrainingSet examples =
      training_set_of({features.select(lesson.rows(some)), answers.select(some)});
  if (examples.features.empty()) return {};

  arma::mat points = FeatureSubset(examples.features).of(features, lesson.rows);
  RankScores ranks = pooled_ranks(points, random);
  weigh_by_importance(ranks, examples, tuning::least_importance, context);
  points = ranks(std::move(points));
  const arma::mat centers = class_centers(points, given_classes(answers), random);
  if (centers.empty()) return {};

  KernelFeatures kernel({centers, arma::ones(centers.n_cols)}, {std::move(points), lesson.weights},
                        tuning::student_kernel_width);
  Context uncached = context;
  uncached.cache = {};
  const Transformed rotated = principal_components(kernel.take_values(), centers.n_cols, uncached);
  const Affine& rotation = dynamic_cast<const Projection&>(*rotated.transform).map();
  return StudentPart{rotated.features, tuning::kernel_score_variance,
                     [kernel, rotation, ranks, steps = view.steps, used = examples.features,
                      dimensions = features.dimensions()](const Affine& scores) {
                       const Affine linear{scores.weights * rotation.weights,
                                           scores.weights * rotation.bias + scores.bias};
                       return after_steps(steps, kernel.model(linear, dimensions, used, ranks));
                     }};
}

const View& whitened_if_possible(Views& views) {
  try {
    return views.get(ViewKind::whitened);
  } catch (const DataError&) {
    return views.get(ViewKind::standardized);
  }
}

}  // namespace

Labels Lesson::answers() const {
  const arma::urowvec classes = arma::index_max(probabilities, 0);
  return {{classes.begin(), classes.end()}, probabilities.n_rows};
}

std::vector<StudentPart> student_parts(const Problem& problem, const Lesson& lesson,
                                       const Context& context) {
  Views views(problem, context);
  std::vector<StudentPart> parts;
  const auto has = [&](ViewKind part) { return !features_in(part, problem).empty(); };
  if (has(ViewKind::table)) {
    parts.push_back(linear_part(whitened_if_possible(views), lesson));
    if (auto kernel = kernel_part(views.get(ViewKind::plain), lesson, context)) {
      parts.push_back(std::move(*kernel));
    }
  }
  if (has(ViewKind::vectors)) parts.push_back(linear_part(views.get(ViewKind::vectors), lesson));
  if (has(ViewKind::words)) {
    if (const auto words = common_words(views.get(ViewKind::words), lesson, context)) {
      parts.push_back(linear_part(*words, lesson));
    }
  }
  return parts;
}

}  // namespace semisup
