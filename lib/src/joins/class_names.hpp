#pragma once

#include <semisup/frame.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "table/cell_text.hpp"
#include "table/dictionary.hpp"

// From labels as they are written to classes.

namespace semisup {

/// Which number marks a row without a label, by the custom of those who wrote the labels.
enum class MarkerCustom { none, svmlight, scikit_learn };

/// The different ways in which the labels of some rows are written.
struct Spellings {
  std::vector<std::string> texts;
  arma::uvec counts;
  std::size_t rows = 0;
  /// Whether every row has something other than a blank.
  bool fill_all_rows = false;
  MarkerCustom custom = MarkerCustom::none;
};

/// Throws if a spelling could mean either a class or none, or names several classes.
FoundClasses classes_of(const Spellings& spellings, const ReadOptions& options);

/// Reads new rows' labels by a model's classes. It refuses none.
class KnownLabels {
 public:
  KnownLabels(const Schema& model, const ReadOptions& options);

  /// The next row's.
  void add(std::string_view text);
  const std::vector<Label>& labels() const { return labels_; }
  /// Sets the labels of all rows, and appends the classes that the model lacks.
  void give_to(Dataset& data) const;

 private:
  Label meaning_of(std::string_view text);

  std::vector<std::string> classes_;
  Blanks blanks_;
  std::unordered_map<std::string, std::size_t> by_key_;
  bool any_case_ = true;
  Dictionary spellings_;
  std::vector<Label> meanings_;
  std::vector<Label> labels_;
};

}  // namespace semisup
