#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace semisup {

/// How far two squared distances in single precision may be apart while the true ones are in the
/// other order.
struct Slack {
  float absolute = 0;
  float relative = 0;

  float widen(float distance) const { return distance * (1 + relative) + absolute; }
};

/// The best rows offered so far for one query, by a squared distance in single precision.
class Shortlist {
 public:
  /// Keeps the best `size` rows within `bound`, and all that the slack cannot tell from them.
  Shortlist(std::size_t size, double bound, Slack slack = {})
      : size_(size),
        limit_(2 * size),
        slack_(slack),
        bound_(slack.widen(static_cast<float>(std::min(bound, 1e37)))) {
    keys_.reserve(std::min<std::size_t>(limit_, 128));
  }

  /// Refuses the rows for which groups[row] is `group`.
  void exclude(const std::uint32_t* groups, std::size_t group) {
    groups_ = groups;
    group_ = group;
  }

  /// Refuses the rows that have `count` or more earlier copies: those win every tie against them.
  void limit_copies(const std::uint32_t* earlier_copies, std::size_t count) {
    earlier_copies_ = earlier_copies;
    max_copies_ = count;
  }

  /// Offer no row that is farther than this.
  float bound() const { return bound_; }

  void offer(float distance, std::uint32_t row) {
    if (groups_ != nullptr && groups_[row] == group_) return;
    if (earlier_copies_ != nullptr && earlier_copies_[row] >= max_copies_) return;
    keys_.push_back(key(distance > 0 ? distance : 0, row));
    if (keys_.size() >= limit_) tighten();
  }

  /// In no particular order.
  std::vector<std::uint32_t> rows() {
    tighten();
    return {keys_.begin(), keys_.end()};
  }

  std::vector<std::uint32_t> rows_nearest_first() {
    tighten();
    std::sort(keys_.begin(), keys_.end());
    return {keys_.begin(), keys_.end()};
  }

 private:
  /// Floats that are not negative sort as their bits do, so keys sort by distance and then by row.
  static std::uint64_t key(float distance, std::uint32_t row) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | row;
  }

  void tighten();

  std::vector<std::uint64_t> keys_;
  std::size_t size_;
  std::size_t limit_;
  Slack slack_;
  float bound_;
  const std::uint32_t* groups_ = nullptr;
  std::size_t group_ = 0;
  const std::uint32_t* earlier_copies_ = nullptr;
  std::size_t max_copies_ = 0;
};

}  // namespace semisup
