#pragma once

#include <semisup/problem.hpp>
#include <vector>

#include "data/rank_scores.hpp"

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

  std::size_t dimensions() const { return places_.n_elem; }
  std::size_t levels() const { return levels_; }
  const arma::uvec& number_features() const { return number_features_; }
  const std::vector<Multinomial>& multinomials() const { return multinomials_; }
  const RankScores& normal_scores() const { return scores_; }
  /// Whether numbers() returns the features as they are.
  bool is_plain() const { return levels_ == 0 && scores_.size() == 0; }

  /// Each has one column for each row.
  arma::mat numbers(const Features& features) const;
  arma::sp_mat counts(const Features& features) const;

 private:
  std::vector<Multinomial> multinomials_;
  RankScores scores_;
  arma::uvec number_features_;
  /// Each feature's place among the numbers, or dimensions() if it is not one.
  arma::uvec places_;
  std::size_t levels_ = 0;
};

}  // namespace semisup
