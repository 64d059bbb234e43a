#include "learners/meta/block_weights.hpp"

#include <algorithm>
#include <cmath>

#include "core/remark.hpp"
#include "data/content_order.hpp"
#include "data/products.hpp"
#include "data/scaling.hpp"
#include "data/selection.hpp"
#include "data/targets.hpp"
#include "learners/represent/representation.hpp"
#include "model/inner_fit.hpp"
#include "model/transformed_model.hpp"
#include "numeric/softmax.hpp"
#include "validation/trials.hpp"

namespace semisup {
namespace {

/// For each column, the number of the first column of its block.
arma::uvec blocks_of(const std::vector<ColumnSpan>& columns) {
  const auto is_plain = [](const ColumnSpan& column) {
    return column.kind != ColumnKind::text && column.kind != ColumnKind::embedding;
  };
  const std::size_t first_plain = std::ranges::find_if(columns, is_plain) - columns.begin();
  arma::uvec blocks(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c)
    blocks[c] = is_plain(columns[c]) ? first_plain : c;
  return blocks;
}

/// From a value for each column to one for each feature.
arma::vec per_feature(const arma::vec& values, const Problem& problem) {
  arma::vec all(problem.features.dimensions());
  for (std::size_t c = 0; c < values.n_elem; ++c)
    std::fill_n(all.begin() + problem.columns[c].first, problem.columns[c].count, values[c]);
  return all;
}

/// The log of how much likelier the labels are if each is predicted by a vote of the other units'
/// nearby rows, than if by a vote of all their rows. It is a mean over the widths of the vote.
double log_evidence(const Features& rows, const Trials& labels) {
  constexpr double wrong_share = 0.1;
  arma::mat squares = squared_distances(rows, rows);
  const arma::umat units = arma::repmat(labels.units, 1, labels.size());
  const arma::uvec apart = arma::find(units != units.t());
  const double spread = apart.empty() ? 0 : arma::stddev(squares(apart));
  if (!(spread > 1e-9 * squares.max())) return 0;
  squares(arma::find(units == units.t())).fill(arma::datum::inf);

  const arma::umat classes = arma::repmat(labels.classes, 1, labels.size());
  const arma::mat same_class = arma::conv_to<arma::mat>::from(classes == classes.t());
  const auto votes_for_own_class = [&](double width) -> arma::vec {
    const arma::mat votes =
        softmax((-squares / width).eval().each_col() + arma::log(labels.weights));
    return arma::sum(votes % same_class, 0).t();
  };
  const arma::vec chance = votes_for_own_class(1e9 * spread);
  const arma::uvec tried = arma::find(chance > 1e-100);
  arma::mat gains(6, 1);
  for (std::size_t w = 0; w < gains.n_elem; ++w) {
    const arma::vec odds = votes_for_own_class(spread / std::pow(2, w))(tried) / chance(tried);
    gains[w] = arma::dot(labels.weights(tried), arma::log((1 - wrong_share) * odds + wrong_share));
  }
  return softmax_in_place(gains)[0] - std::log(gains.n_elem);
}

/// For each column, from 0 to 1 in quarters, so that folds mostly agree and share a graph.
arma::vec column_weights(const Problem& problem, const Context& context) {
  // Chance seldom gives a block this much evidence: odds of 20.
  constexpr double clear_evidence = 3;
  constexpr std::size_t most_labels = 500;
  const Problem labeled = problem.select(
      content_sample(problem.features, problem.labels.labeled_rows(), most_labels, 0));
  const Features filled =
      imputation(column_statistics(labeled.features, context))->apply(labeled.features, context);
  const Trials labels = TrialDesign(labeled).trials(one_hot(labeled.labels));

  const arma::uvec blocks = blocks_of(problem.columns);
  arma::vec evidence(blocks.n_elem);
  for (const std::size_t block : arma::unique(blocks).eval()) {
    const arma::vec inside = arma::conv_to<arma::vec>::from(blocks == block);
    const arma::uvec features = arma::find(per_feature(inside, problem));
    if (features.empty()) continue;
    const Features own = Selection(filled.dimensions(), features).apply(filled, context);
    evidence += inside * std::max(0.0, log_evidence(own, labels));
  }
  const double best = evidence.max();
  if (best < clear_evidence) return arma::ones(blocks.n_elem);
  // A block's part in a squared distance then follows its evidence.
  arma::vec weights = arma::ceil(4 * arma::sqrt(evidence / best)) / 4;
  weights(arma::find(evidence < std::min(clear_evidence, best / 4))).zeros();
  return weights;
}

/// A problem, and the transforms that led to it.
struct Weighted {
  Problem problem;
  std::vector<TransformPtr> steps{};
};

Weighted weighted_by(const arma::vec& weights, const Problem& given, const Context& context) {
  Weighted result{given};
  auto& [problem, steps] = result;
  const arma::vec factors = per_feature(weights, given);
  for (std::size_t c = 0; c < weights.n_elem; ++c) problem.columns[c].weight *= weights[c];
  if (arma::any(factors == 0)) {
    const auto selection = std::make_shared<Selection>(factors.n_elem, arma::find(factors));
    steps.push_back(selection);
    problem = selection->narrowed(problem, context);
  }
  if (const arma::vec kept = arma::nonzeros(factors); kept.min() < 1) {
    steps.push_back(std::make_shared<Scaling>(kept));
    problem.features = steps.back()->apply(problem.features, context);
  }
  return result;
}

void remark_on_blocks(const arma::vec& weights, const std::vector<ColumnSpan>& columns,
                      Summary& summary) {
  const arma::uvec blocks = blocks_of(columns);
  for (const std::size_t block : arma::unique(blocks(arma::find(weights < 1))).eval()) {
    const bool alone = arma::accu(blocks == block) == 1;
    summary.notes.push_back(remark(
        Topic::preparation, "{} {}, since it predicts held-out labels {}",
        alone ? "the column '" + columns[block].name + "'" : "the block of numbers and categories",
        weights[block] == 0 ? "is left out" : fmt::format("has the weight {}", weights[block]),
        weights[block] == 0 ? "no better than chance" : "less well than others"));
  }
}

class BlockWeighted final : public Learner {
 public:
  BlockWeighted(LearnerPtr method, std::string represent)
      : method_(std::move(method)), represent_(std::move(represent)) {}

  std::string spec() const override { return method_->spec(); }
  Traits traits() const override { return method_->traits(); }
  LearnerPtr counterpart() const override {
    const LearnerPtr inner = method_->counterpart();
    if (!inner && represent_ == "none") return nullptr;
    return block_weighted(inner ? inner : method_, "none");
  }

 private:
  Fit do_fit(const Problem& given, const Context& context) const override {
    Fit fit;
    const arma::vec weights = column_weights(given, context);
    remark_on_blocks(weights, given.columns, fit.summary);
    auto [problem, steps] = weighted_by(weights, given, context);
    if (represent_ != "none") {
      const Transformed learned = make_representation(represent_, problem.weights)
                                      .learn(problem.features, problem.graph, context, fit.summary);
      steps.push_back(learned.transform);
      problem = problem.with_features(learned.features);
    }
    adopt(fit, fit_inner(*method_, problem, context));
    fit.held_out.reset();  // the method's own would rest on weights that have seen every label
    fit.model = after_steps(steps, fit.model);
    return fit;
  }

  LearnerPtr method_;
  std::string represent_;
};

}  // namespace

bool has_several_blocks(const Problem& problem) {
  return arma::any(blocks_of(problem.columns) != 0);
}

Problem with_blocks_weighted(const Problem& problem, const Context& context) {
  if (!has_several_blocks(problem)) return problem;
  return weighted_by(column_weights(problem, context), problem, context).problem;
}

LearnerPtr block_weighted(LearnerPtr method, std::string represent) {
  return std::make_shared<BlockWeighted>(std::move(method), std::move(represent));
}

}  // namespace semisup
