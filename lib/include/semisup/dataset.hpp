#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <semisup/context.hpp>
#include <semisup/export.hpp>
#include <semisup/problem.hpp>
#include <semisup/remark.hpp>
#include <string>
#include <vector>

/// Of the Arrow C stream interface; <arrow/c/abi.h> and nanoarrow define it.
struct ArrowArrayStream;

namespace semisup {

enum class Format {
  /// Told from the file's first bytes and its name.
  automatic,
  /// CSV, TSV and the like.
  table,
  libsvm,
  npy,
  idx,
  arff,
  parquet,
  xlsx,
  json_lines,
};

/// How to read data. What is left unset is guessed, and Dataset::notes reports the guess.
/// Columns are named in any letter case.
struct ReadOptions {
  /// Unset: the column called label, class or target.
  std::optional<std::string> label{};
  /// The column that names the rows. It is never a feature.
  std::optional<std::string> id{};
  /// Columns to leave out, to take as numbers or dates, and to take as categories.
  std::vector<std::string> ignore{};
  std::vector<std::string> numeric{};
  std::vector<std::string> categorical{};
  /// What means "no label" and "no value", besides an empty cell, ? and NA.
  std::vector<std::string> unlabeled{};
  std::vector<std::string> missing{};
  /// More labels, kept apart from the data. A table that shares a key with it, or has a column
  /// called row, may list any of the rows. Arrays and other text give one label for each row, in
  /// order.
  std::vector<std::filesystem::path> label_files{};
  /// An edge list: source, target and an optional weight.
  std::optional<std::filesystem::path> graph{};

  Format format = Format::automatic;
  std::optional<char> delimiter{};
  /// '.' or ','.
  std::optional<char> decimal{};
  /// Without a header, the columns are called 1, 2, 3 …
  bool header = true;
  /// The line, counted from 1, of the header, or of the first row if there is no header.
  std::optional<std::size_t> first_line{};
  /// Fill Dataset::header and Dataset::cells.
  bool keep_cells = false;

  /// Columns to take as free text.
  std::vector<std::string> text{};
  /// The column that says how much each row counts. It is never a feature.
  std::optional<std::string> weight{};
  /// Texts such as NA, -999 or unknown that are real values and classes here, though they often
  /// mean none.
  std::vector<std::string> literal{};
  /// Fill Dataset::table.
  bool keep_table = false;
  /// The column that gives Problem::groups. It is never a feature. Unset: a column of ids whose
  /// values repeat, if there is one.
  std::optional<std::string> group{};
  /// Read data that has no labels as all unlabeled, instead of refusing it.
  bool labels_optional = false;
  /// Columns of guesses at the class, which give Problem::votes; * matches any text. Those named
  /// p_<class> are together one source of probabilities.
  std::vector<std::string> votes{};
  /// What the text files are written in, by a name that iconv knows, such as windows-1252.
  /// Unset: UTF-8.
  std::optional<std::string> encoding{};
  /// The worksheet of an .xlsx file. Unset: the first.
  std::optional<std::string> tab{};
};

/// How to read a date such as 1/2/2024. With `year_first`, that one cannot be read.
enum class DateOrder { year_first, day_first, month_first };

/// The bounds within which nearly all of a column's texts lie. A text's rarity is the mean inverse
/// document frequency of its terms, with `unknown_idf` for those that the column lacks.
struct UsualTexts {
  double unknown_idf = 0;
  double most_rarity = 0;
  double least_terms = 0;
  double most_terms = 0;
};

/// A column of a table that became one or more features. With only a name, it holds numbers.
struct SEMISUP_API Column {
  std::string name;
  /// Sorted. Two categories make one feature, 1 for the second; more make one each. A gap is the
  /// category "".
  std::vector<std::string> categories{};
  /// Of text: the sorted words and parts of words, which make one feature each, and each one's
  /// inverse document frequency.
  std::vector<std::string> terms{};
  std::vector<double> idf{};
  /// Of lists: the numbers in each.
  std::size_t length = 0;
  /// Of text and lists: the factor that balances them against the other columns.
  double scale = 1;
  /// Of numbers and lists: one more feature follows, 1 where the value is missing.
  bool marks_gaps = false;
  /// Set if the numbers are dates, as days since 1970.
  std::optional<DateOrder> dates{};
  /// Of numbers: what may follow each, such as "mm", and a code such as -999 that marks a gap.
  std::string unit{};
  std::optional<double> gap_code{};
  /// Of categories: letter case and spacing do not matter.
  bool any_case = false;
  /// Of text, if there were enough rows to tell.
  std::optional<UsualTexts> usual{};
  /// Of dates: the earliest year that two digits stand for, as in spreadsheets.
  int first_year = 1930;
  /// Of text: the forms that keyboards give one letter or sign, such as İ and i, are the same.
  bool any_form = true;

  ColumnKind kind() const;
  std::size_t dimensions() const;
};

/// Where in a table one source's votes are.
struct VoteSource {
  std::string name;
  /// Of a source of probabilities, its columns. Otherwise none, and its column is `name`.
  std::vector<std::string> columns{};
};

/// What the numbers of a problem stand for: all that is needed to read new rows in the same way.
struct Schema {
  /// The name of each class, as the file spells it.
  std::vector<std::string> classes{};
  /// In the order of the features. Empty unless the data was a table.
  std::vector<Column> columns{};
  /// The names of the label column and of the id column, if there was one.
  std::optional<std::string> label{};
  std::optional<std::string> id{};
  /// ReadOptions::missing.
  std::vector<std::string> missing{};
  std::size_t dimensions = 0;
  /// The index of the first feature, 0 or 1, if the data was LIBSVM text.
  std::optional<std::size_t> first_index{};
  /// ReadOptions::literal.
  std::vector<std::string> literal{};
  /// Whether the columns become sparse features.
  bool sparse = false;
  /// The decimal mark, if the data showed it. It decides new numbers such as 4,500.
  std::optional<char> decimal{};
  /// In the order of Problem::votes. New rows may lack any of them.
  std::vector<VoteSource> sources{};
  /// Whether the data was LIBSVM text whose lines start with label:weight.
  bool weighted_labels = false;
};

/// Which features the schema makes of each column: Problem::columns.
SEMISUP_API std::vector<ColumnSpan> column_spans(const Schema& schema);

/// A problem, with the names that its file gave to things. A missing value is NaN, so fit it
/// through a Pipeline.
struct Dataset {
  Problem problem{};
  Schema schema{};
  /// One for each row if Schema::id is set; otherwise none.
  std::vector<std::string> ids{};
  /// The table's own text, row by row, if ReadOptions::keep_cells asked for it.
  std::vector<std::string> header{};
  std::vector<std::vector<std::string>> cells{};
  /// What the reader decided by itself, and reasons to distrust the result.
  Remarks notes{};
  Remarks warnings{};
  /// The columns before they became features, if ReadOptions::keep_table asked for them. With them
  /// an experiment learns each split's categories and words from its training rows alone.
  std::shared_ptr<const struct TypedTable> table{};
  /// The rows that have nothing to go by, ascending: each of their cells is empty, or holds only
  /// words and categories that the schema lacks. There are none if there is a graph.
  arma::uvec blank{};
  /// The rows with a text outside its Column::usual, ascending. They count as unfamiliar.
  arma::uvec off_topic{};
  /// Of a sample or a block: each row's number among all rows of the files. Otherwise empty.
  arma::uvec row_numbers{};
  /// The columns that the file itself stores as text, whatever their cells look like.
  std::vector<std::string> text_columns{};

  std::size_t row_number(std::size_t row) const {
    return row_numbers.empty() ? row : row_numbers[row];
  }
};

/// Reads a table (delimited text, ARFF or Parquet), LIBSVM text, .npy or IDX, gzipped or not; "-"
/// is standard input. Throws DataError, which names the file, the line and the column.
///
///     semisup::Dataset data = semisup::read_dataset("penguins.csv", {.label = "species"});
///     semisup::Fit fit = semisup::Pipeline{}.fit(data.problem);
SEMISUP_API Dataset read_dataset(const std::filesystem::path& file, const ReadOptions& options = {},
                                 const Context& context = {});

/// Joins the rows of several files in order. Tables are joined by column name, and one without
/// the label column is unlabeled.
SEMISUP_API Dataset read_datasets(const std::vector<std::filesystem::path>& files,
                                  const ReadOptions& options = {}, const Context& context = {});

/// Reads rows for a model that was fitted on data with this schema. Columns are matched by name,
/// and others are ignored. If the rows have labels they are read too, and classes that the model
/// lacks follow its own in Schema::classes.
SEMISUP_API Dataset read_new_rows(const std::vector<std::filesystem::path>& files,
                                  const Schema& schema, const ReadOptions& options = {},
                                  const Context& context = {});

/// Reads a data frame, as a stream of Arrow record batches, which it releases.
SEMISUP_API Dataset read_arrow(ArrowArrayStream& stream, const ReadOptions& options = {},
                               const Context& context = {});

/// Writes a problem as CSV with the columns x1, x2 … and label; "-" is standard output.
SEMISUP_API void write_table(const std::filesystem::path& file, const Problem& problem,
                             const Context& context = {});

/// Hides all but `count` labels of each class, chosen at random: for trials on labeled data.
SEMISUP_API Labels keep_per_class(const Labels& labels, std::size_t count, std::uint64_t seed = 0);

}  // namespace semisup
