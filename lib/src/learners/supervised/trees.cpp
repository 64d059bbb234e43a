// Breiman (2001), with Oza and Russell's (2001) bootstrap: each row is drawn Poisson(1) times.

#include "learners/supervised/trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "learners/supervised/sorted_features.hpp"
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
  explicit Purity(const TrainingSet& examples) : entropy_(examples.class_count > 32) {
    for (std::size_t x = 0; entropy_ && x < 2 * examples.size(); ++x) {
      of_counts_.push_back(x_log_x(x));
    }
  }

  /// How much a class's term grows when its weight does.
  double rise(double weight, double added) const {
    return entropy_ ? x_log_x(weight + added) - x_log_x(weight) : added * (2 * weight + added);
  }
  double of(double terms, double total) const {
    return entropy_ ? terms - x_log_x(total) : terms / total;
  }

 private:
  double x_log_x(double x) const {
    if (x <= 0) return 0;
    const bool is_listed = x < of_counts_.size() && static_cast<std::uint32_t>(x) == x;
    return is_listed ? of_counts_[static_cast<std::uint32_t>(x)] : x * std::log(x);
  }

  bool entropy_;
  std::vector<double> of_counts_;
};

/// Grows one tree.
class TreeGrower {
 public:
  TreeGrower(const TrainingSet& examples, const std::vector<SortedFeature>& sorted,
             const Purity& purity, const ForestOptions& options, Random random)
      : examples_(examples),
        sorted_(sorted),
        purity_(purity),
        options_(options),
        random_(random),
        order_(examples.size()),
        features_(sequence(sorted.size())),
        weights_(examples.size()),
        totals_(examples.class_count),
        highs_(examples.class_count),
        importance_(sorted.size()) {
    while (bag_.empty()) draw_bag();
  }

  Tree grow() {
    Tree tree;
    std::vector<std::span<std::uint32_t>> members{bag_};
    std::vector<arma::uword> classes, ends{0};
    std::vector<double> shares;
    for (std::size_t at = 0; at < members.size(); ++at) {
      const std::span<std::uint32_t> rows = members[at];
      count_classes(rows);
      Tree::Node& node = tree.nodes.emplace_back();
      if (const std::optional<Split> split = best_split(rows)) {
        // Anywhere between the two values, so that the forest's answer changes smoothly there.
        const double threshold = std::lerp(split->low, split->high, 0.999 * random_.uniform());
        node = {members.size(), split->feature, threshold < split->high ? threshold : split->low};
        importance_[split->feature] += split->purity - purity_.of(terms_, total_);
        const std::size_t lows = put_lows_first(rows, *split);
        members.push_back(rows.first(lows));
        members.push_back(rows.subspan(lows));
      } else {
        std::ranges::sort(present_);
        for (const std::size_t label : present_) {
          classes.push_back(label);
          shares.push_back(totals_[label] / total_);
        }
      }
      ends.push_back(classes.size());
    }
    tree.shares = arma::sp_mat(arma::uvec(classes), arma::uvec(ends), arma::vec(shares),
                               examples_.class_count, tree.nodes.size());
    return tree;
  }

  const arma::vec& importance() const { return importance_; }
  const std::vector<std::uint32_t>& left_out() const { return left_out_; }

 private:
  struct Split {
    std::size_t feature;
    /// The values on its two sides, and the place of the higher one.
    double low, high;
    std::uint32_t last_high;
    double purity;
  };

  /// An example of weight 3 is drawn as three rows are. It is left out if the first of them is.
  void draw_bag() {
    left_out_.clear();
    const arma::uvec& leaders = examples_.drawn_with;
    std::vector<double> draws(examples_.size());
    for (std::size_t i = 0; i < examples_.size(); ++i) {
      const double rows = leaders.empty() ? std::max(1.0, std::round(examples_.weights[i])) : 1;
      draws[i] = leaders.empty() || leaders[i] == i ? poisson_draw(1, random_) : draws[leaders[i]];
      if (draws[i] == 0) left_out_.push_back(i);
      if (rows > 1) draws[i] += poisson_draw(rows - 1, random_);
      weights_[i] = draws[i] * examples_.weights[i] / rows;
      if (draws[i] > 0) bag_.push_back(i);
    }
  }

  void count_classes(std::span<const std::uint32_t> rows) {
    for (const std::size_t label : present_) totals_[label] = 0;
    present_.clear();
    for (const std::size_t i : rows) {
      double& weight = totals_[examples_.classes[i]];
      if (weight == 0) present_.push_back(examples_.classes[i]);
      weight += weights_[i];
    }
    total_ = terms_ = 0;
    for (const std::size_t label : present_) {
      total_ += totals_[label];
      terms_ += purity_.rise(0, totals_[label]);
    }
  }

  /// Among split_features random features, or as many more as it takes to find any split.
  std::optional<Split> best_split(std::span<const std::uint32_t> rows) {
    std::optional<Split> best;
    if (present_.size() < 2 || total_ < 2 * least_side()) return best;
    order_.enter(rows);
    for (std::size_t drawn = 0; drawn < features_.n_elem; ++drawn) {
      if (best && drawn >= *options_.split_features) break;
      std::swap(features_[drawn], features_[drawn + random_.below(features_.n_elem - drawn)]);
      sweep(features_[drawn], rows.size(), best);
    }
    return best;
  }

  double least_side() const {
    return *options_.leaf_size > 1 ? *options_.leaf_size : 1e-12 * total_;
  }

  /// Moves the node's examples to the high side one by one. Those at the least value never move, so
  /// a sparse feature costs only its nonzeros.
  void sweep(std::size_t number, std::size_t size, std::optional<Split>& best) {
    const SortedFeature& feature = sorted_[number];
    const std::span<const std::uint32_t> places = order_.raised_places(feature);
    if (places.empty()) return;
    const double least = least_side();
    // The margin keeps rounding from deciding between equally good splits.
    const double margin = 1e-9 * total_;
    double to_beat = best ? best->purity + margin : -arma::datum::inf;
    double high = 0, high_terms = 0, low_terms = terms_;
    for (const std::size_t label : present_) highs_[label] = 0;
    for (std::size_t at = 0; at < std::min(places.size(), size - 1); ++at) {
      const std::uint32_t place = places[at];
      const std::size_t i = feature.examples[place];
      const std::size_t label = examples_.classes[i];
      const double weight = weights_[i];
      high_terms += purity_.rise(highs_[label], weight);
      highs_[label] += weight;
      low_terms -= purity_.rise(totals_[label] - highs_[label], weight);
      high += weight;
      const double next = feature.values[at + 1 < places.size() ? places[at + 1] : feature.raised];
      const double purity = purity_.of(high_terms, high) + purity_.of(low_terms, total_ - high);
      // One branch for both, since ties come at random.
      if ((next != feature.values[place] ? purity : to_beat) <= to_beat) continue;
      if (high < least || total_ - high < least) continue;
      best = Split{number, next, feature.values[place], place, purity};
      to_beat = purity + margin;
    }
  }

  /// Returns their number.
  std::size_t put_lows_first(std::span<std::uint32_t> rows, const Split& split) const {
    const std::vector<std::uint32_t>& places = sorted_[split.feature].places;
    std::size_t lows = 0;
    for (std::uint32_t& i : rows) {
      const bool is_low = places[i] > split.last_high;
      std::swap(i, rows[lows]);
      lows += is_low ? 1 : 0;
    }
    return lows;
  }

  const TrainingSet& examples_;
  const std::vector<SortedFeature>& sorted_;
  const Purity& purity_;
  const ForestOptions& options_;
  Random random_;
  NodeOrder order_;
  arma::uvec features_;
  arma::vec weights_;
  /// Of the current node: its classes, their weights, the sum of those, and the sum of their terms.
  std::vector<std::size_t> present_;
  arma::vec totals_;
  double total_ = 0, terms_ = 0;
  arma::vec highs_, importance_;
  std::vector<std::uint32_t> bag_, left_out_;
};

}  // namespace

GrownForest grow_forest(const TrainingSet& examples, ForestOptions& options,
                        const Context& context) {
  const std::size_t features = examples.features.n_elem;
  options.split_features = options.split_features.value_or(std::max(1.0, std::sqrt(features)));
  // Heavy weights add no nodes, so they need no larger leaves.
  options.leaf_size = options.leaf_size.value_or(
      examples.size() > 2000 ? std::ceil(arma::accu(examples.weights) / 2000) : 1);
  std::vector<SortedFeature> sorted(features);
  parallel_for(context, features,
               [&](std::size_t j) { sorted[j] = SortedFeature(examples.values.row(j)); });
  const Purity purity(examples);
  GrownForest forest{std::vector<Tree>(options.trees), arma::vec(features),
                     arma::mat(examples.class_count, examples.size())};
  parallel_in_order(context, options.trees, [&](std::size_t t) -> std::function<void()> {
    report_progress(context, {"growing trees", t, options.trees});
    TreeGrower grower(examples, sorted, purity, options,
                      Random(context.seed, fmt::format("tree {}", t)));
    forest.trees[t] = grower.grow();
    return [&, t, importance = grower.importance(), left_out = grower.left_out()] {
      forest.importance += importance;
      forest.trees[t].vote(examples.values, left_out, forest.out_of_bag.memptr());
    };
  });
  forest.out_of_bag.cols(arma::find(arma::sum(forest.out_of_bag, 0) == 0)).ones();
  forest.out_of_bag = arma::normalise(forest.out_of_bag, 1);
  return forest;
}

}  // namespace semisup
