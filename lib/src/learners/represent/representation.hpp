#pragma once

#include <functional>
#include <optional>
#include <semisup/graph.hpp>
#include <semisup/summary.hpp>
#include <string>

#include "data/transform.hpp"

namespace semisup {

/// New features, learned from all rows. It is never shown the labels.
struct Representation {
  /// With every option.
  std::string spec;
  /// Adds its notes, warnings and graph time to the summary. Its result is cached.
  std::function<Transformed(const Features&, const std::optional<Graph>&, const Context&, Summary&)>
      learn;
};

/// Throws OptionError for a wrong spec. `weights` are those of the rows that it will learn from.
Representation make_representation(std::string_view spec, const arma::vec& weights = {});

}  // namespace semisup
