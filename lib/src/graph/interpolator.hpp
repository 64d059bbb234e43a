#pragma once

#include "graph/neighbors.hpp"

namespace semisup {

/// Carries values from stored rows to new ones: each takes the weighted mean over its nearest
/// stored rows. Those that tie for the last place share it.
class Interpolator final : public Recordable {
 public:
  static constexpr const char* kind = "interpolator";

  enum class Rule {
    /// That of format 1: the stored rows may repeat, and the earlier one wins a tie.
    first_rows,
    /// A stored row fills as many of the neighbors' places as its mass, and at least one.
    vote,
    /// A stored row fills one place, and a new row that equals it takes its value.
    interpolate,
  };

  struct Result {
    /// One column for each query.
    arma::mat means;
    /// 1 for each query that took the value of a stored row that it equals.
    arma::urowvec is_stored;
  };

  /// The index holds distinct rows, and `masses` how many rows each stands for. Of the options it
  /// reads `neighbors`, `weights` and `width`.
  Interpolator(std::shared_ptr<const NeighborIndex> index, arma::vec masses, Rule rule,
               const GraphOptions& options);
  static Interpolator load(const Record& record);

  std::size_t rows() const { return index_->rows(); }
  std::size_t dimensions() const { return index_->dimensions(); }

  /// `values` has one column for each stored row.
  Result operator()(const arma::mat& values, const Features& queries, const Context& context) const;

  Record record() const override;

 private:
  /// The first `whole` neighbors count in full, and the others up to `end` by `share`.
  struct Voters {
    std::size_t whole;
    std::size_t end;
    double share;
    bool is_stored = false;
  };

  Interpolator() = default;

  Voters voters_among(std::span<const Neighbor> found) const;
  double weight(double distance, double nearest, double farthest) const;

  std::shared_ptr<const NeighborIndex> index_;
  arma::vec masses_;
  Rule rule_ = Rule::first_rows;
  std::size_t neighbors_ = 0;
  EdgeWeights weights_ = EdgeWeights::local;
  double width_ = 1;
};

}  // namespace semisup
