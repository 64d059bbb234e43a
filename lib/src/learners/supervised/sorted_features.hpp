#pragma once

#include <armadillo>
#include <cstdint>
#include <span>
#include <vector>

namespace semisup {

/// One feature's examples in the order of falling values. Sorted once, it serves every node of
/// every tree.
struct SortedFeature {
  /// The example and its value at each place.
  std::vector<std::uint32_t> examples;
  std::vector<double> values;
  /// The place of each example.
  std::vector<std::uint32_t> places;
  /// How many lie above the least value: few, if the feature is a word or a category.
  std::uint32_t raised = 0;

  SortedFeature() = default;
  explicit SortedFeature(const arma::rowvec& row);
};

/// Puts the examples of a tree's node in a feature's order, without comparing any.
class NodeOrder {
 public:
  explicit NodeOrder(std::size_t examples);

  /// `members` must outlive the calls that follow.
  void enter(std::span<const std::uint32_t> members);
  /// The places of the node's examples that lie above the feature's least value, ascending. They
  /// are valid until the next call.
  std::span<const std::uint32_t> raised_places(const SortedFeature& feature);

 private:
  std::span<const std::uint32_t> members_;
  /// The last node that each example was in, counted by the calls of enter().
  std::vector<std::uint32_t> node_of_;
  std::uint32_t node_ = 0;
  /// A bit for each place, and one for each word of those. All are 0 between calls.
  std::vector<std::uint64_t> bits_, used_words_;
  std::vector<std::uint32_t> found_;
};

}  // namespace semisup
