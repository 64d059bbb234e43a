#include "bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <system_error>

#include "bytes/output_group.hpp"
#include "core/agreement.hpp"
#include "core/fail.hpp"

namespace semisup {
namespace {

constexpr std::size_t part_chunk = 1 << 22;

}  // namespace

OutputFile::Draft::~Draft() {
  if (descriptor >= 0) close(descriptor);
  if (!path.empty()) unlink(path.c_str());
}

OutputFile::OutputFile(std::filesystem::path path) : OutputFile(std::move(path), Team{}) {}

OutputFile::OutputFile(std::filesystem::path path, const Team& team)
    : path_(std::move(path)), team_(team.size() > 1 ? &team : nullptr), stream_(nullptr, gzclose) {
  if (team.rank() == 0) start(open());
  if (team_ == nullptr) return;
  shared_draft_ =
      team.gather(draft_.path.empty() ? "" : std::filesystem::absolute(draft_.path).string())[0];
  if (!holds_for_all(team, access(shared_draft_.c_str(), W_OK) == 0)) shared_draft_.clear();
  if (team.rank() > 0) start(open_part());
}

void OutputFile::start(int descriptor) {
  draft_.descriptor = descriptor;
  if (descriptor < 0) fail_to_write();
  // zlib closes its own descriptor; ours stays open for fsync. "T" writes without compressing.
  stream_.reset(gzdopen(dup(draft_.descriptor), path_.extension() == ".gz" ? "w" : "wT"));
  if (!stream_) fail_to_write();
}

int OutputFile::open() {
  if (path_ == "-" || path_ == "/dev/stdout") return dup(STDOUT_FILENO);
  struct stat earlier{};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) return ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (exists && access(path_.c_str(), W_OK) != 0) return -1;

  // Replace what a symbolic link points to, not the link.
  target_ = exists ? std::filesystem::canonical(path_) : path_;
  const std::filesystem::path draft =
      target_.parent_path() / fmt::format(".semisup-{:08x}.tmp", std::random_device{}());
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return -1;
  draft_.path = draft;
  if (exists) fchmod(descriptor, earlier.st_mode & 0777);
  return descriptor;
}

/// A file without a name, which goes when it is closed.
int OutputFile::open_part() const {
  const std::filesystem::path folder =
      shared_draft_.empty() ? std::filesystem::temp_directory_path() : shared_draft_.parent_path();
  std::string name = folder / ".semisup-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

/// Gzip streams may simply follow one another.
void OutputFile::join_parts() {
  const off_t own =
      shared_draft_.empty() && team_->rank() == 0 ? 0 : lseek(draft_.descriptor, 0, SEEK_END);
  if (own < 0) fail_to_write();
  std::vector<std::size_t> sizes;
  for (const std::string& size : team_->gather(std::to_string(own)))
    sizes.push_back(std::stoul(size));
  if (shared_draft_.empty()) return relay_parts(sizes);
  if (team_->rank() > 0) {
    const Draft shared{::open(shared_draft_.c_str(), O_WRONLY | O_CLOEXEC), {}};
    const std::size_t start = std::reduce(sizes.data(), sizes.data() + team_->rank());
    if (lseek(shared.descriptor, static_cast<off_t>(start), SEEK_SET) < 0) fail_to_write();
    for (std::size_t at = 0; at < sizes[team_->rank()]; at += part_chunk) {
      put(shared.descriptor, part_bytes(at));
    }
    if (fsync(shared.descriptor) != 0) fail_to_write();
  }
  team_->gather("");  // waits for all
}

/// Without a file that all see, the first member writes what the others send it.
void OutputFile::relay_parts(const std::vector<std::size_t>& sizes) const {
  for (std::size_t member = 1; member < sizes.size(); ++member) {
    for (std::size_t at = 0; at < sizes[member]; at += part_chunk) {
      const std::string bytes =
          team_->gather(member == team_->rank() ? part_bytes(at) : "")[member];
      if (team_->rank() == 0) put(draft_.descriptor, bytes);
    }
  }
}

std::string OutputFile::part_bytes(std::size_t offset) const {
  const off_t left = lseek(draft_.descriptor, 0, SEEK_END) - static_cast<off_t>(offset);
  std::string bytes(std::clamp<off_t>(left, 0, part_chunk), '\0');
  const ssize_t got =
      pread(draft_.descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (got <= 0 || std::cmp_not_equal(got, bytes.size())) fail_to_write();
  return bytes;
}

void OutputFile::put(int descriptor, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to_write();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_to_write();
}

void OutputFile::commit() {
  if (gzclose(stream_.release()) != Z_OK) fail_to_write();
  if (team_ != nullptr) join_parts();
  if (draft_.path.empty()) return;
  if (fsync(draft_.descriptor) != 0) fail_to_write();
  put_in_place(draft_.path, target_);
  draft_.path.clear();
}

void OutputFile::fail_to_write() const {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot write {}: {}", path_ == "-" ? "standard output" : path_.string(), cause);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace semisup
