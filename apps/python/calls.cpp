#include "calls.hpp"

#include <pybind11/stl.h>

#include <condition_variable>
#include <future>
#include <mutex>
#include <semisup/error.hpp>
#include <set>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace semisup::python {
namespace {

namespace py = pybind11;

// The GIL guards both.
std::set<std::stop_source*> running_calls;
std::optional<std::thread::id> exiting_thread;

class RunningCall {
 public:
  RunningCall() { running_calls.insert(&stop); }
  ~RunningCall() { running_calls.erase(&stop); }
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;

  std::stop_source stop;
};

/// Python kills a daemon thread that wants the GIL after shutdown has begun, which aborts the
/// process if C++ is on its stack. So such threads are ended beforehand, by SystemExit.
void end_calls() {
  exiting_thread = std::this_thread::get_id();
  for (std::stop_source* stop : running_calls) stop->request_stop();
  while (!running_calls.empty()) {
    const py::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void leave_if_exiting() {
  if (!exiting_thread || exiting_thread == std::this_thread::get_id()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw py::error_already_set();
}

/// The latest word of each stage, on its way from the task's thread to the caller's.
class ProgressQueue {
 public:
  void push(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (!steps_.empty() && std::get<0>(steps_.back()) == progress.stage) steps_.pop_back();
    steps_.emplace_back(progress.stage, progress.done, progress.total);
  }

  void tell(const py::object& function) {
    std::unique_lock lock(mutex_);
    const auto steps = std::exchange(steps_, {});
    lock.unlock();
    for (const auto& [stage, done, total] : steps) function(stage, done, total);
  }

 private:
  std::mutex mutex_;
  std::vector<std::tuple<std::string, std::size_t, std::size_t>> steps_;
};

/// Where a task leaves an errand for its caller, or word that it has ended.
class Errands {
 public:
  void send(const std::function<void()>& errand) {
    std::unique_lock lock(mutex_);
    waiting_ = &errand;
    changed_.notify_all();
    changed_.wait(lock, [&] { return waiting_ == nullptr || closed_; });
    if (std::exchange(waiting_, nullptr) != nullptr) throw Cancelled();
  }

  /// Waits a moment, and does any errand. Tells whether more may come.
  bool serve() {
    const std::function<void()>* errand = nullptr;
    {
      const py::gil_scoped_release release;
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, std::chrono::milliseconds(50),
                        [&] { return waiting_ != nullptr || closed_; });
      if (waiting_ == nullptr) return !closed_;
      errand = waiting_;
    }
    (*errand)();
    const std::scoped_lock lock(mutex_);
    waiting_ = nullptr;
    changed_.notify_all();
    return true;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* waiting_ = nullptr;
  bool closed_ = false;
};

thread_local Errands* own_errands = nullptr;

}  // namespace

void on_callers_thread(const std::function<void()>& errand) { own_errands->send(errand); }

void run_apart(const Settings& settings, const std::function<void(const Context&)>& task) {
  leave_if_exiting();
  RunningCall call;
  ProgressQueue queue;
  Context context = settings.context;
  context.stop = call.stop.get_token();
  // OpenMP's limit, which threadpoolctl sets, belongs to the calling thread.
  context.threads = thread_count(context);
  if (!settings.progress.is_none())
    context.progress = [&](const Progress& progress) { queue.push(progress); };

  Errands errands;
  std::future<void> result = std::async(std::launch::async, [&] {
    const std::unique_ptr<Errands, void (*)(Errands*)> closing(own_errands = &errands,
                                                               [](Errands* it) { it->close(); });
    task(context);
  });
  try {
    for (bool done = false; !done;) {
      done = !errands.serve();
      leave_if_exiting();
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      queue.tell(settings.progress);
    }
  } catch (...) {
    call.stop.request_stop();
    errands.close();
    const py::gil_scoped_release release;
    result.wait();
    throw;
  }
  try {
    const py::gil_scoped_release release;
    result.get();
  } catch (const OptionError& error) {
    throw OptionError(error.message().text(settings.spelling));
  } catch (const DataError& error) {
    throw DataError(error.message().text(settings.spelling));
  }
}

void bind_calls(py::module_& core) {
  py::class_<Cache>(core, "Cache").def(py::init<>());
  py::class_<Settings>(core, "Context")
      .def(py::init([](std::uint64_t seed, std::optional<std::size_t> threads,
                       const std::optional<Cache>& cache, py::object progress, bool of_files) {
        return Settings{{.seed = seed, .threads = threads, .cache = cache.value_or(Cache())},
                        std::move(progress),
                        spelling_for(of_files)};
      }));
  py::module_::import("atexit").attr("register")(py::cpp_function(end_calls));
  py::module_::import("os").attr("register_at_fork")(
      py::arg("after_in_child") = py::cpp_function([] { running_calls.clear(); }));
}

}  // namespace semisup::python
