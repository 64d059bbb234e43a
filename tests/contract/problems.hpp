#pragma once

#include <semisup/generate.hpp>

#include "core/random.hpp"
#include "data/splits.hpp"
#include "support/checks.hpp"

namespace semisup::testing {

/// Three separate clumps. All values are positive, so that they can also be read as counts.
inline Problem clumps(std::size_t rows, std::optional<std::size_t> labels_per_class) {
  Random random(1);
  arma::mat samples = arma::abs(random.normal(4, rows) + 4);
  std::vector<Label> truth(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    truth[row] = row % 3;
    samples(row % 3, row) += 10;
  }
  const Labels labels(truth);
  return {samples, labels.keep(draw_per_class(labels, labels_per_class.value_or(rows), random))};
}

/// Overlapping classes, so that any change in a fit moves some rows across a boundary.
inline Problem overlapping(std::uint64_t seed) {
  const Problem drawn =
      generate("gaussians", {.rows = 90, .labels_per_class = 3, .dimensions = 4, .seed = seed});
  return {arma::mat(drawn.features.dense() + 20), drawn.labels};
}

inline std::vector<std::string> methods_but(const std::vector<std::string>& left_out) {
  std::vector<std::string> names = method_names();
  for (const std::string& name : left_out) std::erase(names, name);
  return names;
}

/// The number of rows whose class differs, among those that were not near a tie.
inline std::size_t changed_rows(const arma::mat& before, const arma::mat& after) {
  const arma::mat sorted = arma::sort(before, "descend");
  const arma::urowvec clear = sorted.row(0) - sorted.row(1) > 0.02;
  return arma::accu(clear && arma::index_max(before, 0) != arma::index_max(after, 0));
}

inline void check_probabilities(const arma::mat& probabilities, std::size_t classes,
                                std::size_t rows) {
  BOOST_REQUIRE(arma::size(probabilities) == arma::size(classes, rows));
  BOOST_TEST(probabilities.min() >= 0);
  BOOST_TEST(distance(arma::sum(probabilities, 0), arma::ones(1, rows)) < 1e-12);
}

}  // namespace semisup::testing
