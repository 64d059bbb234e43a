#pragma once

#include <semisup/model.hpp>
#include <vector>

#include "core/record.hpp"

namespace semisup {

/// A weighted mean of other models' probabilities.
class BlendModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "blend";

  /// The weights are positive, and sum to 1.
  BlendModel(std::vector<ModelPtr> members, arma::vec weights);
  static ModelPtr load(const Record& record);

  bool accepts_missing() const override;
  std::size_t kept_rows() const override;
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::uvec do_unfamiliar(const Features& features, const Context& context) const override;

  std::vector<ModelPtr> members_;
  arma::vec weights_;
};

}  // namespace semisup
