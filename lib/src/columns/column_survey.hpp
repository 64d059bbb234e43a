#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "table/cell_text.hpp"
#include "table/table.hpp"
#include "table/terms.hpp"

namespace semisup {

/// The bytes beyond which a cell is more than a name or a phrase.
constexpr std::size_t long_cell_bytes = 60;
/// How many of a column's cells of words show its wording.
constexpr std::size_t sampled_word_cells = 2000;

/// What one pass over a table finds in a column.
struct ColumnSurvey {
  /// Set before the pass: not to look at it, to tell its numbers apart too, and to read its dates.
  bool skip = false;
  bool list_numbers = false;
  bool read_dates = false;
  /// Set before the pass, if numbers may have this unit after them.
  std::string unit{};

  std::size_t numbers = 0;
  /// Cells that hold anything else.
  std::size_t words = 0;

  /// Of the numbers: their range, and how they follow one another.
  bool whole = true;
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  double sum = 0;
  double last = 0;
  std::size_t rises = 0;
  std::size_t steps_of_one = 0;
  /// How often each number such as -999 occurs, and the range of all the others.
  std::map<double, std::size_t> nines{};
  double least_other = least;
  double most_other = most;

  /// Of the words.
  std::size_t dates = 0;
  std::size_t with_units = 0;
  /// The first unit, and how many have it.
  std::string first_unit{};
  std::size_t with_first_unit = 0;
  std::size_t with_spaces = 0;
  std::size_t bytes = 0;
  std::size_t lists = 0;
  std::size_t shortest_list = std::numeric_limits<std::size_t>::max();
  std::size_t longest_list = 0;
  std::size_t cut_lists = 0;
  /// The mean over the sampled cells.
  WordCount wording{};
  /// Of those of them that are short phrases: how many there are, and a hash of each of their
  /// words, sorted after the pass.
  std::size_t phrases = 0;
  std::vector<std::uint64_t> phrase_words{};

  /// After the pass, one for each different word, and for each different number if they are listed.
  std::vector<std::uint64_t> word_hashes{};
  std::vector<double> number_values{};

  /// The first cell of each kind, with its place; empty if there is none. 1.5 needs a decimal
  /// point and 1,5 a comma, while 1.500 and 1,500 can be read with either.
  std::string word{};
  std::string cut_list{};
  std::string needs_point{};
  std::string needs_comma{};
  std::string either_with_point{};
  std::string either_with_comma{};
  /// How many numbers can be read with either.
  std::size_t with_either = 0;
  /// Likewise 31/1/2024, 1/31/2024 and 1/2/2024.
  std::string needs_day_first{};
  std::string needs_month_first{};
  std::string either_order{};

  std::size_t present() const { return numbers + words; }
  std::size_t distinct() const { return word_hashes.size() + number_values.size(); }
};

struct RowCounts {
  std::size_t all = 0;
  /// Those that are not blank.
  std::size_t filled = 0;
};

/// Fills in the surveys, one for each column. `also` sees each row too.
RowCounts survey_columns(Table& table, const Blanks& blanks, std::span<ColumnSurvey> surveys,
                         bool with_last_blanks, const RowVisitor& also = {});

/// The decimal mark that these columns show, or else `usual`. Unset if none of their numbers has
/// one. Throws if they disagree, or if nothing decides a number such as 1,234.
std::optional<char> decimal_mark(const std::vector<const ColumnSurvey*>& columns, char delimiter,
                                 std::optional<char> usual, Remarks& notes);

/// The order that the column's dates show, or else `usual`. Throws if that leaves it open.
DateOrder date_order(const ColumnSurvey& survey, DateOrder usual);

/// Throws for a cell, given with its place, that should be a number.
[[noreturn]] void fail_not_number(const std::string& sighting, bool may_retype);
/// Throws for one such as 1,234.
[[noreturn]] void fail_open_decimal(const std::string& sighting);

}  // namespace semisup
