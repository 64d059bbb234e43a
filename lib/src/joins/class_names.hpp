#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <semisup/dataset.hpp>
#include <semisup/team.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/line_reader.hpp"
#include "joins/given_labels.hpp"
#include "table/cell_text.hpp"

namespace semisup {

/// Whether a column of this name holds the labels unless the caller says otherwise.
bool is_label_name(std::string_view name);

/// Warns of classes that look like mistakes. `counts` has the labels of each, out of `rows` rows.
void warn_of_odd_classes(const std::vector<std::string>& names, const arma::uvec& counts,
                         std::size_t rows, Remarks& warnings);

/// Warns if "no label" is spelled in several ways, as one of them, such as NA, may be a class.
void warn_of_mixed_blanks(const std::set<std::string, std::less<>>& spellings, Remarks& warnings);

/// Turns labels as they are written into class numbers, in the order of the classes' names.
class ClassNames {
 public:
  /// It takes note only of the `wanted` rows.
  explicit ClassNames(const ReadOptions& options, Block wanted = {0, SIZE_MAX})
      : blanks_(options.unlabeled, options.literal),
        wanted_(wanted),
        unmatched_(options.unlabeled) {}

  /// The next row's label.
  void add(std::string_view text, const Place& place);
  /// The next rows have no label, or are not wanted.
  void skip(std::size_t count = 1) { labels_.rows += count; }
  /// The places of the wanted ones among the next `count` rows.
  Block wanted_of_next(std::size_t count) const;
  std::size_t rows() const { return labels_.rows; }

  /// Sets the class names, and warns of classes that look like mistakes. The classes and their
  /// counts are the whole team's, whose members each want other rows.
  GivenLabels finish(Dataset& data, const Team& team = {});

 private:
  std::size_t find(std::string_view text, const Place& place);
  void pool(const Team& team);

  Blanks blanks_;
  Block wanted_;
  /// The caller's markers that no row has had yet, and the usual ones that some row has had.
  std::vector<std::string> unmatched_;
  std::set<std::string, std::less<>> usual_blanks_;
  GivenLabels labels_;
  std::map<std::string, std::size_t, std::less<>> by_key_;
  /// The shortest spelling of each class.
  std::vector<std::string> names_;
};

}  // namespace semisup
