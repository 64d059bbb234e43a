// Breiman (2001), with Oza and Russell's (2001) bootstrap: each row is drawn Poisson(1) times.

#include "learners/supervised/trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

double poisson_draw(double mean, Random& random) {
  if (mean > 30) return std::max(0.0, std::round(mean + std::sqrt(mean) * random.normal()));
  const double limit = std::exp(-mean);
  std::size_t count = 0;
  for (double product = random.uniform(); product > limit; ++count) product *= random.uniform();
  return count;
}

/// What a split raises. With class weights c and their sum n, it is Σ c² / n for Gini impurity and
/// Σ c log c − n log n for entropy.
class Purity {
 public:
  /// Among many classes, Gini gains as much by setting one apart as by halving them all, and its
  /// trees become long chains. Entropy prefers the halving.
  explicit Purity(std::size_t classes) : entropy_(classes > 32) {}

  /// How much a class's term grows when its weight does.
  double rise(double weight, double added) const {
    return entropy_ ? x_log_x(weight + added) - x_log_x(weight) : added * (2 * weight + added);
  }
  double of(double terms, double total) const {
    return entropy_ ? terms - x_log_x(total) : terms / total;
  }

 private:
  static double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

  bool entropy_;
};

/// Grows one tree.
class TreeGrower {
 public:
  /// `columns` is examples × features.
  TreeGrower(const TrainingSet& examples, const arma::mat& columns, const ForestOptions& options,
             Random random)
      : examples_(examples),
        columns_(columns),
        options_(options),
        random_(random),
        purity_(examples.class_count),
        features_(sequence(columns.n_cols)),
        weights_(examples.size()),
        totals_(examples.class_count),
        lefts_(examples.class_count),
        importance_(columns.n_cols) {
    while (bag_.empty()) draw_bag();
  }

  Tree grow() {
    Tree tree;
    std::vector<std::span<std::size_t>> members{bag_};
    std::vector<arma::uword> classes, ends{0};
    std::vector<double> shares;
    for (std::size_t at = 0; at < members.size(); ++at) {
      const std::span<std::size_t> rows = members[at];
      totals_.zeros();
      for (const std::size_t i : rows) totals_[examples_.classes[i]] += weights_[i];
      Tree::Node& node = tree.nodes.emplace_back();
      if (const std::optional<Split> split = best_split(rows)) {
        // Anywhere between the two values, so that the forest's answer changes smoothly there.
        const double threshold = std::lerp(split->low, split->high, 0.999 * random_.uniform());
        node = {members.size(), split->feature, threshold < split->high ? threshold : split->low};
        importance_[split->feature] += split->gain;
        const auto goes_left = [&](std::size_t i) {
          return columns_.at(i, node.feature) <= node.threshold;
        };
        const auto middle = std::stable_partition(rows.begin(), rows.end(), goes_left);
        members.emplace_back(rows.begin(), middle);
        members.emplace_back(middle, rows.end());
      } else {
        const double total = arma::accu(totals_);
        for (const std::size_t label : arma::find(totals_).eval()) {
          classes.push_back(label);
          shares.push_back(totals_[label] / total);
        }
      }
      ends.push_back(classes.size());
    }
    tree.shares = arma::sp_mat(arma::uvec(classes), arma::uvec(ends), arma::vec(shares),
                               examples_.class_count, tree.nodes.size());
    return tree;
  }

  const arma::vec& importance() const { return importance_; }
  const std::vector<std::size_t>& left_out() const { return left_out_; }

 private:
  struct Split {
    std::size_t feature;
    double low, high;
    double gain;
  };

  /// An example of weight 3 is drawn as three rows are. It is left out if the first of them is.
  void draw_bag() {
    left_out_.clear();
    for (std::size_t i = 0; i < examples_.size(); ++i) {
      const double rows = std::max(1.0, std::round(examples_.weights[i]));
      double draws = poisson_draw(1, random_);
      if (draws == 0) left_out_.push_back(i);
      if (rows > 1) draws += poisson_draw(rows - 1, random_);
      weights_[i] = draws * examples_.weights[i] / rows;
      if (draws > 0) bag_.push_back(i);
    }
  }

  /// Among split_features features that vary in these rows, whose class weights are in totals_.
  std::optional<Split> best_split(std::span<const std::size_t> rows) {
    std::optional<Split> best;
    if (arma::accu(totals_ > 0) < 2) return best;
    const double total = arma::accu(totals_);
    double terms = 0;
    for (const double weight : totals_) terms += purity_.rise(0, weight);
    for (std::size_t drawn = 0, tried = 0;
         drawn < features_.n_elem && tried < *options_.split_features; ++drawn) {
      std::swap(features_[drawn], features_[drawn + random_.below(features_.n_elem - drawn)]);
      const double* column = columns_.colptr(features_[drawn]);
      const auto differs = [&](std::size_t i) { return column[i] != column[rows[0]]; };
      if (std::ranges::none_of(rows, differs)) continue;
      ++tried;
      sorted_.clear();
      for (const std::size_t i : rows) sorted_.emplace_back(column[i], i);
      std::ranges::sort(sorted_);
      sweep(features_[drawn], total, terms, best);
    }
    return best;
  }

  /// `total` is the rows' weight, and `terms` the sum of their classes' terms.
  void sweep(std::size_t feature, double total, double terms, std::optional<Split>& best) {
    const double least = *options_.leaf_size > 1 ? *options_.leaf_size : 1e-12 * total;
    const double before = purity_.of(terms, total);
    double left = 0, left_terms = 0, right_terms = terms;
    for (const auto& [value, i] : sorted_) lefts_[examples_.classes[i]] = 0;
    for (std::size_t at = 0; at + 1 < sorted_.size(); ++at) {
      const auto [value, i] = sorted_[at];
      const std::size_t label = examples_.classes[i];
      const double weight = weights_[i];
      left_terms += purity_.rise(lefts_[label], weight);
      lefts_[label] += weight;
      right_terms -= purity_.rise(totals_[label] - lefts_[label], weight);
      left += weight;
      const double next = sorted_[at + 1].first;
      if (next == value || left < least || total - left < least) continue;
      const double gain =
          purity_.of(left_terms, left) + purity_.of(right_terms, total - left) - before;
      // The margin keeps rounding from deciding between equally good splits.
      if (!best || gain > best->gain + 1e-9 * total) best = Split{feature, value, next, gain};
    }
  }

  const TrainingSet& examples_;
  const arma::mat& columns_;
  const ForestOptions& options_;
  Random random_;
  Purity purity_;
  arma::uvec features_;
  arma::vec weights_, totals_, lefts_, importance_;
  std::vector<std::size_t> bag_, left_out_;
  std::vector<std::pair<double, std::size_t>> sorted_;
};

}  // namespace

GrownForest grow_forest(const TrainingSet& examples, ForestOptions& options,
                        const Context& context) {
  const std::size_t features = examples.features.n_elem;
  options.split_features = options.split_features.value_or(std::max(1.0, std::sqrt(features)));
  // Heavy weights add no nodes, so they need no larger leaves.
  options.leaf_size = options.leaf_size.value_or(
      examples.size() > 2000 ? std::ceil(arma::accu(examples.weights) / 2000) : 1);
  const arma::mat columns = examples.values.t();
  GrownForest forest{std::vector<Tree>(options.trees), arma::vec(features),
                     arma::mat(examples.class_count, examples.size())};
  parallel_in_order(context, options.trees, [&](std::size_t t) -> std::function<void()> {
    report_progress(context, {"growing trees", t, options.trees});
    TreeGrower grower(examples, columns, options, Random(context.seed, fmt::format("tree {}", t)));
    forest.trees[t] = grower.grow();
    return [&, t, importance = grower.importance(), left_out = grower.left_out()] {
      forest.importance += importance;
      for (const std::size_t i : left_out) {
        forest.trees[t].vote(examples.values.colptr(i), forest.out_of_bag.colptr(i));
      }
    };
  });
  forest.out_of_bag.cols(arma::find(arma::sum(forest.out_of_bag, 0) == 0)).ones();
  forest.out_of_bag = arma::normalise(forest.out_of_bag, 1);
  return forest;
}

}  // namespace semisup
