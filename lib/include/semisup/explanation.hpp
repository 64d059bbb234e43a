#pragma once

#include <cstddef>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <semisup/predictions.hpp>
#include <string>
#include <vector>

namespace semisup {

/// Labeled rows, to name as the ones most like another.
struct Examples {
  Features features{};
  /// For each: its class, and its id or else "row 12".
  arma::uvec classes{};
  std::vector<std::string> names{};
};

/// The labeled rows of `data`, or 500 of them that span the classes.
SEMISUP_API Examples examples_of(const Dataset& data);

/// How much a model's answers rest on one of the input's columns.
struct Importance {
  struct Word {
    std::string text;
    /// The class that it speaks for most.
    std::size_t label = 0;
    double value = 0;
  };

  std::string name;
  /// The mean probability that moves to other classes when a row's cell is left blank.
  double value = 0;
  /// Of a text column: its weightiest words, by the same measure, the greatest first.
  std::vector<Word> words{};
};

struct Explanation {
  /// The greatest first.
  std::vector<Importance> importance{};
  /// For each row: the cells and words without which the model is least sure of its answer, and
  /// the examples most like it.
  std::vector<std::string> reasons{};
};

/// Explains any model's `predictions` for the rows of `data`, by predicting them again with one
/// cell or word removed. It costs about four times as much as predicting them.
///
///     semisup::Predictions answers = semisup::decide(fit, data.problem.labels);
///     answers.reasons = semisup::explain(*fit.model, data, answers, examples_of(data)).reasons;
SEMISUP_API Explanation explain(const Model& model, const Dataset& data,
                                const Predictions& predictions, const Examples& examples = {},
                                const Context& context = {});

}  // namespace semisup
