#pragma once

#include <cstdint>
#include <memory>

// The structs of the Arrow C data and stream interfaces, whose layout their specification fixes.
// It asks each user to declare them, under these guards.

// NOLINTBEGIN(readability-identifier-naming)
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif
#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
// NOLINTEND(readability-identifier-naming)

namespace semisup {

/// Releases one of Arrow's structs when it goes out of scope.
template <class Struct>
auto releasing(Struct& held) {
  const auto release = [](Struct* it) {
    if (it->release != nullptr) it->release(it);
  };
  return std::unique_ptr<Struct, decltype(release)>(&held, release);
}

}  // namespace semisup
