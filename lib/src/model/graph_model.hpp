#pragma once

#include <optional>
#include <semisup/model.hpp>

#include "graph/interpolator.hpp"

namespace semisup {

/// Stored rows with their probabilities. A new row takes the weighted mean of its neighbors'.
class GraphModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "graph";

  /// `probabilities` has one column for each of the interpolator's rows.
  GraphModel(Interpolator interpolator, arma::mat probabilities);
  /// The model of a graph without features, which cannot predict.
  explicit GraphModel(std::size_t classes);
  static ModelPtr load(const Record& record);

  std::size_t kept_rows() const override { return probabilities_.n_cols; }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;

  std::optional<Interpolator> interpolator_;
  arma::mat probabilities_;
};

}  // namespace semisup
