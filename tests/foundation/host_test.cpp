// tests/host runs this suite again with each of Debian's other builds of OpenBLAS.

#include "core/host.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <semisup/gaussian.hpp>
#include <semisup/generate.hpp>
#include <thread>

#include "core/parallel.hpp"
#include "io/scratch.hpp"
#include "support/checks.hpp"

extern "C" int openblas_get_parallel();

namespace semisup::testing {
namespace {

arma::mat fitted_on(std::size_t threads) {
  const Problem problem =
      generate("gaussians", {.rows = 6000, .labels_per_class = 9, .dimensions = 40});
  const GaussianEm learner{{.covariance = Covariance::per_class, .max_iterations = 3}};
  return learner.fit(problem, {.threads = threads}).probabilities;
}

}  // namespace

struct FakeRoot : Scratch {
  void write(const std::string& file, std::string_view text) const {
    std::filesystem::create_directories(path(file).parent_path());
    put(file, text);
  }
};

BOOST_AUTO_TEST_SUITE(host)

BOOST_FIXTURE_TEST_CASE(the_tightest_group_above_the_process_counts, FakeRoot) {
  write("proc/self/cgroup", "0::/slurm/job:7/step\n");
  BOOST_TEST(std::isinf(control_group_limits(folder()).bytes));
  write("sys/fs/cgroup/slurm/memory.max", "9000\n");
  write("sys/fs/cgroup/slurm/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/slurm/job:7/memory.max", "5000\n");
  write("sys/fs/cgroup/slurm/job:7/cpu.max", "150000 100000\n");
  write("sys/fs/cgroup/slurm/job:7/step/memory.max", "max\n");
  write("sys/fs/cgroup/slurm/other/memory.max", "1\n");
  BOOST_TEST(control_group_limits(folder()).bytes == 5000);
  BOOST_TEST(control_group_limits(folder()).cores == 1.5);
}

BOOST_FIXTURE_TEST_CASE(version_1_groups_count_even_if_mounted_at_the_top, FakeRoot) {
  write("proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/user\n0::/\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  BOOST_TEST(std::isinf(control_group_limits(folder()).cores));
  write("sys/fs/cgroup/cpu,cpuacct/user/cpu.cfs_quota_us", "300000\n");
  write("sys/fs/cgroup/cpu,cpuacct/user/cpu.cfs_period_us", "100000\n");
  BOOST_TEST(control_group_limits(folder()).bytes == 7000);
  BOOST_TEST(control_group_limits(folder()).cores == 3);
}

BOOST_FIXTURE_TEST_CASE(controllers_may_be_mounted_in_another_order, FakeRoot) {
  write("proc/self/cgroup", "2:cpuacct,cpu:/job\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  BOOST_TEST(control_group_limits(folder()).cores == 2);
}

BOOST_AUTO_TEST_CASE(holding_blas_to_one_thread_leaves_ours) {
  const std::size_t before = thread_count({});
  {
    const SerialBlas serial_blas;
    BOOST_TEST(thread_count({}) == before);
    BOOST_TEST(thread_count({.threads = 4}) == (openblas_get_parallel() == 0 ? 1U : 4U));
  }
  BOOST_TEST(thread_count({}) == before);
}

BOOST_AUTO_TEST_CASE(fits_side_by_side_give_the_same_bits) {
  const arma::mat alone = fitted_on(1);
  arma::mat beside;
  std::thread other([&] { beside = fitted_on(3); });
  const arma::mat own = fitted_on(4);
  other.join();
  BOOST_TEST(distance(own, alone) == 0);
  BOOST_TEST(distance(beside, alone) == 0);
}

BOOST_AUTO_TEST_CASE(a_forked_child_can_use_threads) {
  const auto sum_on_threads = [] {
    std::atomic<std::size_t> sum = 0;
    parallel_for({.threads = 3}, 100, [&](std::size_t i) { sum += i; });
    return sum.load();
  };
  BOOST_TEST(sum_on_threads() == 4950U);
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGALRM, SIG_DFL);
    alarm(60);  // ends a child that hangs
    _exit(sum_on_threads() == 4950 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  BOOST_TEST(status == 0);
  BOOST_TEST(sum_on_threads() == 4950U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
