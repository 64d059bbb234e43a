#pragma once

#include <armadillo>
#include <cstddef>
#include <memory>
#include <semisup/export.hpp>
#include <semisup/labels.hpp>
#include <string>
#include <vector>

namespace semisup {

/// Guesses at the rows' classes, which may be wrong: those of language models, rules or people.
/// Immutable and cheap to copy. It takes memory only for the votes that were cast.
///
///     problem.votes = semisup::Votes({model_guesses, rule_guesses}, {"model", "rule"});
class SEMISUP_API Votes {
 public:
  /// No source.
  Votes() = default;
  /// The guesses of each source, with `unlabeled` for no opinion. Without names, the sources are
  /// called 1, 2, 3 …
  explicit Votes(const std::vector<Labels>& guesses, std::vector<std::string> names = {});
  /// (sources × classes) × rows, as cast() returns it. Throws DataError unless each source's
  /// entries for a row are positive and sum to 1, or are absent.
  Votes(arma::sp_mat cast, std::vector<std::string> names);

  bool empty() const { return !cast_; }
  std::size_t sources() const { return names().size(); }
  std::size_t classes() const { return empty() ? 0 : cast_->n_rows / sources(); }
  std::size_t rows() const { return empty() ? 0 : cast_->n_cols; }
  const std::vector<std::string>& names() const;

  /// Entry (s · classes() + k, row) is the probability that source s gives class k: 1 for a guess.
  const arma::sp_mat& cast() const;

  /// The votes on the given rows, in the given order.
  Votes select(const arma::uvec& rows) const;
  /// The same votes among `classes` classes, of which class k is now number places[k].
  Votes renumbered(const arma::uvec& places, std::size_t classes) const;

 private:
  std::shared_ptr<const arma::sp_mat> cast_;
  std::shared_ptr<const std::vector<std::string>> names_;
};

}  // namespace semisup
