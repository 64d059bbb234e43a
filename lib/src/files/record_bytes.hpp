#pragma once

#include <string>
#include <string_view>

#include "core/record.hpp"

namespace semisup {

/// Appends a record in the encoding that docs/formats.md describes.
void encode_record(const Record& record, std::string& bytes);

/// Throws DataError unless the bytes are exactly one record. No size in them is trusted.
Record decode_record(std::string_view bytes);

}  // namespace semisup
