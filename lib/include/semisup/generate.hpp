#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/problem.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

struct GenerateOptions {
  std::size_t rows = 1000;
  /// Unset: every row is labeled. The rows themselves do not depend on it.
  std::optional<std::size_t> labels_per_class{};
  /// Shapes drawn in the plane fill further dimensions with noise.
  std::size_t dimensions = 2;
  /// Unset: the shape's own number. Only "gaussians" takes another.
  std::optional<std::size_t> classes{};
  std::uint64_t seed = 0;
};

/// Draws an artificial problem. The same options give the same numbers everywhere.
SEMISUP_API Problem generate(std::string_view shape, const GenerateOptions& options = {});

/// The shapes that generate() knows.
SEMISUP_API std::vector<std::string> shapes();

}  // namespace semisup
