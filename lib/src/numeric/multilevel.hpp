#pragma once

#include <array>

#include "numeric/conjugate_gradients.hpp"

namespace semisup {

/// An approximate inverse of I − M S whose quality does not depend on the graph's diameter:
/// multigrid by aggregation (Napov and Notay 2016). A Jacobi step removes the error that varies
/// between neighbors, and the rest is solved for on a graph whose nodes are groups of about five.
/// It is a fixed linear map, symmetric and positive in the inner product of M⁻¹.
class Multilevel {
 public:
  /// Room for the work on `height` systems.
  using Workspace = std::vector<std::array<arma::mat, 3>>;

  explicit Multilevel(const GraphSystem& system);

  Workspace workspace(std::size_t height) const;

  /// Each row of `residuals` is a system's. `corrections` must have the same size.
  void apply(const arma::mat& residuals, arma::mat& corrections, Workspace& room,
             const Context& context) const;

 private:
  /// The system I − matrix, and the maps to and from the next, which are each other's transposes.
  struct Level {
    CompressedRows matrix;
    CompressedRows to_coarse;
    CompressedRows from_coarse;
  };

  void cycle(std::size_t depth, arma::mat& values, Workspace& room, const Context& context) const;

  /// M^½, which scales the finest level to a unit diagonal.
  arma::vec scales_;
  std::vector<Level> levels_;
};

}  // namespace semisup
