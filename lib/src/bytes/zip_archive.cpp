#include "bytes/zip_archive.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <zlib.h>

#include <array>
#include <new>
#include <utility>

#include "bytes/utf8.hpp"

namespace semisup {
namespace {

ArchiveBytes& archive_bytes(void* stream) { return *static_cast<ArchiveBytes*>(stream); }

zlib_filefunc64_def functions_for(ArchiveBytes& held) {
  return {
      .zopen64_file = [](void* own, const void*, int) { return own; },
      .zread_file = [](void* own, void*, void* buffer, unsigned long size) -> unsigned long {
        auto& [bytes, place] = archive_bytes(own);
        const std::size_t count = bytes.copy(static_cast<char*>(buffer), size, place);
        place += count;
        return count;
      },
      .zwrite_file = [](void* own, void*, const void* buffer, unsigned long size) -> unsigned long {
        auto& [bytes, place] = archive_bytes(own);
        try {
          bytes.replace(place, size, static_cast<const char*>(buffer), size);
        } catch (const std::bad_alloc&) {
          return 0;
        }
        place += size;
        return size;
      },
      .ztell64_file = [](void* own, void*) -> ZPOS64_T { return archive_bytes(own).place; },
      .zseek64_file = [](void* own, void*, ZPOS64_T offset, int origin) -> long {
        auto& [bytes, place] = archive_bytes(own);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += place;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += bytes.size();
        if (offset > bytes.size()) return -1;
        place = offset;
        return 0;
      },
      .zclose_file = [](void*, void*) { return 0; },
      .zerror_file = [](void*, void*) { return 0; },
      .opaque = &held};
}

/// In memory, writing fails only for lack of it.
void check_packed(int status) {
  if (status != ZIP_OK) throw std::bad_alloc();
}

}  // namespace

ZipReader::ZipReader(std::string bytes)
    : file_(std::make_unique<ArchiveBytes>(ArchiveBytes{std::move(bytes)})),
      archive_(nullptr, unzClose) {
  zlib_filefunc64_def functions = functions_for(*file_);
  archive_.reset(unzOpen2_64("memory", &functions));
}

std::optional<std::size_t> ZipReader::find(std::string_view name) {
  void* const archive = archive_.get();
  unzCloseCurrentFile(archive);
  const std::string wanted = folded(name);
  for (int status = unzGoToFirstFile(archive); status == UNZ_OK;
       status = unzGoToNextFile(archive)) {
    unz_file_info64 entry{};
    std::array<char, 256> own{};
    status = unzGetCurrentFileInfo64(archive, &entry, own.data(), own.size() - 1, nullptr, 0,
                                     nullptr, 0);
    if (status != UNZ_OK || folded(own.data()) != wanted) continue;
    if (unzOpenCurrentFile(archive) != UNZ_OK) break;
    return entry.uncompressed_size;
  }
  return {};
}

std::optional<std::size_t> ZipReader::read(std::span<char> buffer) {
  const int count = unzReadCurrentFile(archive_.get(), buffer.data(), buffer.size());
  // Closing compares the checksum.
  if (count < 0 || (count == 0 && unzCloseCurrentFile(archive_.get()) != UNZ_OK)) return {};
  return count;
}

ZipWriter::ZipWriter()
    : file_(std::make_unique<ArchiveBytes>()),
      archive_(nullptr, [](void* archive) { return zipClose(archive, nullptr); }) {
  zlib_filefunc64_def functions = functions_for(*file_);
  archive_.reset(zipOpen2_64("memory", APPEND_STATUS_CREATE, nullptr, &functions));
  if (!archive_) throw std::bad_alloc();
}

void ZipWriter::start_entry(const std::string& name) {
  if (std::exchange(in_entry_, true)) check_packed(zipCloseFileInZip(archive_.get()));
  zip_fileinfo entry{};
  entry.tmz_date.tm_mday = 1;
  entry.tmz_date.tm_year = 2000;
  constexpr int quick_level = 4;
  check_packed(zipOpenNewFileInZip(archive_.get(), name.c_str(), &entry, nullptr, 0, nullptr, 0,
                                   nullptr, Z_DEFLATED, quick_level));
}

void ZipWriter::write(std::string_view bytes) {
  check_packed(zipWriteInFileInZip(archive_.get(), bytes.data(), bytes.size()));
}

std::string ZipWriter::finish(const std::string& comment) && {
  if (in_entry_) check_packed(zipCloseFileInZip(archive_.get()));
  check_packed(zipClose(archive_.release(), comment.c_str()));
  return std::move(file_->bytes);
}

}  // namespace semisup
