#pragma once

#include <semisup/dataset.hpp>
#include <semisup/gaussian_model.hpp>

// A mixture's parts, by the names that the table gives them.

namespace semisup {

/// Of GaussianModel::numbers(). One of an embedding is "name[3]", and one of an array its index.
std::vector<std::string> number_names(const GaussianModel& model, const Schema& schema);

/// Its number, if the schema has no names.
inline std::string class_name(const Schema& schema, std::size_t k) {
  return k < schema.classes.size() ? schema.classes[k] : std::to_string(k);
}

/// The class that each component stands for, or mostly does.
std::vector<std::string> component_classes(const GaussianModel& model, const Schema& schema);

/// A column of categories or of text, or whether a column is empty.
struct Levels {
  std::string column;
  bool is_text = false;
  std::vector<std::string> names{};
  /// names × components.
  arma::mat probabilities{};
};

/// For each such column that the model uses.
std::vector<Levels> levels_of(const GaussianModel& model, const Schema& schema);

/// The `count` levels at most that set a component apart from the mixture of all, by their terms in
/// the Kullback–Leibler divergence, the largest first.
arma::uvec telling_levels(const Levels& levels, const arma::vec& priors, std::size_t component,
                          std::size_t count);

}  // namespace semisup
