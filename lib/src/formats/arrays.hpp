#pragma once

#include <cstddef>
#include <functional>

#include "bytes/input_file.hpp"
#include "core/parallel.hpp"
#include "formats/array_header.hpp"

namespace semisup {

ArrayHeader read_array_header(InputFile& file);

/// Calls visit(bytes, first, count) for runs of those of the array's items, in the file's order.
void for_each_run(InputFile& file, const ArrayHeader& header, Block items,
                  const std::function<void(const char*, std::size_t, std::size_t)>& visit);

}  // namespace semisup
