#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <semisup/dataset.hpp>
#include <semisup/export.hpp>
#include <string>
#include <string_view>
#include <vector>

// For a binding to another language: its data frames and labels, read by the rules for files.

namespace semisup {

/// A table in memory, whose labels are kept apart. Its columns are judged as a file's are.
class SEMISUP_API Frame {
 public:
  /// Messages call it `name`.
  Frame(std::string name, std::size_t rows);
  /// Copies a stream of Arrow record batches, and releases it.
  Frame(std::string name, ArrowArrayStream& stream, const Context& context = {});
  Frame(Frame&&) noexcept;
  Frame& operator=(Frame&&) noexcept;
  ~Frame();

  // Each throws DataError unless there is a value for every row.

  /// NaN is a gap.
  void add_numbers(std::string name, std::vector<double> numbers);
  /// Row i has the numbers from starts[i] up to starts[i + 1]. An empty list is a gap.
  void add_lists(std::string name, std::vector<double> numbers, std::vector<std::size_t> starts);
  /// Row i has texts[codes[i]]; an empty one is a gap. Unless they are `categorical`, what the
  /// texts mean is guessed as in a file.
  void add_texts(std::string name, const std::vector<std::string_view>& texts,
                 std::vector<std::uint32_t> codes, bool categorical);
  /// A column of any other type, which is left out with a note.
  void add_unreadable(std::string name);

  std::vector<std::string> names() const;

  // Each of these leaves the frame empty.

  /// The rows to fit on. `labels` has one for each row, or is empty.
  Dataset read(const Labels& labels, const ReadOptions& options = {}, const Context& context = {});
  /// The same with the names of the labels' classes, which ReadOptions::votes need. The votes may
  /// add classes, and the labels are then numbered anew.
  Dataset read_voted(const Labels& labels, const std::vector<std::string>& classes,
                     const ReadOptions& options, const Context& context = {});
  /// Takes all columns as the votes on the rows of `data`. If its schema has sources, they are
  /// those, by name. Otherwise the votes may add classes, as above.
  void give_votes(Dataset& data, const ReadOptions& options = {}, const Context& context = {});
  /// The features for a model that was fitted on data with this schema.
  Dataset read_for(const Schema& schema, const Context& context = {});
  /// Only Dataset::header and Dataset::cells.
  Dataset read_cells(const Context& context = {});

 private:
  std::unique_ptr<struct FrameData> data_;
};

/// The place among `names` of each of the schema's columns. Throws DataError if one is absent.
SEMISUP_API std::vector<std::size_t> find_columns(const Schema& schema,
                                                  const std::vector<std::string>& names);

/// Adds the labels in ReadOptions::label_files, such as sheets, to those of data that is in memory
/// and has cells or features.
SEMISUP_API void join_labels(Dataset& data, const ReadOptions& options,
                             const Context& context = {});

/// What the different spellings of some labels mean.
struct FoundClasses {
  /// Numbers by value, then text by its bytes.
  std::vector<std::string> names{};
  /// One for each spelling.
  std::vector<Label> labels{};
  Remarks notes{};
  Remarks warnings{};
};

/// By the rules for a file's labels, except that -1 means none unless ReadOptions::literal has it,
/// as in scikit-learn. `counts` has the rows with each spelling, and a gap is "". Throws DataError
/// if a spelling could mean either a class or none, or names several classes.
SEMISUP_API FoundClasses find_classes(const std::vector<std::string>& spellings,
                                      const arma::uvec& counts, const ReadOptions& options = {});

/// What each spelling means to a model with this schema. Classes that it lacks follow its own.
SEMISUP_API std::vector<Label> match_classes(const Schema& schema,
                                             const std::vector<std::string>& spellings,
                                             const ReadOptions& options = {});

}  // namespace semisup
