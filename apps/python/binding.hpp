#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <armadillo>
#include <future>

#include "core/parallel.hpp"

namespace semisup::python {

namespace py = pybind11;

template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

template <class Number>
arma::Col<Number> to_vector(const py::object& values) {
  const Array<Number> array(values);
  return {array.data(), static_cast<arma::uword>(array.size())};
}

/// Runs `task` without the GIL. Python runs signal handlers only on its main thread, so the task
/// gets a thread of its own, and is stopped if a handler raises, as Ctrl-C's does.
template <class Task>
auto interruptibly(Context context, const Task& task) {
  std::stop_source stop;
  context.stop = stop.get_token();
  // OpenMP's limit, which threadpoolctl sets, belongs to the calling thread.
  context.threads = thread_count(context);
  const py::gil_scoped_release release;
  auto result = std::async(std::launch::async, task, context);
  while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const py::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    throw py::error_already_set();
  }
  return result.get();
}

}  // namespace semisup::python
