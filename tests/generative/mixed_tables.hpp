#pragma once

#include <semisup/problem.hpp>

#include "core/random.hpp"
#include "numeric/view.hpp"

namespace semisup::testing {

/// Three overlapping classes, with every row labeled. `kinds` has a letter for each sort of column:
/// n for three correlated numbers, g for gaps in them, c for a category, and t for a text.
inline Problem mixed_table(std::string_view kinds, std::size_t rows, std::uint64_t seed) {
  Random random(seed, "mixed table");
  const auto has = [&](char kind) { return kinds.find(kind) != std::string_view::npos; };
  arma::mat numbers =
      arma::mat{{1, 0, 0}, {0.8, 0.6, 0}, {-0.5, 0.3, 0.8}} * random.normal(3, rows);
  arma::mat category(4, rows);
  arma::mat words(30, rows);
  std::vector<Label> truth(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t k = i % 3;
    truth[i] = k;
    numbers(k, i) += 1.5;
    for (std::size_t j = 0; has('g') && j < 3; ++j) {
      if (random.uniform() < 0.25) numbers(j, i) = arma::datum::nan;
    }
    category(random.uniform() < 0.5 ? k : random.below(4), i) = 1;
    for (int word = 0; word < 6; ++word)
      ++words(word < 2 ? 10 * k + random.below(10) : random.below(30), i);
  }
  Problem problem{.labels = truth};
  arma::mat samples(0, rows);
  const auto add = [&](const char* name, ColumnKind kind, const arma::mat& values) {
    problem.columns.push_back({name, kind, samples.n_rows, values.n_rows});
    samples = arma::join_cols(samples, values);
  };
  if (has('c')) add("category", ColumnKind::category, category.head_rows(3));
  if (has('n')) add("numbers", ColumnKind::number, numbers);
  if (has('t')) add("words", ColumnKind::text, words);
  problem.features = samples;
  return problem;
}

inline Problem with_first_labels(const Problem& problem, std::size_t count) {
  return problem.with_labels(problem.labels.keep(sequence(count)));
}

}  // namespace semisup::testing
