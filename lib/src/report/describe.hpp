#pragma once

#include <armadillo>
#include <string>
#include <vector>

namespace semisup {

/// "'a' 12, 'b' 7".
std::string class_counts(const std::vector<std::string>& classes, const arma::uvec& counts);

/// Lines that each end in a line break, without the last one.
inline std::string without_last_break(std::string lines) {
  if (!lines.empty()) lines.pop_back();
  return lines;
}

}  // namespace semisup
