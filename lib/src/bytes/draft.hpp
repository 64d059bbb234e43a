#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

namespace semisup {

/// A hidden name beside a target, for a file that is being written. The file is removed unless it
/// has been given the target's name.
class Draft {
 public:
  explicit Draft(std::filesystem::path target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void rename() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  /// Where abandon_outputs() finds it.
  std::atomic<const char*>* listed_ = nullptr;
};

/// Renames a finished draft, now or when this thread's OutputGroup commits.
void put_in_place(std::unique_ptr<Draft> draft);

}  // namespace semisup
