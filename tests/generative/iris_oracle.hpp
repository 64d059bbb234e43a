#pragma once

#include "support/checks.hpp"

namespace semisup::testing {

inline const std::string iris_oracle = "tests/oracles/em_iris/";

inline Problem oracle_problem() {
  std::vector<Label> labels;
  for (const auto& row : read_cells(iris_oracle + "input.csv")) {
    labels.push_back(row.size() < 5 || row[4].empty() ? unlabeled : Label(labels.size() / 50));
  }
  return {read_numbers(iris_oracle + "input.csv", 0, 4), labels};
}

}  // namespace semisup::testing
