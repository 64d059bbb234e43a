#pragma once

#include <armadillo>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <semisup/labels.hpp>
#include <semisup/team.hpp>

namespace semisup {

/// The most rows of each kind to draw.
struct Quota {
  std::size_t labeled;
  std::size_t unlabeled;
};

/// The rows from which a fit is calibrated and its unfamiliar rows are found. They are the same in
/// memory and in files, so the answers are too.
inline constexpr Quota judging_quota{4000, 4000};

struct DrawnRows {
  /// Ascending.
  arma::uvec rows;
  Labels labels;
};

/// Draws from `rows` rows at random, but every class keeps a label. Each member of the team is
/// asked for the labels of its own share, in order, and all get the same result.
DrawnRows draw_rows(std::size_t rows, std::size_t classes,
                    const std::function<Label(std::size_t)>& label_of, Quota quota,
                    std::uint64_t seed, const Team& team = {});

/// Those of judging_quota.
arma::uvec judging_rows(const Labels& labels, std::uint64_t seed);

}  // namespace semisup
