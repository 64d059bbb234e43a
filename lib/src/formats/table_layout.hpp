#pragma once

#include "table/source.hpp"

namespace semisup {

/// Guesses from the first rows whatever the options leave open.
TableLayout find_layout(InputFile& file, const ReadOptions& options,
                        std::string_view comment_marks = {});

}  // namespace semisup
