#pragma once

#include "graph/search/measure.hpp"

namespace semisup {

/// A few of the points, whose true neighbors are found by brute force to judge a search by.
class RecallSample {
 public:
  /// `count` must be at least 1, and less than the number of points.
  RecallSample(Features points, std::size_t count, const Context& context);

  std::size_t count() const { return count_; }
  const arma::uvec& rows() const { return rows_; }

  /// The share of their true neighbors that these candidates hold, given for each of rows().
  /// A row without any does not count.
  double recall(const Candidates& candidates) const;

 private:
  Features points_;
  std::size_t count_;
  arma::uvec rows_;
  /// Each one's distance to its last true neighbor.
  arma::vec reaches_;
};

/// A step that finds fewer more of the true neighbors than this share is not worth its time.
inline constexpr double least_recall_gain = 0.01;

}  // namespace semisup
