#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/cell_text.hpp"

// Rows of a table that only say more about its columns.

namespace semisup {

/// Whether it is what SurveyMonkey writes below a question.
bool is_answer_kind(std::string_view cell);

/// How many rows just below the header, which is the first of these, belong to it: one of units,
/// or the questions and codes that survey tools export.
std::size_t count_further_headers(std::span<const std::vector<std::string>> rows,
                                  const Blanks& blanks);

/// Whether it is the header again, as where files were joined.
bool repeats_header(std::span<const std::string_view> cells, std::span<const std::string> header);

}  // namespace semisup
