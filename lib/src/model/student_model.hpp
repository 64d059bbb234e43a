#pragma once

#include <semisup/model.hpp>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// A small model that was taught another's answers. A class's score is a bias plus the logarithm of
/// each part's probability. The landmarks of its kernels are centers of rows, and not rows.
class StudentModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "student";

  /// `lone_rows` counts the rows that were alone in their class, whose weights resemble them.
  StudentModel(std::size_t dimensions, std::vector<ModelPtr> parts, arma::vec bias,
               std::size_t lone_rows);
  static ModelPtr load(const Record& record);

  std::size_t kept_rows() const override { return lone_rows_; }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  std::vector<ModelPtr> parts_;
  arma::vec bias_;
  std::size_t lone_rows_;
};

}  // namespace semisup
