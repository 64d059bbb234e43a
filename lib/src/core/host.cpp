#include "core/host.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "core/text.hpp"

namespace semisup {
namespace {

/// Infinite for "max", −1 or nothing, which all mean that there is no limit.
double as_limit(std::string_view text) {
  const double number = parse_number(text).value_or(0);
  return number > 0 ? number : HUGE_VAL;
}

/// The first two words of a file.
std::pair<double, double> limits_in(const std::filesystem::path& file) {
  std::string first;
  std::string second;
  std::ifstream(file) >> first >> second;
  return {as_limit(first), as_limit(second)};
}

void tighten(HostLimits& limits, const std::filesystem::path& group) {
  limits.bytes = std::min({limits.bytes, limits_in(group / "memory.max").first,
                           limits_in(group / "memory.high").first,
                           limits_in(group / "memory.limit_in_bytes").first});
  const std::pair version_1{limits_in(group / "cpu.cfs_quota_us").first,
                            limits_in(group / "cpu.cfs_period_us").first};
  for (const auto& [quota, period] : {limits_in(group / "cpu.max"), version_1}) {
    if (std::isfinite(period)) limits.cores = std::min(limits.cores, quota / period);
  }
}

double limit_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return as_limit(value != nullptr ? value : "");
}

/// Version 1 mounts a list of controllers under its name, but perhaps in another order. Version 2
/// has no list, and is mounted at the top.
std::filesystem::path mount_of(const std::string& controllers, const std::filesystem::path& top) {
  std::error_code ignored;
  for (const auto& folder : std::filesystem::directory_iterator(top, ignored)) {
    if (std::ranges::is_permutation(folder.path().filename().string(), controllers)) return folder;
  }
  return top / controllers;
}

/// Slurm grants megabytes for the node, or for each of the job's cores on it.
HostLimits slurm_limits() {
  const double task_cores = limit_in_variable("SLURM_CPUS_PER_TASK");
  double node_cores = limit_in_variable("SLURM_CPUS_ON_NODE");
  if (std::isinf(node_cores)) node_cores = std::isinf(task_cores) ? 1 : task_cores;
  return {0x1p20 * std::min(limit_in_variable("SLURM_MEM_PER_NODE"),
                            node_cores * limit_in_variable("SLURM_MEM_PER_CPU")),
          task_cores};
}

}  // namespace

HostLimits control_group_limits(const std::filesystem::path& root) {
  HostLimits limits;
  // A line is NUMBER:CONTROLLERS:PATH.
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    // A container sees its own group at the top, and no folder for the rest of the path.
    std::filesystem::path group = mount_of(controllers, root / "sys/fs/cgroup");
    tighten(limits, group);
    for (const auto& name : std::filesystem::path(path).relative_path())
      tighten(limits, group /= name);
  }
  return limits;
}

const HostLimits& host_limits() {
  static const HostLimits limits = [] {
    const HostLimits groups = control_group_limits("/");
    const HostLimits slurm = slurm_limits();
    return HostLimits{std::min(groups.bytes, slurm.bytes), std::min(groups.cores, slurm.cores)};
  }();
  return limits;
}

double address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return limit.rlim_cur;
}

double address_space_used() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace semisup
