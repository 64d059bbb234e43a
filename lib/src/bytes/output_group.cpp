#include "bytes/output_group.hpp"

#include <semisup/outputs.hpp>
#include <utility>
#include <vector>

#include "core/fail.hpp"

namespace semisup {

struct WaitingFiles {
  /// Each draft with its target.
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> drafts;
  WaitingFiles* outer = nullptr;
};

namespace {

thread_local WaitingFiles* waiting_files = nullptr;

void rename_draft(const std::filesystem::path& draft, const std::filesystem::path& target) {
  std::error_code error;
  std::filesystem::rename(draft, target, error);
  if (error) fail("cannot write {}: {}", target.string(), error.message());
}

}  // namespace

void put_in_place(const std::filesystem::path& draft, const std::filesystem::path& target) {
  if (waiting_files == nullptr) return rename_draft(draft, target);
  waiting_files->drafts.emplace_back(draft, target);
}

OutputGroup::OutputGroup() : files_(std::make_unique<WaitingFiles>()) {
  files_->outer = std::exchange(waiting_files, files_.get());
}

OutputGroup::~OutputGroup() {
  waiting_files = files_->outer;
  std::error_code ignored;
  for (const auto& [draft, target] : files_->drafts) std::filesystem::remove(draft, ignored);
}

void OutputGroup::commit() {
  for (const auto& [draft, target] : files_->drafts) rename_draft(draft, target);
  files_->drafts.clear();
}

}  // namespace semisup
