#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Zip archives in memory, through minizip. libzip would load OpenSSL, which clashes with the copy
// that conda's Arrow and Python bring.

namespace semisup {

/// What minizip reads and writes in place of a file.
struct ArchiveBytes {
  std::string bytes;
  std::size_t place = 0;
};

class ZipReader {
 public:
  explicit ZipReader(std::string bytes);

  /// False unless the bytes are a whole archive.
  bool is_open() const { return archive_ != nullptr; }
  bool has_comment(std::string_view comment) const { return file_->bytes.ends_with(comment); }

  /// Goes to the entry of this name, in any letter case, and returns its unpacked size.
  std::optional<std::size_t> find(std::string_view name);
  /// The entry's next bytes, and none at its end. Nothing if it is damaged.
  std::optional<std::size_t> read(std::span<char> buffer);

 private:
  std::unique_ptr<ArchiveBytes> file_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

/// Equal entries give equal bytes, whenever they are written.
class ZipWriter {
 public:
  ZipWriter();

  /// Ends the entry before it.
  void start_entry(const std::string& name);
  void write(std::string_view bytes);
  std::size_t packed_bytes() const { return file_->bytes.size(); }
  std::string finish(const std::string& comment) &&;

 private:
  std::unique_ptr<ArchiveBytes> file_;
  std::unique_ptr<void, int (*)(void*)> archive_;
  bool in_entry_ = false;
};

}  // namespace semisup
