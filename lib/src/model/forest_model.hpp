#pragma once

#include <cstdint>
#include <semisup/model.hpp>
#include <span>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// A decision tree. Node 0 is the root, and a node's children come after it.
struct Tree {
  struct Node {
    /// The child for values up to the threshold; the next node is the other. 0 in a leaf.
    std::size_t left = 0;
    std::size_t feature = 0;
    double threshold = 0;
  };
  std::vector<Node> nodes;
  /// classes × nodes: the class shares in each leaf.
  arma::sp_mat shares;

  /// Adds the shares of each chosen row's leaf to its column of `votes`, which is classes × rows.
  void vote(const arma::mat& rows, std::span<const std::uint32_t> chosen, double* votes) const;
};

/// The mean of decision trees.
class ForestModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "forest";

  /// A node's feature is a place in `used`, which lists distinct features below `dimensions`.
  ForestModel(std::size_t dimensions, arma::uvec used, std::vector<Tree> trees);
  static ModelPtr load(const Record& record);

  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  arma::uvec used_;
  std::vector<Tree> trees_;
};

}  // namespace semisup
