#include "bytes/input_file.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "bytes/decoder.hpp"
#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"

namespace semisup {
namespace {

using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t input_chunk = 1 << 16;

[[noreturn]] void fail_to_read(const std::string& name) {
  fail("cannot read {}: {}", name, std::generic_category().message(errno));
}

Handle spooled(std::FILE* source, const std::string& name, const Context& context) {
  Handle copy(std::tmpfile(), std::fclose);
  std::string chunk(input_chunk, '\0');
  for (double total = 0; copy && std::feof(source) == 0;) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), source);
    check_stop(context);
    if (std::ferror(source) != 0) fail_to_read(name);
    require_memory(total += count, "holding " + name, "save it as a file first");
    if (std::fwrite(chunk.data(), 1, count, copy.get()) != count) copy.reset();
  }
  if (!copy || std::fseek(copy.get(), 0, SEEK_SET) != 0) {
    fail("cannot copy {} to a temporary file: {}", name, std::generic_category().message(errno));
  }
  return copy;
}

Handle open_seekable(const std::filesystem::path& path, const std::string& name,
                     const Context& context) {
  if (path == "-") return spooled(stdin, name, context);
  Handle file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail_to_read(name);
  if (std::filesystem::is_regular_file(path)) return file;
  return spooled(file.get(), name, context);
}

}  // namespace

/// zlib's gzread() would drop in silence whatever follows the compressed data.
struct Inflater {
  z_stream stream{};
  std::string input = std::string(input_chunk / 2, '\0');
  std::size_t expanded = 0;
  /// A gzip file is one or more members.
  bool between_members = true;

  Inflater() {
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
};

InputFile::InputFile(const std::filesystem::path& path, Context context)
    : name_(path == "-" ? "standard input" : path.string()),
      context_(std::move(context)),
      file_(open_seekable(path, name_, context_)) {
  struct stat status{};
  if (fstat(fileno(file_.get()), &status) != 0) fail_to_read(name_);
  stored_bytes_ = status.st_size;
  if (start(2) == "\x1F\x8B") gzip_ = std::make_unique<Inflater>();
  seek(0);
}

InputFile::InputFile(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

std::size_t InputFile::read_stored(std::span<char> buffer) {
  std::size_t count = 0;
  for (ssize_t got = 1; got != 0 && count < buffer.size();) {
    got = pread(fileno(file_.get()), &buffer[count], buffer.size() - count, stored_place_ + count);
    if (got < 0 && errno != EINTR) fail_to_read(name_);
    count += std::max<ssize_t>(got, 0);
  }
  stored_place_ += count;
  return count;
}

std::size_t InputFile::inflate(std::span<char> buffer) {
  z_stream& stream = gzip_->stream;
  std::size_t count = 0;
  while (count < buffer.size()) {
    if (stream.avail_in == 0) {
      stream.avail_in = read_stored(gzip_->input);
      stream.next_in = reinterpret_cast<Bytef*>(gzip_->input.data());
    }
    if (gzip_->between_members) {
      if (stream.avail_in == 0) break;
      if (*stream.next_in == 0) {  // Padding, which gzip allows too.
        ++stream.next_in;
        --stream.avail_in;
        continue;
      }
      if (*stream.next_in != 0x1F) {
        fail("{} goes on after its gzip stream ends; if rows were appended, gzip them too", name_);
      }
      inflateReset(&stream);
    }
    const std::size_t room = std::min(buffer.size() - count, input_chunk);
    stream.next_out = reinterpret_cast<Bytef*>(&buffer[count]);
    stream.avail_out = room;
    const int status = ::inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) fail("{} is cut off: its gzip stream does not end", name_);
    if (status != Z_OK && status != Z_STREAM_END) fail("{} is a damaged gzip file", name_);
    gzip_->between_members = status == Z_STREAM_END;
    count += room - stream.avail_out;
  }
  gzip_->expanded += count;
  if (gzip_->expanded > std::max(free_expansion_bytes, max_expansion_ratio * stored_place_)) {
    fail("{} expands to more than {} times its size, the limit; if that is right, gunzip it first",
         name_, max_expansion_ratio);
  }
  return count;
}

std::size_t InputFile::read_encoded(std::span<char> buffer) {
  return gzip_ ? inflate(buffer) : read_stored(buffer);
}

void InputFile::decode_from(std::string encoding) {
  if (start(byte_order_mark.size()) != byte_order_mark) encoding_ = std::move(encoding);
  seek(0);
}

std::size_t InputFile::read(std::span<char> buffer) {
  check_stop(context_);
  return decoder_ ? decoder_->read(buffer, std::bind_front(&InputFile::read_encoded, this))
                  : read_encoded(buffer);
}

void InputFile::seek(std::size_t offset) {
  const bool direct = !gzip_ && encoding_.empty();
  stored_place_ = direct ? offset : 0;
  if (direct) return;
  if (gzip_) gzip_ = std::make_unique<Inflater>();
  if (!encoding_.empty()) decoder_ = std::make_unique<Decoder>(encoding_, name_);
  for (std::string skipped; offset > 0; offset -= skipped.size()) {
    skipped.resize(std::min(offset, input_chunk));
    read(skipped);
  }
}

std::string InputFile::start(std::size_t count) {
  seek(0);
  std::string bytes;
  while (bytes.size() < count) {
    const std::size_t held = bytes.size();
    bytes.resize(std::min(count, held + input_chunk));
    bytes.resize(held + read(std::span(bytes).subspan(held)));
    if (bytes.size() == held) break;
  }
  return bytes;
}

std::size_t InputFile::most_bytes() const {
  constexpr std::size_t deflate_ratio = 1032;  // The most that the format allows.
  return gzip_ ? deflate_ratio * stored_bytes_ : stored_bytes_;
}

double InputFile::fraction_read() const {
  return std::min(1.0, (stored_place_ + 1.0) / (stored_bytes_ + 1.0));
}

void require_room(const std::string& file, double rows, double features, std::size_t value_bytes) {
  if (rows > max_file_rows) fail("{} has more rows than the limit, {}", file, max_file_rows);
  if (features > max_file_features) {
    fail("{} has more features than the limit, {}", file, max_file_features);
  }
  constexpr double bytes_beside_features = 64;  // A label, a prediction and its probabilities.
  require_memory(rows * (value_bytes * features + bytes_beside_features), "reading " + file,
                 "fit on a sample of the rows, then predict the rest in parts");
}

void require_few_gaps(const std::string& file, std::size_t rows, std::size_t columns,
                      std::size_t filled) {
  if (rows * columns - filled <= std::max(free_gaps, max_gaps_per_cell * filled)) return;
  fail(
      "{} spans {} rows and {} columns, but only {} cells hold anything; the limit is {} empty "
      "cells for each of those, so remove any that lie apart from the table",
      file, rows, columns, filled, max_gaps_per_cell);
}

}  // namespace semisup
