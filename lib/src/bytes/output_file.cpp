#include "bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <numeric>
#include <system_error>

#include "bytes/stamp.hpp"
#include "core/agreement.hpp"
#include "core/fail.hpp"

namespace semisup {
namespace {

constexpr std::size_t part_chunk = 1 << 22;

}  // namespace

OutputFile::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

OutputFile::OutputFile(std::filesystem::path path, Output kind, const Team& team)
    : path_(std::move(path)),
      kind_(kind),
      team_(team.size() > 1 ? &team : nullptr),
      stream_(nullptr, gzclose) {
  if (team.rank() == 0) start(open());
  if (team_ == nullptr) return;
  shared_draft_ = team.gather(draft_ ? std::filesystem::absolute(draft_->path()).string() : "")[0];
  if (!holds_for_all(team, access(shared_draft_.c_str(), W_OK) == 0)) shared_draft_.clear();
  if (team.rank() > 0) start(open_part());
}

void OutputFile::start(int descriptor) {
  descriptor_.number = descriptor;
  if (descriptor < 0) fail_to_write();
  // zlib closes its own descriptor; ours stays open for fsync. "T" writes without compressing.
  stream_.reset(gzdopen(dup(descriptor_.number), path_.extension() == ".gz" ? "w" : "wT"));
  if (!stream_) fail_to_write();
}

int OutputFile::open() {
  if (path_ == "-" || path_ == "/dev/stdout") return dup(STDOUT_FILENO);
  struct stat earlier{};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) return ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (exists && access(path_.c_str(), W_OK) != 0) return -1;

  // Replace what a symbolic link points to, not the link.
  draft_ = std::make_unique<Draft>(exists ? std::filesystem::canonical(path_) : path_);
  const int descriptor =
      ::open(draft_->path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return -1;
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
      shared_draft_.empty() && team_->rank() == 0 ? 0 : lseek(descriptor_.number, 0, SEEK_END);
  if (own < 0) fail_to_write();
  std::vector<std::size_t> sizes;
  for (const std::string& size : team_->gather(std::to_string(own)))
    sizes.push_back(std::stoul(size));
  if (shared_draft_.empty()) return relay_parts(sizes);
  if (team_->rank() > 0) {
    const Descriptor shared{::open(shared_draft_.c_str(), O_WRONLY | O_CLOEXEC)};
    const std::size_t start = std::reduce(sizes.data(), sizes.data() + team_->rank());
    if (lseek(shared.number, static_cast<off_t>(start), SEEK_SET) < 0) fail_to_write();
    for (std::size_t at = 0; at < sizes[team_->rank()]; at += part_chunk) {
      put(shared.number, part_bytes(at));
    }
    if (fsync(shared.number) != 0) fail_to_write();
  }
  team_->gather("");  // waits for all
}

/// Without a file that all see, the first member writes what the others send it.
void OutputFile::relay_parts(const std::vector<std::size_t>& sizes) const {
  for (std::size_t member = 1; member < sizes.size(); ++member) {
    for (std::size_t at = 0; at < sizes[member]; at += part_chunk) {
      const std::string bytes =
          team_->gather(member == team_->rank() ? part_bytes(at) : "")[member];
      if (team_->rank() == 0) put(descriptor_.number, bytes);
    }
  }
}

std::string OutputFile::part_bytes(std::size_t offset) const {
  const off_t left = lseek(descriptor_.number, 0, SEEK_END) - static_cast<off_t>(offset);
  std::string bytes(std::clamp<off_t>(left, 0, part_chunk), '\0');
  const ssize_t got =
      pread(descriptor_.number, bytes.data(), bytes.size(), static_cast<off_t>(offset));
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
  if (!draft_) return;
  if (fsync(descriptor_.number) != 0) fail_to_write();
  stamp(descriptor_.number, kind_);
  put_in_place(std::move(draft_));
}

void OutputFile::fail_to_write() const {
  const int cause = errno;
  const std::string message =
      fmt::format("cannot write {}: {}", path_ == "-" ? "standard output" : path_.string(),
                  std::generic_category().message(cause));
  if (cause == EPIPE) throw ClosedPipe(message);
  throw DataError(message);
}

void write_file(const std::filesystem::path& path, std::string_view bytes, Output kind) {
  OutputFile file(path, kind);
  file.write(bytes);
  file.commit();
}

}  // namespace semisup
