#pragma once

#include <cstddef>
#include <mutex>

// Living with whichever OpenBLAS and OpenMP the host program has.

namespace semisup {

/// Holds OpenBLAS to one thread, since its pool and OpenMP's fight for the cores, and restores the
/// host program's settings afterwards. Every public entry point that computes makes one. Throws
/// DataError if the address space has no room for OpenBLAS to work in.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

 private:
  /// Held only with an OpenBLAS that is not thread-safe.
  std::unique_lock<std::recursive_mutex> turn_;
};

/// The host's OpenMP setting for this thread, such as OMP_NUM_THREADS, even within a SerialBlas.
std::size_t host_thread_setting();

/// How many of `wanted` threads can call OpenBLAS at once; at least 1.
std::size_t threads_for_blas(std::size_t wanted);

}  // namespace semisup
