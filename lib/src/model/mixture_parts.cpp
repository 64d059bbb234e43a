#include "model/mixture_parts.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Calls visit(feature, value) for a row's nonzero values among the `count` features from `first`.
template <class Visit>
void for_each_nonzero(const Features& features, std::size_t row, std::size_t first,
                      std::size_t count, const Visit& visit) {
  if (!features.is_sparse()) {
    const double* values = features.dense().colptr(row);
    for (std::size_t j = first; j < first + count; ++j) {
      if (values[j] != 0) visit(j, values[j]);
    }
    return;
  }
  const arma::sp_mat& matrix = features.sparse();
  const arma::uword* end = matrix.row_indices + matrix.col_ptrs[row + 1];
  for (const arma::uword* at =
           std::lower_bound(matrix.row_indices + matrix.col_ptrs[row], end, first);
       at != end && *at < first + count; ++at) {
    visit(*at, matrix.values[at - matrix.row_indices]);
  }
}

/// The mean weight of a word where it occurs, as it was before the column was made to count less.
double word_unit(const Problem& problem, const ColumnSpan& column) {
  const arma::vec weights = problem.row_weights();
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < weights.n_elem; ++i) {
    for_each_nonzero(problem.features, i, column.first, column.count,
                     [&](std::size_t, double value) {
                       if (!(value > 0)) return;
                       sum += weights[i] * value;
                       count += weights[i];
                     });
  }
  return count > 0 ? sum / count / column.weight : 1;
}

}  // namespace

MixtureParts::MixtureParts(std::size_t dimensions, std::vector<Multinomial> multinomials)
    : multinomials_(std::move(multinomials)) {
  require_memory(24.0 * dimensions, "the mixture", "use fewer features");
  arma::uvec counted(dimensions);
  std::size_t next = 0;
  for (Multinomial& column : multinomials_) {
    require_consistent(column.first_feature >= next && column.features > 0 && column.unit > 0 &&
                           column.first_feature + column.features <= dimensions,
                       kind);
    next = column.first_feature + column.features;
    counted.subvec(column.first_feature, next - 1).ones();
    column.first_level = std::exchange(levels_, levels_ + column.levels());
  }
  number_features_ = arma::find(counted == 0);
  places_ = arma::uvec(dimensions, arma::fill::value(dimensions));
  places_(number_features_) = sequence(number_features_.n_elem);
}

MixtureParts MixtureParts::of(const Problem& problem) {
  std::vector<Multinomial> multinomials;
  for (const ColumnSpan& column : problem.columns) {
    if (column.count == 0 || column.kind == ColumnKind::number ||
        column.kind == ColumnKind::embedding)
      continue;
    const bool is_text = column.kind == ColumnKind::text;
    multinomials.push_back(
        {column.first, column.count, is_text, is_text ? word_unit(problem, column) : 1});
  }
  return MixtureParts(problem.features.dimensions(), std::move(multinomials));
}

MixtureParts MixtureParts::load(const Record& record) {
  std::vector<Multinomial> multinomials;
  for (const Record& column : record.children("multinomials")) {
    multinomials.push_back({column.count("first"), column.count("features"),
                            column.kind() == "text", column.number("unit")});
  }
  const MixtureParts parts(record.count("dimensions"), std::move(multinomials));
  RankScores scores = record.has("curves") ? RankScores::of_curves(record.children("curves"))
                                           : RankScores(record.child("ranks"));
  require_consistent(scores.least_dimensions() <= parts.number_features_.n_elem, kind);
  const auto subspace =
      record.has("subspace") ? std::make_shared<Subspace>(record.child("subspace")) : nullptr;
  require_consistent(!subspace || subspace->center().n_elem == parts.width(), kind);
  return parts.with(std::move(scores)).with(subspace);
}

Record MixtureParts::record() const {
  std::vector<Record> columns;
  columns.reserve(multinomials_.size());
  for (const Multinomial& column : multinomials_) {
    columns.push_back(Record(column.is_text ? "text" : "category")
                          .set("first", static_cast<double>(column.first_feature))
                          .set("features", static_cast<double>(column.features))
                          .set("unit", column.unit));
  }
  Record record(kind);
  if (subspace_) record.set_child("subspace", subspace_->record());
  return record.set("dimensions", static_cast<double>(dimensions()))
      .set("multinomials", std::move(columns))
      .set_child("ranks", scores_.record());
}

MixtureParts MixtureParts::with(RankScores scores) const {
  MixtureParts parts = *this;
  parts.scores_ = std::move(scores);
  return parts;
}

MixtureParts MixtureParts::with(std::shared_ptr<const Subspace> subspace) const {
  MixtureParts parts = *this;
  parts.subspace_ = std::move(subspace);
  return parts;
}

arma::mat MixtureParts::numbers(const Features& features) const {
  return subspace_ ? subspace_->coordinates(unreduced(features)) : mapped_numbers(features);
}

Features MixtureParts::unreduced(const Features& features) const {
  return levels_ == 0 && scores_.size() == 0 ? features : Features(mapped_numbers(features));
}

arma::mat MixtureParts::mapped_numbers(const Features& features) const {
  arma::mat numbers;
  if (features.is_sparse()) {
    numbers.zeros(number_features_.n_elem, features.rows());
    for (std::size_t i = 0; i < features.rows(); ++i) {
      for_each_entry(features.sparse(), i, [&](std::size_t j, double value) {
        if (places_[j] < numbers.n_rows) numbers(places_[j], i) = value;
      });
    }
  } else if (levels_ == 0) {
    numbers = features.dense();
  } else {
    numbers = features.dense().rows(number_features_);
  }
  return scores_(std::move(numbers));
}

LevelCounts MixtureParts::counts(const Features& features) const {
  if (levels_ == 0) return {};
  std::vector<arma::uword> levels;
  std::vector<arma::uword> starts{0};
  std::vector<double> values;
  const auto add = [&](std::size_t level, double count) {
    if (count == 0 || std::isnan(count)) return;
    levels.push_back(level);
    values.push_back(count);
  };
  const auto has_usual = [](const Multinomial& column) {
    return column.features == 1 && !column.is_text;
  };
  std::vector<arma::uword> usual;
  for (const Multinomial& column : multinomials_) {
    if (has_usual(column)) usual.push_back(column.first_level + 1);
  }
  for (std::size_t i = 0; i < features.rows(); ++i) {
    for (const Multinomial& column : multinomials_) {
      double left = column.is_text ? 0 : 1;
      for_each_nonzero(
          features, i, column.first_feature, column.features, [&](std::size_t j, double value) {
            if (value < 0)
              fail("feature {} belongs to a category or a text, but has the value {}", j, value);
            add(column.first_level + j - column.first_feature, value / column.unit);
            left -= value;  // NaN, for a missing category, leaves the column without a count
          });
      add(column.first_level + column.features,
          (left > 0 ? left : 0) - (has_usual(column) ? 1 : 0));
    }
    starts.push_back(levels.size());
  }
  return {{arma::uvec(levels), arma::uvec(starts), arma::vec(values), levels_, features.rows()},
          arma::uvec(usual)};
}

}  // namespace semisup
