#pragma once

#include "data/column_statistics.hpp"
#include "data/transform.hpp"

namespace semisup {

/// Replaces a missing value by its column's `fill`, then maps x to (x − shift) · factor.
class Scaling final : public Transform {
 public:
  static constexpr const char* kind = "scaling";

  Scaling(arma::vec fill, arma::vec shift, arma::vec factor);
  /// One that only multiplies, and leaves missing values as they are.
  explicit Scaling(const arma::vec& factor);
  static std::shared_ptr<const Scaling> load(const Record& record);

  const arma::vec& fill() const { return fill_; }
  const arma::vec& shift() const { return shift_; }
  const arma::vec& factor() const { return factor_; }

  std::size_t inputs() const override { return fill_.n_elem; }
  std::size_t outputs() const override { return fill_.n_elem; }
  bool fills_missing() const override { return fills_; }
  bool keeps_missing() const override { return !fills_; }
  Features apply(const Features& features, const Context& context) const override;
  Record record() const override;

  Features apply_keeping_gaps(const Features& features, const Context& context) const;
  /// The points that map to these. A feature whose factor is 0 gets its `fill`.
  arma::mat undo(const arma::mat& points) const;

 private:
  Features mapped(const Features& features, bool fills, const Context& context) const;

  arma::vec fill_, shift_, factor_;
  bool fills_ = true;
};

/// Fills in column means and changes nothing else.
std::shared_ptr<const Scaling> imputation(const ColumnStatistics& statistics);

/// Also divides by the standard deviations. Sparse features must not be centered.
std::shared_ptr<const Scaling> standardization(const ColumnStatistics& statistics, bool center);

/// The features with their gaps filled and, if asked, standardized. Cached.
Transformed scaled(const Features& features, bool standardize, const Context& context);

/// Whether the columns seem to be measured in different units. `sample` holds rows from the data.
bool units_differ(const ColumnStatistics& statistics, const Features& sample);
bool units_differ(const Features& features, const Context& context);

}  // namespace semisup
