#pragma once

#include <algorithm>
#include <semisup/votes.hpp>
#include <span>

namespace semisup {

/// What one source says of one row: a guess, or probabilities.
struct Vote {
  std::size_t source;
  /// Rows of Votes::cast(), and their values.
  std::span<const arma::uword> entries;
  std::span<const double> shares;

  std::size_t likeliest_entry() const {
    return entries[std::ranges::max_element(shares) - shares.begin()];
  }
};

/// Calls visit(vote) for each source that votes on the row.
template <class Visit>
void for_each_vote(const Votes& votes, std::size_t row, const Visit& visit) {
  const arma::sp_mat& cast = votes.cast();
  const std::size_t classes = votes.classes();
  for (std::size_t at = cast.col_ptrs[row], end = cast.col_ptrs[row + 1]; at < end;) {
    const std::size_t first = at;
    const std::size_t source = cast.row_indices[at] / classes;
    while (at < end && cast.row_indices[at] < (source + 1) * classes) ++at;
    visit(Vote{source, {cast.row_indices + first, at - first}, {cast.values + first, at - first}});
  }
}

inline bool has_vote(const Votes& votes, std::size_t row) {
  return !votes.empty() && votes.cast().col_ptrs[row + 1] > votes.cast().col_ptrs[row];
}

/// The same votes among as many classes or more.
Votes among_classes(const Votes& votes, std::size_t classes);

/// classes × rows: the sum of each row's votes, with a weight for each source.
arma::mat vote_tally(const Votes& votes, const arma::vec& weights);

/// classes × sources: how many votes each source gives each class.
arma::mat vote_totals(const Votes& votes);

}  // namespace semisup
