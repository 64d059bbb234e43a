#include "core/memory.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/fail.hpp"
#include "core/host.hpp"

namespace semisup {

double memory_limit() {
  return std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                   address_space_limit(), host_limits().bytes});
}

double usable_memory() {
  // As in map_buffers(), further threads get a quarter of a limit that has room for one of them.
  constexpr double program = 220e6;
  constexpr double first_thread_from = 840e6;
  const double addresses = address_space_limit();
  const double left = std::max(std::min(addresses, first_thread_from), 0.75 * addresses) - program;
  return std::min(memory_limit(), std::max(left, addresses / 16));
}

std::string size_in_words(double bytes) {
  if (bytes >= 1e12) return fmt::format("{:.1f} TB", bytes / 1e12);
  if (bytes >= 1e9) return fmt::format("{:.1f} GB", bytes / 1e9);
  return fmt::format("{:.0f} MB", bytes / 1e6);
}

void require_memory(double bytes, std::string_view work, std::string_view alternative) {
  static const double limit = memory_limit();
  if (bytes > limit) {
    fail("{} needs {} of memory, but the limit here is {}; {}", work, size_in_words(bytes),
         size_in_words(limit), alternative);
  }
}

Context within_memory(const Context& context, double bytes, double each, std::string_view work,
                      std::string_view alternative) {
  require_memory(bytes + each, work, alternative);
  // Half of the room, since the data and other work need theirs.
  static const double limit = memory_limit();
  const double fitting = std::max(1.0, (limit - bytes) / 2 / std::max(each, 1.0));
  Context fewer = context;
  fewer.threads = static_cast<std::size_t>(std::min<double>(thread_count(context), fitting));
  return fewer;
}

}  // namespace semisup
