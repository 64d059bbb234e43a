#pragma once

#include <fmt/format.h>

#include <semisup/error.hpp>
#include <utility>

#include "core/remark.hpp"

namespace semisup {

/// Throws an error with a formatted message.
template <class Kind = DataError, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Kind(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace semisup
