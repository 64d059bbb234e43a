#include "bytes/draft.hpp"

#include <unistd.h>

#include <array>
#include <random>
#include <semisup/outputs.hpp>
#include <utility>
#include <vector>

#include "core/fail.hpp"

namespace semisup {

struct WaitingFiles {
  std::vector<std::unique_ptr<Draft>> drafts;
  WaitingFiles* outer = nullptr;
};

namespace {

thread_local WaitingFiles* waiting_files = nullptr;

// A signal handler may use nothing but atomics.
std::array<std::atomic<const char*>, 64> listed_drafts{};
std::atomic<int> renaming_groups = 0;

}  // namespace

Draft::Draft(std::filesystem::path target)
    : target_(std::move(target)),
      path_(target_.parent_path() / fmt::format(".semisup-{:08x}.tmp", std::random_device{}())) {
  for (std::atomic<const char*>& place : listed_drafts) {
    const char* free = nullptr;
    if (!place.compare_exchange_strong(free, path_.c_str())) continue;
    listed_ = &place;
    return;
  }
}

Draft::~Draft() {
  unlink(path_.c_str());
  if (listed_ != nullptr) *listed_ = nullptr;
}

void Draft::rename() const {
  std::error_code error;
  std::filesystem::rename(path_, target_, error);
  if (error) fail("cannot write {}: {}", target_.string(), error.message());
}

void put_in_place(std::unique_ptr<Draft> draft) {
  if (waiting_files == nullptr) return draft->rename();
  waiting_files->drafts.push_back(std::move(draft));
}

bool abandon_outputs() noexcept {
  if (renaming_groups > 0) return false;
  for (const char* path : listed_drafts) {
    if (path != nullptr) unlink(path);
  }
  return true;
}

OutputGroup::OutputGroup() : files_(std::make_unique<WaitingFiles>()) {
  files_->outer = std::exchange(waiting_files, files_.get());
}

OutputGroup::~OutputGroup() { waiting_files = files_->outer; }

void OutputGroup::commit() {
  struct Renaming {
    Renaming() { ++renaming_groups; }
    ~Renaming() { --renaming_groups; }
  };
  // Inside another group, that one has the last word.
  if (WaitingFiles* outer = files_->outer) {
    std::ranges::move(files_->drafts, std::back_inserter(outer->drafts));
  } else {
    const Renaming renaming;
    for (const std::unique_ptr<Draft>& draft : files_->drafts) draft->rename();
  }
  files_->drafts.clear();
}

}  // namespace semisup
