#pragma once

#include <semisup/export.hpp>
#include <string_view>

namespace semisup {

/// The library's version, as major.minor.patch.
SEMISUP_API std::string_view version();

}  // namespace semisup
