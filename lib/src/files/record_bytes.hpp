#pragma once

#include <string>
#include <string_view>

#include "core/record.hpp"

namespace semisup {

// A model file is the line "semisup model 3", one record, and the XXH3 64-bit hash of both.
// Integers and floats are 64-bit and little-endian. A text is its length and its bytes. A record is
// its kind as a text, a count, and that many entries: a name as a text, a type byte, and the value.
//
//   n, t   A float; a text.
//   T, R   A count, then that many texts; or records.
//   m, i   Rows and columns, then floats; or integers; column by column.
//   s      Rows and columns, then the column starts, row indices and values of a compressed sparse
//          matrix.
//   =      The offset, from the start of the outermost record, of an earlier m or s value that this
//          one equals. A value is repeated at most 32 times. Not in format 1.

/// Appends a record.
void encode_record(const Record& record, std::string& bytes);

/// Throws DataError unless the bytes are exactly one record. No size in them is trusted.
Record decode_record(std::string_view bytes);

}  // namespace semisup
