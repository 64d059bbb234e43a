#include <algorithm>
#include <cmath>
#include <semisup/votes.hpp>

#include "core/fail.hpp"
#include "data/cast_votes.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// A sparse matrix whose columns are filled in turn, by `fill(column, add)`.
arma::sp_mat votes_by_row(std::size_t height, std::size_t rows, const auto& fill) {
  std::vector<arma::uword> places;
  std::vector<double> values;
  for (std::size_t row = 0; row < rows; ++row) {
    fill(row, [&](std::size_t entry, double value) {
      places.insert(places.end(), {entry, row});
      values.push_back(value);
    });
  }
  return {arma::umat(places.data(), 2, values.size()), arma::vec(values), height, rows};
}

Votes votes_of_guesses(const std::vector<Labels>& guesses, std::vector<std::string> names) {
  if (guesses.empty()) return {};
  if (names.empty()) {
    for (std::size_t s = 1; s <= guesses.size(); ++s) names.push_back(std::to_string(s));
  }
  if (names.size() != guesses.size()) fail("each source of votes needs one name");
  const std::size_t rows = guesses[0].rows();
  if (std::ranges::any_of(guesses, [&](const Labels& own) { return own.rows() != rows; }))
    fail("each source of votes needs an entry for every row");
  const std::size_t classes = std::ranges::max_element(guesses, {}, &Labels::classes)->classes();
  const auto fill = [&](std::size_t row, const auto& add) {
    for (std::size_t s = 0; s < guesses.size(); ++s) {
      if (const Label guess = guesses[s][row]) add(s * classes + *guess, 1);
    }
  };
  return {votes_by_row(guesses.size() * classes, rows, fill), std::move(names)};
}

}  // namespace

Votes::Votes(const std::vector<Labels>& guesses, std::vector<std::string> names)
    : Votes(votes_of_guesses(guesses, std::move(names))) {}

Votes::Votes(arma::sp_mat cast, std::vector<std::string> names) {
  if (names.empty() || cast.n_rows == 0 || cast.n_rows % names.size() != 0)
    fail("the votes need a name for each source, and as many classes for each");
  cast.sync();
  const std::size_t classes = cast.n_rows / names.size();
  for (std::size_t row = 0; row < cast.n_cols; ++row) {
    for (std::size_t i = cast.col_ptrs[row], end = cast.col_ptrs[row + 1]; i < end;) {
      const std::size_t source = cast.row_indices[i] / classes;
      double sum = 0;
      for (; i < end && cast.row_indices[i] / classes == source; ++i)
        sum += cast.values[i] > 0 ? cast.values[i] : NAN;
      if (!(std::abs(sum - 1) < 1e-6)) {
        fail("the probabilities that '{}' gives row {} must be positive and sum to 1",
             names[source], row);
      }
    }
  }
  cast_ = std::make_shared<const arma::sp_mat>(std::move(cast));
  names_ = std::make_shared<const std::vector<std::string>>(std::move(names));
}

const std::vector<std::string>& Votes::names() const {
  static const std::vector<std::string> none;
  return empty() ? none : *names_;
}

const arma::sp_mat& Votes::cast() const {
  static const arma::sp_mat none;
  return empty() ? none : *cast_;
}

Votes Votes::select(const arma::uvec& rows) const {
  if (empty()) return {};
  if (!rows.empty() && rows.max() >= this->rows()) fail("the votes have no row {}", rows.max());
  const auto fill = [&](std::size_t i, const auto& add) { for_each_entry(*cast_, rows[i], add); };
  return {votes_by_row(cast_->n_rows, rows.n_elem, fill), names()};
}

Votes Votes::renumbered(const arma::uvec& places, std::size_t new_classes) const {
  if (empty()) return {};
  const std::size_t old_classes = classes();
  if (places.n_elem != old_classes || arma::any(places >= new_classes) ||
      arma::unique(places).eval().n_elem != old_classes) {
    fail("each class of the votes needs a number of its own");
  }
  const auto fill = [&](std::size_t row, const auto& add) {
    for_each_entry(*cast_, row, [&](std::size_t entry, double value) {
      add(entry / old_classes * new_classes + places[entry % old_classes], value);
    });
  };
  return {votes_by_row(sources() * new_classes, rows(), fill), names()};
}

Votes among_classes(const Votes& votes, std::size_t classes) {
  return votes.classes() == classes ? votes : votes.renumbered(sequence(votes.classes()), classes);
}

arma::mat vote_tally(const Votes& votes, const arma::vec& weights) {
  const std::size_t classes = votes.classes();
  arma::mat tally(classes, votes.rows());
  for (std::size_t row = 0; row < tally.n_cols; ++row) {
    for_each_entry(votes.cast(), row, [&](std::size_t entry, double share) {
      tally.at(entry % classes, row) += share * weights[entry / classes];
    });
  }
  return tally;
}

arma::mat vote_totals(const Votes& votes) {
  const arma::sp_mat& cast = votes.cast();
  arma::mat totals(votes.classes(), votes.sources());
  for (std::size_t at = 0; at < cast.n_nonzero; ++at)
    totals[cast.row_indices[at]] += cast.values[at];
  return totals;
}

}  // namespace semisup
