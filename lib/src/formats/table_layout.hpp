#pragma once

#include "formats/grid.hpp"

namespace semisup {

/// Guesses from the first rows whatever the options leave open.
TableLayout find_layout(InputFile& file, const ReadOptions& options,
                        std::string_view comment_marks = {});
TableLayout find_layout(Grid& grid, const ReadOptions& options);

}  // namespace semisup
