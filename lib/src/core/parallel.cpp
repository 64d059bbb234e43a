#include "core/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <cmath>
#include <exception>
#include <map>
#include <mutex>

#include "core/host.hpp"
#include "core/progress.hpp"

namespace semisup {
namespace {

thread_local bool is_worker = false;

}  // namespace

std::size_t thread_count(const Context& context) {
  if (omp_in_parallel() != 0) return 1;
  const double usual = std::min<double>(host_thread_setting(), std::ceil(host_limits().cores));
  return threads_for_blas(context.threads.value_or(usual));
}

bool on_worker_thread() { return is_worker; }

void parallel_for(const Context& context, std::size_t count,
                  const std::function<void(std::size_t)>& task) {
  const std::size_t threads = std::min(thread_count(context), count);
  if (threads <= 1) {
    for (std::size_t i = 0; i < count; ++i) {
      check_stop(context);
      task(i);
    }
    return;
  }

  const SerialBlas serial_blas;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::map<std::size_t, std::exception_ptr> errors;
#pragma omp parallel num_threads(static_cast<int>(threads))
  {
    is_worker = omp_get_thread_num() != 0;
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        check_stop(context);
        task(i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        errors[i] = std::current_exception();
      }
    }
    is_worker = false;
  }
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
}

void parallel_in_order(const Context& context, std::size_t count,
                       const std::function<std::function<void()>(std::size_t)>& task) {
  std::mutex mutex;
  std::map<std::size_t, std::function<void()>> waiting;
  std::size_t next = 0;
  parallel_for(context, count, [&](std::size_t i) {
    std::function<void()> finish = task(i);
    const std::scoped_lock lock(mutex);
    waiting[i] = std::move(finish);
    while (auto ready = waiting.extract(next)) {
      ready.mapped()();
      ++next;
    }
  });
}

}  // namespace semisup
