#pragma once

#include <filesystem>
#include <memory>
#include <semisup/error.hpp>
#include <semisup/outputs.hpp>
#include <semisup/team.hpp>
#include <string_view>

#include "bytes/draft.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib names it

namespace semisup {

/// The reader of a pipe has left.
class ClosedPipe : public DataError {
 public:
  using DataError::DataError;
};

/// Writes a file whole or not at all: the bytes go to a temporary file beside it, which commit()
/// renames. "-" is standard output; that, a pipe or a device is written directly. A name that
/// ends in .gz is compressed. Every failure throws DataError.
class OutputFile {
 public:
  /// Each member of the team writes a part, and commit() joins the parts in order of rank. All
  /// members make both calls. It refers to the team.
  explicit OutputFile(std::filesystem::path path, Output kind = Output::other,
                      const Team& team = {});

  void write(std::string_view bytes);
  void commit();

 private:
  struct Descriptor {
    int number = -1;
    ~Descriptor();
  };

  void start(int descriptor);
  int open();
  int open_part() const;
  void join_parts();
  void put(int descriptor, std::string_view bytes) const;
  void relay_parts(const std::vector<std::size_t>& sizes) const;
  std::string part_bytes(std::size_t offset) const;
  [[noreturn]] void fail_to_write() const;

  std::filesystem::path path_;
  Output kind_;
  /// Null if the file is written directly.
  std::unique_ptr<Draft> draft_;
  Descriptor descriptor_;
  /// Null for a team of one.
  const Team* team_ = nullptr;
  /// The first member's draft, if every member sees it.
  std::filesystem::path shared_draft_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes,
                Output kind = Output::other);

}  // namespace semisup
