#include "model/forest_model.hpp"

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

void Tree::vote(const double* row, double* votes) const {
  std::size_t at = 0;
  while (nodes[at].left != 0) {
    at = nodes[at].left + static_cast<std::size_t>(row[nodes[at].feature] > nodes[at].threshold);
  }
  for_each_entry(shares, at, [&](std::size_t label, double share) { votes[label] += share; });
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
    for (const Tree& tree : trees_) {
      for (std::size_t i = 0; i < block.size(); ++i) {
        tree.vote(rows.colptr(i), votes.colptr(block.begin + i));
      }
    }
  });
  votes /= trees_.size();
  return votes;
}

}  // namespace semisup
