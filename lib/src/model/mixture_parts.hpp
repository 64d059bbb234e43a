#pragma once

#include <semisup/problem.hpp>
#include <vector>

#include "data/rank_scores.hpp"
#include "model/level_counts.hpp"
#include "model/subspace.hpp"

namespace semisup {

/// Splits features into the two parts that a mixture models: numbers, and counts of *levels*. A
/// level is a word of a text column, or a value of a category column.
class MixtureParts {
 public:
  static constexpr const char* kind = "parts";

  /// The levels of one column. A category has one more than it has features, for rows with no 1.
  struct Multinomial {
    std::size_t first_feature;
    std::size_t features;
    bool is_text;
    /// The value that counts as one occurrence.
    double unit = 1;
    std::size_t first_level = 0;

    std::size_t levels() const { return features + (is_text ? 0 : 1); }
  };

  /// `multinomials` ascend and do not overlap. Every other feature is a number.
  explicit MixtureParts(std::size_t dimensions, std::vector<Multinomial> multinomials = {});
  static MixtureParts of(const Problem& problem);
  static MixtureParts load(const Record& record);
  Record record() const;

  /// The same parts, with skewed numbers mapped. `scores` is over the numbers alone.
  MixtureParts with(RankScores scores) const;
  /// The same parts, with the numbers then reduced to their coordinates in a subspace.
  MixtureParts with(std::shared_ptr<const Subspace> subspace) const;

  std::size_t dimensions() const { return places_.n_elem; }
  std::size_t levels() const { return levels_; }
  const arma::uvec& number_features() const { return number_features_; }
  const std::vector<Multinomial>& multinomials() const { return multinomials_; }
  const RankScores& normal_scores() const { return scores_; }
  /// May be null.
  const Subspace* subspace() const { return subspace_.get(); }
  /// Whether numbers() returns the features as they are.
  bool is_plain() const { return levels_ == 0 && scores_.size() == 0 && !subspace_; }
  /// How many it returns for a row.
  std::size_t width() const {
    return subspace_ ? subspace_->directions().n_rows : number_features_.n_elem;
  }

  /// Each has one column for each row.
  arma::mat numbers(const Features& features) const;
  LevelCounts counts(const Features& features) const;
  /// The numbers before they are reduced. Sparse ones stay so if nothing is done to them.
  Features unreduced(const Features& features) const;

 private:
  arma::mat mapped_numbers(const Features& features) const;

  std::vector<Multinomial> multinomials_;
  RankScores scores_;
  std::shared_ptr<const Subspace> subspace_;
  arma::uvec number_features_;
  /// Each feature's place among the numbers, or dimensions() if it is not one.
  arma::uvec places_;
  std::size_t levels_ = 0;
};

}  // namespace semisup
