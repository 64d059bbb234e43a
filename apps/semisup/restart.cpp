// As it is loaded, OpenBLAS starts a thread for each core, and each maps a buffer of 128 MB. Under
// `ulimit -v` they retry for ever. The program never uses them, and only the environment can turn
// them off, so it starts itself again with that setting before any library is initialized.

#include <sys/resource.h>
#include <unistd.h>

#include <string>
#include <string_view>
#include <vector>

namespace semisup::cli {
namespace {

void restart_without_blas_threads(int /*count*/, char** arguments, char** environment) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  std::string setting = "OPENBLAS_NUM_THREADS=1";
  std::vector<char*> variables{setting.data()};
  for (char** variable = environment; *variable != nullptr; ++variable) {
    if (*variable == setting) return;
    if (!std::string_view(*variable).starts_with("OPENBLAS_NUM_THREADS="))
      variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  execve("/proc/self/exe", arguments, variables.data());
}

[[gnu::used, gnu::section(".preinit_array")]] constexpr auto before_libraries =
    restart_without_blas_threads;

}  // namespace
}  // namespace semisup::cli
