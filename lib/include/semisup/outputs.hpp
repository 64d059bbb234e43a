#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <semisup/export.hpp>
#include <string_view>

namespace semisup {

/// The files that a job writes, and what goes into them. An empty name is no file, and "-" is
/// standard output.
struct Outputs {
  /// CSV, or the table format that the name says.
  std::filesystem::path predictions{};
  std::filesystem::path model{};
  std::filesystem::path summary{};
  std::filesystem::path report{};
  /// The suggested and the audited rows, to fill in.
  std::filesystem::path sheet{};

  /// Start each line of the predictions with all the input's columns.
  bool append = false;
  /// Give each prediction a reason, and rank the columns.
  bool explain = false;
  /// Keep labeled rows and their ids in the model.
  bool keep_examples = false;
  /// How many rows to pick for labeling, and how many more to draw at random.
  std::size_t suggest = 0;
  std::size_t audit = 0;
  /// List the given labels that look wrong.
  bool suspects = false;
  /// Replace a file even if it is not semisup's own untouched output of the same kind.
  bool force = false;
  /// Write so many of each row's likeliest classes. 0: the probability of every class.
  std::size_t top = 0;
};

/// What a file holds.
enum class Output { other, predictions, model, summary, report, sheet, table };

/// Makes several files change together or not at all. While a group lives, each file that this
/// thread writes through the library waits under a temporary name, and is removed unless commit()
/// is called. Standard output, pipes and devices are written at once.
///
///     semisup::OutputGroup outputs;
///     semisup::write_model("new.model", saved);
///     semisup::write_predictions("new.csv", answers, data);
///     outputs.commit();
class SEMISUP_API OutputGroup {
 public:
  OutputGroup();
  ~OutputGroup();
  OutputGroup(const OutputGroup&) = delete;
  OutputGroup& operator=(const OutputGroup&) = delete;

  /// Gives the files written so far their names.
  void commit();

 private:
  std::unique_ptr<struct WaitingFiles> files_;
};

/// Throws if the file could not be written, if its name promises another format, or, without
/// `force`, if it holds anything but semisup's own untouched output of this kind. Changes nothing.
SEMISUP_API void check_output(const std::filesystem::path& file, Output kind, bool force = false);

/// That check, and then the bytes, whole or not at all.
SEMISUP_API void write_output(const std::filesystem::path& file, Output kind,
                              std::string_view bytes, bool force = false);

/// For a signal handler that is about to end the process: removes all unfinished files. If finished
/// ones are just getting their names, it returns false instead, and the process should go on.
SEMISUP_API bool abandon_outputs() noexcept;

}  // namespace semisup
