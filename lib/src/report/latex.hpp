#pragma once

#include <string>
#include <string_view>

#include "report/table.hpp"

// It all compiles with LaTeX's default fonts, and no package but booktabs.

namespace semisup::report {

/// Text that LaTeX shows as it is. For a letter that pdfLaTeX lacks, it shows the code point.
std::string latex_text(std::string_view text);

/// One float, or several if the table is too long. A table that is too wide goes on below itself.
std::string table_latex(const Table& table);

}  // namespace semisup::report
