#pragma once

#include <armadillo>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <semisup/export.hpp>
#include <vector>

namespace semisup {

/// A class number from 0, or nothing.
using Label = std::optional<std::size_t>;
inline constexpr Label unlabeled = std::nullopt;

/// One label for each row: `Labels labels{0, unlabeled, unlabeled, 1};`
class SEMISUP_API Labels {
 public:
  Labels() = default;
  Labels(std::initializer_list<Label> labels);
  /// `classes` is one more than the largest label unless it is given.
  Labels(std::vector<Label> labels, std::optional<std::size_t> classes = {});

  std::size_t rows() const { return labels_.size(); }
  std::size_t classes() const { return classes_; }
  Label operator[](std::size_t row) const { return labels_[row]; }

  /// Row numbers, ascending.
  arma::uvec labeled_rows() const;
  arma::uvec unlabeled_rows() const;
  /// The number of labeled rows in each class.
  arma::uvec counts() const;

  /// The labels of the given rows, in the given order.
  Labels select(const arma::uvec& rows) const;
  /// As many rows as before, with only the given ones still labeled.
  Labels keep(const arma::uvec& rows) const;

 private:
  std::vector<Label> labels_;
  std::size_t classes_ = 0;
};

}  // namespace semisup
