#pragma once

#include <string>
#include <string_view>

namespace semisup {

/// A user's text as one CSV cell, quoted if need be. Text that a spreadsheet would run as a
/// formula gets a leading apostrophe; a number such as -1 or -0.7% stays as it is.
std::string csv_cell(std::string_view text);

/// Without the spaces, no-break ones too, and the line breaks around it.
std::string_view strip_spaces(std::string_view cell);

/// Takes off the apostrophe that csv_cell() puts before a formula.
std::string_view without_formula_guard(std::string_view cell);

}  // namespace semisup
