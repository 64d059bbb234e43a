#include "bytes/stamp.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "core/hash.hpp"

namespace semisup {
namespace {

long stamped_nanoseconds(const struct stat& file, Output kind) {
  constexpr long millisecond = 1'000'000;
  const long whole = file.st_mtim.tv_nsec / millisecond;
  const std::string facts =
      fmt::format("{} {} {} {}", static_cast<int>(kind), file.st_size, file.st_mtim.tv_sec, whole);
  return whole * millisecond + static_cast<long>(hash(std::string_view(facts)) % millisecond);
}

}  // namespace

void stamp(int descriptor, Output kind) {
  struct stat file{};
  if (fstat(descriptor, &file) != 0) return;
  const std::array<timespec, 2> times{file.st_atim,
                                      {file.st_mtim.tv_sec, stamped_nanoseconds(file, kind)}};
  futimens(descriptor, times.data());
}

bool has_stamp(const std::filesystem::path& file, Output kind) {
  struct stat found{};
  return stat(file.c_str(), &found) == 0 &&
         found.st_mtim.tv_nsec == stamped_nanoseconds(found, kind);
}

}  // namespace semisup
