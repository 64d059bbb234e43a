#pragma once

#include <optional>
#include <semisup/dataset.hpp>
#include <string_view>

namespace semisup {

/// Column::first_year, unless a model says otherwise.
constexpr int spreadsheets_first_year = 1930;

/// Whether it starts like 2024-01-31, 31.1.24 or 12:30, or is a date with the name of its month.
bool is_date_or_time(std::string_view text);

/// The days since 1970 began, of a date, a date with a time, or a time alone. A date that starts
/// with a year of four digits, or names its month, is always read; any other, only if `order` says
/// how.
std::optional<double> read_date(std::string_view text, DateOrder order,
                                int first_year = spreadsheets_first_year);

}  // namespace semisup
