#pragma once

#include <algorithm>
#include <vector>

#include "data/column_statistics.hpp"
#include "data/transform.hpp"

namespace semisup {

/// The range of a feature's ordinary values, beyond which it has a few wild ones.
struct OrdinaryRange {
  std::size_t feature;
  double low;
  double high;
};

/// Finds the features, among `numbers`, in which a few distinct values lie many times farther from
/// the median than all others: a code such as 999999, or a lost decimal point. A heavy tail has no
/// such gap, and a far class has many distinct values. `statistics` adds the extremes of all `rows`
/// to those of the `sample`.
std::vector<OrdinaryRange> find_wild_cells(const Features& sample,
                                           const ColumnStatistics& statistics, std::size_t rows,
                                           const arma::uvec& numbers);

/// Moves each value that lies beyond its feature's limits to the nearer one.
class Clipping final : public Transform {
 public:
  static constexpr const char* kind = "clipping";

  Clipping(arma::vec low, arma::vec high);
  /// The limits lie one range's width outside each range, so that a wild cell still stands out.
  /// Sparse features keep their zeros.
  static std::shared_ptr<const Clipping> around(const std::vector<OrdinaryRange>& ranges,
                                                const Features& sample);
  static std::shared_ptr<const Clipping> load(const Record& record);

  double operator()(std::size_t feature, double value) const {
    return std::clamp(value, low_[feature], high_[feature]);
  }

  std::size_t inputs() const override { return low_.n_elem; }
  std::size_t outputs() const override { return low_.n_elem; }
  Features apply(const Features& features, const Context& context) const override;
  Record record() const override;

 private:
  arma::vec low_, high_;
};

}  // namespace semisup
