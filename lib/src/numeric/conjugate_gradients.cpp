#include "numeric/conjugate_gradients.hpp"

#include <cmath>
#include <optional>

#include "core/huge_pages.hpp"
#include "core/progress.hpp"
#include "numeric/multilevel.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The pace of the plain iteration is judged after each stretch of this many.
constexpr std::size_t iterations_in_stretch = 20;

/// Whether, at the pace of the last stretch, a system would need more plain iterations than it
/// costs to build the levels and solve with them. The arguments are squared residuals.
bool is_too_slow(const arma::vec& before, const arma::vec& now, const arma::vec& goal) {
  constexpr double stretches = 120.0 / iterations_in_stretch;
  return arma::any(now > goal && now % arma::pow(now / before, stretches) > goal);
}

/// As many systems as fit in registers, each with its own step lengths.
class GradientPanel {
 public:
  GradientPanel(const GraphSystem& system, arma::mat sources, const Context& context)
      : system_(system),
        matrix_(system.matrix),
        damping_(system.damping),
        sources_(sources),
        context_(context),
        weights_(system.damping),
        solution_(std::move(sources)),
        residual_(arma::size(solution_), arma::fill::none),
        direction_(arma::size(solution_), arma::fill::none),
        image_(arma::size(solution_), arma::fill::none) {
    prefer_huge_pages(direction_.memptr(), direction_.n_elem);  // it is read in no order
    // The first write to fresh memory is slow enough to share among the threads.
    parallel_for(context, node_blocks(matrix_), [&](Block block) {
      columns_of(direction_, block).zeros();
      columns_of(image_, block).zeros();
    });
    weights_.transform([](double m) { return m > least_damping ? 1 / m : 0; });
  }

  /// Builds `levels` if it needs them, and uses them from the start if they are there.
  Solution solve(SolveLimits limits, std::optional<Multilevel>& levels) {
    const arma::vec start = restart();
    const arma::vec goal = start * limits.tolerance * limits.tolerance;
    Solution result;
    arma::vec squares = start;
    arma::vec earlier = start;
    for (; result.iterations < limits.max_iterations && arma::any(squares > goal);
         ++result.iterations) {
      report_progress(context_, {"propagating labels", result.iterations, limits.max_iterations});
      if (!levels && result.iterations > 0 && result.iterations % iterations_in_stretch == 0 &&
          is_too_slow(std::exchange(earlier, squares), squares, goal)) {
        levels.emplace(system_);
      }
      squares = levels ? iterate_with(*levels, squares, goal) : iterate(squares, goal);
    }
    result.converged = arma::all(squares <= goal);
    // The residual that the iteration carries drifts from the true one, so measure again.
    result.residual = std::sqrt(arma::max(restart() / (start + 1e-300)));
    result.values = std::move(solution_);
    return result;
  }

 private:
  GradientState state() {
    return {solution_.n_rows,   damping_.memptr(),   weights_.memptr(), solution_.memptr(),
            residual_.memptr(), direction_.memptr(), image_.memptr()};
  }

  arma::vec sum_over_blocks(std::size_t count, const std::function<void(Block, double*)>& add) {
    const Blocks blocks = node_blocks(matrix_);
    arma::mat partials(count, blocks.count());
    parallel_for(context_, blocks.count(),
                 [&](std::size_t i) { add(blocks[i], partials.colptr(i)); });
    return arma::sum(partials, 1);
  }

  /// Returns the squared norms of the new residuals.
  arma::vec advance(const arma::vec& steps, const double* turns) {
    return sum_over_blocks(steps.n_elem, [&](Block block, double* sums) {
      take_step(state(), steps.memptr(), turns, sums, block.begin, block.end);
    });
  }

  arma::vec restart() {
    parallel_for(context_, node_blocks(matrix_), [&](Block block) {
      arma::mat inflow = times(solution_, matrix_, block);
      for (std::size_t i = 0; i < block.size(); ++i) inflow.col(i) *= damping_[block.begin + i];
      columns_of(residual_, block) = -columns_of(solution_, block);
      for (std::size_t i = block.begin; i < block.end; ++i) {
        for_each_entry(sources_, i, [&](std::size_t k, double x) { residual_.at(k, i) += x; });
      }
      columns_of(residual_, block) += inflow;
    });
    const arma::vec none(solution_.n_rows);
    return advance(none, none.memptr());
  }

  /// Returns the directions' curvatures, and then the squared norms of their images.
  arma::vec map_directions() {
    return sum_over_blocks(2 * solution_.n_rows, [&](Block block, double* partial) {
      map_direction(matrix_, state(), partial, block.begin, block.end);
    });
  }

  arma::vec iterate(const arma::vec& squares, const arma::vec& goal) {
    const std::size_t height = squares.n_elem;
    const arma::vec sums = map_directions();
    arma::vec steps(height);
    arma::vec turns(height);
    for (std::size_t k = 0; k < height; ++k) {
      if (squares[k] <= goal[k] || sums[k] <= 0) continue;
      steps[k] = squares[k] / sums[k];
      // The next residual's norm is known before the step, which saves a pass (Meurant 1987).
      turns[k] = std::max(0.0, steps[k] * sums[height + k] / sums[k] - 1);
    }
    return advance(steps, turns.memptr());
  }

  arma::vec iterate_with(const Multilevel& levels, const arma::vec& squares,
                         const arma::vec& goal) {
    const std::size_t height = squares.n_elem;
    if (room_.empty()) {
      room_ = levels.workspace(height);
      fits_.zeros(height);
    }
    arma::mat& correction = image_;  // free until the directions are mapped
    levels.apply(residual_, correction, room_, context_);
    const arma::vec fits = sum_over_blocks(height, [&](Block block, double* sums) {
      for (std::size_t i = block.begin; i < block.end; ++i) {
#pragma omp simd
        for (std::size_t k = 0; k < height; ++k) {
          sums[k] += weights_[i] * residual_.at(k, i) * correction.at(k, i);
        }
      }
    });
    arma::vec turns(height);
    for (std::size_t k = 0; k < height; ++k) {
      if (squares[k] > goal[k] && fits_[k] > 0) turns[k] = fits[k] / fits_[k];
    }
    fits_ = fits;
    parallel_for(context_, node_blocks(matrix_), [&](Block block) {
      for (std::size_t i = block.begin; i < block.end; ++i) {
#pragma omp simd
        for (std::size_t k = 0; k < height; ++k) {
          direction_.at(k, i) = correction.at(k, i) + turns[k] * direction_.at(k, i);
        }
      }
    });
    const arma::vec curvatures = map_directions();
    arma::vec steps(height);
    for (std::size_t k = 0; k < height; ++k) {
      if (squares[k] > goal[k] && curvatures[k] > 0) steps[k] = fits[k] / curvatures[k];
    }
    return advance(steps, nullptr);
  }

  const GraphSystem& system_;
  const CompressedRows& matrix_;
  const arma::vec& damping_;
  /// Most nodes have none.
  arma::sp_mat sources_;
  const Context& context_;
  arma::vec weights_;
  arma::mat solution_, residual_, direction_, image_;
  Multilevel::Workspace room_;
  /// ⟨residual, correction⟩ of the last iteration with the levels.
  arma::vec fits_;
};

}  // namespace

Solution conjugate_gradients(const GraphSystem& system, arma::mat sources, SolveLimits limits,
                             const Context& context) {
  Solution all;
  std::optional<Multilevel> levels;
  // In this unit no sum of squares can overflow or vanish.
  const double unit = std::max({sources.max(), -sources.min(), 1e-300});
  const Blocks panels{sources.n_rows, GradientState::max_height};
  const arma::SizeMat size = arma::size(sources);
  for (std::size_t i = 0; i < panels.count(); ++i) {
    const Block rows = panels[i];
    constexpr std::size_t step = GradientState::height_step;
    arma::mat padded(Blocks{rows.size(), step}.count() * step, size.n_cols);
    padded.head_rows(rows.size()) = sources.rows(rows.begin, rows.last()) / unit;
    if (panels.count() == 1) sources.reset();  // to make room
    const Solution part = GradientPanel(system, std::move(padded), context).solve(limits, levels);
    sources.set_size(size);
    sources.rows(rows.begin, rows.last()) = part.values.head_rows(rows.size()) * unit;
    all.count_in(part);
  }
  all.unknowns = sources.n_elem;
  all.values = std::move(sources);
  return all;
}

}  // namespace semisup
