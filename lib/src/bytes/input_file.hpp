#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <semisup/context.hpp>
#include <span>
#include <string>

namespace semisup {

/// The bytes of a file, gzipped or not, as often as they are wanted. "-" is standard input; that
/// or a pipe is first copied to a temporary file. Every failure throws DataError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path, Context context = {});
  InputFile(InputFile&&) noexcept;
  ~InputFile();

  const std::string& name() const { return name_; }
  const Context& context() const { return context_; }

  /// From now on it gives UTF-8 for text in this encoding, unless it starts with UTF-8's byte-order
  /// mark, as a sheet does.
  void decode_from(std::string encoding);

  /// Fills the buffer unless the file ends first, and returns the number of bytes.
  std::size_t read(std::span<char> buffer);
  void seek(std::size_t offset);
  /// At most `count` bytes from the start. Memory grows only with what the file holds.
  std::string start(std::size_t count);

  std::size_t stored_bytes() const { return stored_bytes_; }
  /// No more bytes than this can be read.
  std::size_t most_bytes() const;
  /// How much of the file has been read, from 0 to 1.
  double fraction_read() const;

 private:
  /// The bytes as they are stored, from `stored_place_` on.
  std::size_t read_stored(std::span<char> buffer);
  std::size_t inflate(std::span<char> buffer);
  std::size_t read_encoded(std::span<char> buffer);

  std::string name_;
  Context context_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::size_t stored_bytes_ = 0;
  std::size_t stored_place_ = 0;
  /// Null unless the file is gzipped.
  std::unique_ptr<struct Inflater> gzip_;
  std::string encoding_;
  /// Null unless there is an encoding.
  std::unique_ptr<class Decoder> decoder_;
};

/// Refuses rows that are too many, or that would not fit in memory with so many features each.
void require_room(const std::string& file, double rows, double features,
                  std::size_t value_bytes = sizeof(double));

/// Refuses a table in which a few stray cells stand for a vast number of empty ones.
void require_few_gaps(const std::string& file, std::size_t rows, std::size_t columns,
                      std::size_t filled);

}  // namespace semisup
