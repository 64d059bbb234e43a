#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <optional>
#include <semisup/context.hpp>

#include "spelling.hpp"

// Running the library's calls so that Python stays alive beside them.

namespace semisup::python {

/// A Context, with a Python function for its progress or None, and the words for its messages.
struct Settings {
  Context context{};
  pybind11::object progress = pybind11::none();
  Spelling spelling = spelling_for(false);
};

/// Runs `task` without the GIL. Python runs signal handlers only on its main thread, so the task
/// gets a thread of its own, and is stopped if a handler raises, as Ctrl-C's does. It must not
/// touch Python's objects.
void run_apart(const Settings& settings, const std::function<void(const Context&)>& task);

/// From the thread of such a task: has the caller's thread do the errand, with the GIL, and waits.
/// If the errand throws, the task is cancelled, and the caller gets the error.
void on_callers_thread(const std::function<void()>& errand);

/// run_apart() for a task with a result.
template <class Task>
auto interruptibly(const Settings& settings, const Task& task) {
  std::optional<decltype(task(settings.context))> result;
  run_apart(settings, [&](const Context& context) { result.emplace(task(context)); });
  return std::move(*result);
}

void bind_calls(pybind11::module_& core);

}  // namespace semisup::python
