#pragma once

#include <filesystem>
#include <limits>

namespace semisup {

/// What a container, systemd or a batch scheduler allows this process.
struct HostLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();
};

/// The tightest limits of the process's control groups, version 1 or 2, and of all groups above
/// them. `root` is the folder that holds proc and sys.
HostLimits control_group_limits(const std::filesystem::path& root);

/// Those, and what Slurm says that it has granted. They are read once.
const HostLimits& host_limits();

/// In bytes: what `ulimit -v` allows, and how much of that is in use. The first may be infinite.
double address_space_limit();
double address_space_used();

}  // namespace semisup
