#pragma once

#include <map>
#include <semisup/team.hpp>

#include "joins/class_names.hpp"
#include "joins/given_labels.hpp"
#include "table/table.hpp"

namespace semisup {

/// The labels of a data set, from wherever they were written.
struct JoinedLabels {
  GivenLabels given{};
  FoundClasses classes{};
  /// Problem::audited and Problem::suggested.
  arma::uvec audited{};
  arma::uvec suggested{};
  /// The data's columns by which label files name its rows, if they share no others with it.
  std::vector<std::size_t> keys{};

  /// Adds all but the labels themselves.
  void describe(Dataset& data) const;
};

/// Gathers labels as they are written, in the data and in any other files. What each spelling means
/// is decided when all are known.
class WrittenLabels {
 public:
  /// It refers to the options.
  explicit WrittenLabels(const ReadOptions& options, MarkerCustom custom = MarkerCustom::none)
      : options_(options), custom_(custom), blanks_(options.unlabeled, options.literal) {}

  /// Whether it is empty, ?, one of the caller's markers or the like.
  bool is_blank(std::string_view text) const { return blanks_.contains(text); }
  void add(std::size_t row, std::string_view text, const Place& place);
  /// All different ones so far.
  const Dictionary& texts() const { return spellings_; }
  /// Adds each row's cell in that column, if there is one, as the table's rows go by.
  RowVisitor column_reader(const Table& table, std::optional<std::size_t> column);
  /// LIBSVM text needs a label on every line, so a single one throughout only holds the place.
  void drop_placeholder();

  /// Throws if a row has two labels. The classes and their counts are the whole team's, and each
  /// member keeps the labels of its own share of the rows.
  JoinedLabels join(std::size_t rows, const Team& team) &&;

 private:
  /// Rows with one label, on lines that follow one another. A marker on most rows takes few.
  struct Run {
    std::size_t row;
    std::size_t count;
    std::size_t line;
    Code spelling;
    Code file;
  };
  struct File {
    std::string name;
    std::string_view unit;
  };

  Spellings spellings(std::size_t rows, const Team& team);
  std::string place_of(const Run& run, std::size_t row) const;

  const ReadOptions& options_;
  MarkerCustom custom_;
  Blanks blanks_;
  Dictionary spellings_;
  /// For each spelling that is blank, how often it was written.
  std::map<Code, std::size_t> blank_counts_;
  std::vector<File> files_;
  std::vector<Run> runs_;
};

}  // namespace semisup
