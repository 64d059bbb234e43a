#pragma once

#include <armadillo>
#include <cstddef>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/features.hpp>
#include <semisup/graph.hpp>
#include <semisup/labels.hpp>
#include <semisup/votes.hpp>
#include <string>
#include <vector>

namespace semisup {

/// What the features that came from one column of a table hold.
enum class ColumnKind {
  /// A measurement, or NaN where it is missing.
  number,
  /// 0 or 1, with at most one 1 in a row. A row with no 1 has a value of its own.
  category,
  /// 1 where the column's value is missing, else 0.
  gap,
  /// The weights of words, none negative.
  text,
  /// The coordinates of one vector, all in one unit.
  embedding,
};

/// The `count` features, from number `first` on, that came from the column `name`.
struct ColumnSpan {
  std::string name;
  ColumnKind kind = ColumnKind::number;
  std::size_t first = 0;
  std::size_t count = 1;
  /// Below 1 where a Pipeline has made the column count for less. The features include this factor.
  double weight = 1;
};

/// Everything that a learner may see. It has no place for the true classes of unlabeled rows.
/// Only the features and the labels are needed; any other member may stay empty.
struct SEMISUP_API Problem {
  Features features;
  Labels labels;
  /// Known links between the rows. Graph methods use it instead of building a graph.
  std::optional<Graph> graph{};
  /// How much each row counts; empty is 1 for each. If all are whole numbers, a weight of 3 is
  /// three copies of the row. Otherwise only their ratios matter, and the mean label counts 1.
  arma::vec weights{};
  /// A number for each row, the same for rows of one source, such as one patient.
  arma::uvec groups{};
  /// Each class's known share of all rows.
  arma::vec shares{};
  /// Where the features came from, in their order and covering them all. A column may have several
  /// spans. Empty: every feature is a number.
  std::vector<ColumnSpan> columns{};
  /// The last class needs no labeled row, and stands for all rows that are of no other class. One
  /// labeled class is then enough.
  bool rest = false;
  /// 1 for each row that was drawn at random to be labeled, else 0. Enough of them give an estimate
  /// of the accuracy, however the other labeled rows were chosen.
  arma::uvec audited{};
  /// 1 for each row that was labeled because suggest() picked it, else 0.
  arma::uvec suggested{};
  /// Guesses at the rows' classes. With them, neither a label nor a feature is needed.
  Votes votes{};

  /// `weights`, or ones if it is empty.
  arma::vec row_weights() const;

  // A learner that wraps another derives the inner problem with these, so that nothing is dropped.

  /// The same rows with other labels, of the same classes.
  Problem with_labels(Labels other) const;
  /// The same rows, described by other features.
  Problem with_features(Features other, std::vector<ColumnSpan> their_columns = {}) const;
  /// The given rows, in the given order, with the links between them.
  Problem select(const arma::uvec& rows) const;
};

}  // namespace semisup
