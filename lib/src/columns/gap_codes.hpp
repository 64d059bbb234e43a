#pragma once

#include <optional>
#include <vector>

#include "columns/column_survey.hpp"

namespace semisup {

/// For each of these columns of numbers, the code that marks its gaps: a number such as -999 that
/// the table repeats, and that lies far from all else in the column. Those in `literal` are none.
std::vector<std::optional<double>> find_gap_codes(const std::vector<const ColumnSurvey*>& columns,
                                                  const std::vector<std::string>& literal);

}  // namespace semisup
