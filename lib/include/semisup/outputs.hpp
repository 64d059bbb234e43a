#pragma once

#include <filesystem>
#include <memory>
#include <semisup/export.hpp>

namespace semisup {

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

/// For use before a long fit: throws DataError if the file could not be written, or if it is a
/// sheet that holds labels. It changes nothing.
SEMISUP_API void check_output(const std::filesystem::path& file);

}  // namespace semisup
