#include "core/blas.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "core/fail.hpp"
#include "core/host.hpp"

extern "C" {
int openblas_get_num_threads();
void openblas_set_num_threads(int threads);
int openblas_get_parallel();
void* blas_memory_alloc(int position);
void blas_memory_free(void* buffer);
}

namespace semisup {
namespace {

struct BlasState {
  std::mutex mutex;
  std::recursive_mutex turns;
  int holders = 0;
  int host_threads = 1;
  /// Those that OpenBLAS is known to have mapped. It keeps them for later calls.
  std::size_t buffers = 0;
} blas;

thread_local int serial_depth = 0;
thread_local int host_omp_threads = 1;

/// A build without threads has no locks around its buffers.
bool is_thread_safe() { return openblas_get_parallel() != 0; }

/// OpenBLAS maps a buffer for each thread that is in it, and retries for ever if that fails. So
/// under `ulimit -v` it is made to map them while there is room. Returns how many there are.
std::size_t map_buffers(std::size_t wanted) {
  constexpr double buffer = 129 << 20;
  constexpr double stack_and_heap = 72 << 20;
  const double limit = address_space_limit();
  if (std::isinf(limit) || wanted <= blas.buffers) return wanted;
  // Further threads get at most a quarter of the limit, since the data needs the rest.
  wanted = std::min<double>(wanted, 1 + limit / 4 / (buffer + stack_and_heap));
  if (wanted <= blas.buffers) return blas.buffers;
  std::vector<void*> held;
  held.reserve(wanted);
  while (held.size() < wanted &&
         limit - address_space_used() > buffer + stack_and_heap * held.size()) {
    held.push_back(blas_memory_alloc(0));
  }
  std::ranges::for_each(held, blas_memory_free);
  return blas.buffers = std::max(blas.buffers, held.size());
}

/// A child of fork() has no other threads, but GCC's OpenMP would wait for them. So they are
/// dismissed first, and the next parallel region starts new ones.
[[maybe_unused]] const int fork_handlers = pthread_atfork(
    [] {
      omp_pause_resource_all(omp_pause_soft);
      blas.mutex.lock();
    },
    [] { blas.mutex.unlock(); },
    [] {
      blas.mutex.unlock();
      // A thread that the child lacks may have had its turn.
      if (serial_depth == 0) std::construct_at(&blas.turns);
    });

}  // namespace

SerialBlas::SerialBlas() {
  if (!is_thread_safe()) turn_ = std::unique_lock(blas.turns);
  const std::scoped_lock lock(blas.mutex);
  if (map_buffers(1) == 0) {
    fail("the memory limit of {:.0f} MB (ulimit -v) leaves no room for linear algebra; raise it",
         address_space_limit() / 1e6);
  }
  // An OpenBLAS that is built on OpenMP follows the calling thread's setting, and changes it.
  if (serial_depth++ == 0) host_omp_threads = omp_get_max_threads();
  if (blas.holders++ == 0) {
    blas.host_threads = openblas_get_num_threads();
    openblas_set_num_threads(1);
  }
  omp_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::scoped_lock lock(blas.mutex);
  if (--blas.holders == 0) openblas_set_num_threads(blas.host_threads);
  if (--serial_depth == 0) omp_set_num_threads(host_omp_threads);
}

std::size_t host_thread_setting() {
  return serial_depth > 0 ? host_omp_threads : omp_get_max_threads();
}

std::size_t threads_for_blas(std::size_t wanted) {
  if (wanted <= 1 || !is_thread_safe()) return 1;
  const std::scoped_lock lock(blas.mutex);
  return std::max<std::size_t>(1, map_buffers(wanted));
}

}  // namespace semisup
