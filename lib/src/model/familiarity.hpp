#pragma once

#include <armadillo>
#include <cstddef>

#include "core/record.hpp"
#include "model/row_space.hpp"

namespace semisup {

/// The part of the space for which the labels vouch: balls around centers of familiar rows. A row
/// is unfamiliar if it lies in none of them, or if its nearest center is one of strange rows.
class Familiarity final : public Recordable {
 public:
  static constexpr const char* kind = "regions";

  /// From a sample of the rows as points of the `space`, with 1 in `strange` for those that are
  /// unlike the labeled ones.
  static Familiarity fit(RowSpace space, const Features& points, const arma::uvec& strange,
                         const Context& context);
  static Familiarity load(const Record& record);
  /// Formats 1 and 2 hold single rows with one radius, in the pipeline's own space.
  static Familiarity load_anchors(const Record& record, RowSpace space);

  std::size_t dimensions() const;
  /// How many of the centers are single rows.
  std::size_t kept_rows() const { return kept_rows_; }
  /// Ascending.
  arma::uvec unfamiliar(const Features& features, const Context& context) const;
  Record record() const override;

 private:
  Familiarity(RowSpace space, Features centers, arma::vec excess, arma::vec radii,
              std::size_t kept_rows);

  /// 1 for each unfamiliar point. Serial.
  arma::uvec judge(const Features& points) const;

  RowSpace space_;
  /// The familiar ones come first, and have a radius each.
  Features centers_;
  /// As Centers::excess.
  arma::vec excess_;
  arma::vec radii_;
  std::size_t kept_rows_;
};

}  // namespace semisup
