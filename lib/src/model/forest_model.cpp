#include "model/forest_model.hpp"

#include <numeric>

#include "data/feature_subset.hpp"
#include "data/limits.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

bool is_sound(const Tree& tree, std::size_t features, std::size_t classes) {
  const std::size_t size = tree.nodes.size();
  if (size == 0 || arma::size(tree.shares) != arma::size(classes, size)) return false;
  for (std::size_t at = 0; at < size; ++at) {
    const Tree::Node& node = tree.nodes[at];
    double total = 0;
    for_each_entry(tree.shares, at, [&](std::size_t, double share) {
      total += share > 0 ? share : arma::datum::inf;
    });
    const bool sound = node.left == 0
                           ? std::abs(total - 1) < 1e-9
                           : node.left > at && node.left + 1 < size && node.feature < features;
    if (!sound) return false;
  }
  return true;
}

Record tree_record(const Tree& tree) {
  arma::uvec lefts(tree.nodes.size());
  std::vector<arma::uword> features;
  std::vector<double> thresholds;
  for (std::size_t at = 0; const Tree::Node& node : tree.nodes) {
    lefts[at++] = node.left;
    if (node.left == 0) continue;
    features.push_back(node.feature);
    thresholds.push_back(node.threshold);
  }
  return Record("tree")
      .set("lefts", lefts)
      .set("features", arma::uvec(features))
      .set("thresholds", arma::vec(thresholds))
      .set("shares", tree.shares);
}

Tree load_tree(const Record& record, std::size_t used) {
  Tree tree{{}, record.sparse("shares")};
  const arma::uvec lefts = record.indices("lefts", tree.shares.n_cols);
  const arma::uvec features = record.indices("features", used);
  const arma::vec thresholds = record.vector("thresholds");
  require_consistent(
      features.n_elem == arma::accu(lefts > 0) && thresholds.n_elem == features.n_elem,
      ForestModel::kind);
  for (std::size_t split = 0; const std::size_t left : lefts) {
    Tree::Node& node = tree.nodes.emplace_back();
    if (left == 0) continue;
    node = {left, features[split], thresholds[split]};
    ++split;
  }
  return tree;
}

}  // namespace

// All rows go down a level at a time, since one row's steps would each wait for the last.
void Tree::vote(const arma::mat& rows, std::span<const std::uint32_t> chosen, double* votes) const {
  std::vector<std::uint32_t> reached(chosen.size());
  std::vector<std::uint32_t> walking(nodes[0].left == 0 ? 0 : chosen.size());
  std::iota(walking.begin(), walking.end(), 0);
  while (!walking.empty()) {
    std::size_t kept = 0;
    for (const std::uint32_t i : walking) {
      const Node& node = nodes[reached[i]];
      const bool is_high = rows.at(node.feature, chosen[i]) > node.threshold;
      const std::size_t next = node.left + static_cast<std::size_t>(is_high);
      reached[i] = next;
      walking[kept] = i;
      kept += static_cast<std::size_t>(nodes[next].left != 0);
    }
    walking.resize(kept);
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    double* own = votes + chosen[i] * shares.n_rows;
    for_each_entry(shares, reached[i],
                   [&](std::size_t label, double share) { own[label] += share; });
  }
}

ForestModel::ForestModel(std::size_t dimensions, arma::uvec used, std::vector<Tree> trees)
    : Model(dimensions, trees.at(0).shares.n_rows),
      used_(std::move(used)),
      trees_(std::move(trees)) {
  const auto fits = [this](const Tree& tree) { return is_sound(tree, used_.n_elem, classes()); };
  require_consistent(
      classes() >= 2 && classes() <= max_classes && std::ranges::all_of(trees_, fits), kind);
}

ModelPtr ForestModel::load(const Record& record) {
  const std::size_t dimensions = record.count("dimensions");
  const arma::uvec used = record.indices("used", dimensions);
  std::vector<Tree> trees;
  for (const Record& tree : record.children("trees")) trees.push_back(load_tree(tree, used.n_elem));
  require_consistent(!trees.empty(), kind);
  return std::make_shared<ForestModel>(dimensions, used, std::move(trees));
}

Record ForestModel::record() const {
  std::vector<Record> trees;
  trees.reserve(trees_.size());
  for (const Tree& tree : trees_) trees.push_back(tree_record(tree));
  return Record(kind)
      .set("dimensions", static_cast<double>(dimensions()))
      .set("used", used_)
      .set("trees", std::move(trees));
}

arma::mat ForestModel::do_predict(const Features& features, const Context& context) const {
  const FeatureSubset subset(used_);
  arma::mat votes(classes(), features.rows());
  parallel_for(context, Blocks{features.rows(), 256}, [&](Block block) {
    const arma::mat rows = subset.of(features, sequence(block.size()) + block.begin);
    std::vector<std::uint32_t> all(block.size());
    std::iota(all.begin(), all.end(), 0);
    for (const Tree& tree : trees_) tree.vote(rows, all, votes.colptr(block.begin));
  });
  votes /= trees_.size();
  return votes;
}

}  // namespace semisup
