#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// The inner loops over a sparse symmetric matrix S. A dense operand holds `height` numbers for each
// node, side by side, so that one pass over S serves all classes. Each call is serial, and covers
// the nodes in [begin, end).

namespace semisup {

/// A matrix in compressed rows, with indices half the size of Armadillo's.
struct CompressedRows {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> columns{};
  std::vector<double> values{};

  std::size_t size() const { return starts.size() - 1; }

  /// Appends an entry to the row that end_row() will close.
  void add(std::size_t column, double value) {
    columns.push_back(static_cast<std::uint32_t>(column));
    values.push_back(value);
  }
  void end_row() { starts.push_back(columns.size()); }
};

struct Blend {
  double product = 1;
  double input = 0;
  double output = 0;
};

/// y ← product · S x + input · x + output · y, where `y` points at the numbers of node `begin`.
/// S may be any matrix, and need not be square if `input` is 0.
void blend_product(const CompressedRows& matrix, Blend blend, std::size_t height, const double* x,
                   double* y, std::size_t begin, std::size_t end);

/// Conjugate gradients on I − M S, with M diagonal. Inner products are weighted by M⁻¹.
struct GradientState {
  static constexpr std::size_t height_step = 2;
  static constexpr std::size_t max_height = 16;

  std::size_t height;
  const double* damping;
  const double* weights;
  double* solution;
  double* residual;
  double* direction;
  double* image;
};

/// image ← (I − M S) direction. Writes ⟨direction, image⟩ and then ⟨image, image⟩ to `sums`.
void map_direction(const CompressedRows& matrix, const GradientState& state, double* sums,
                   std::size_t begin, std::size_t end);

/// Moves the solution and the residual by `steps`, then sets direction ← residual + turns ·
/// direction, unless `turns` is null. Writes ⟨residual, residual⟩ to `sums`.
void take_step(const GradientState& state, const double* steps, const double* turns, double* sums,
               std::size_t begin, std::size_t end);

}  // namespace semisup
