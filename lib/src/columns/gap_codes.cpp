#include "columns/gap_codes.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace semisup {
namespace {

bool stands_apart(double code, const ColumnSurvey& column) {
  const double range = column.most_other - column.least_other;
  if (range <= 0) return false;
  if (code < 0) return column.least_other >= 0 || column.least_other - code > range;
  // Sizes and amounts have long tails, and are often capped at 99999.
  return code - column.most_other > 5 * range;
}

}  // namespace

std::vector<std::optional<double>> find_gap_codes(const std::vector<const ColumnSurvey*>& columns,
                                                  const std::vector<std::string>& literal) {
  std::map<double, std::size_t> counts;
  for (const ColumnSurvey* column : columns) {
    for (const auto& [code, count] : column->nines)
      counts[code] += stands_apart(code, *column) ? count : 0;
  }
  for (const std::string& text : literal) counts.erase(parse_number(text).value_or(0));
  std::erase_if(counts, [](const auto& entry) { return entry.second < 2; });

  std::vector<std::optional<double>> codes(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ColumnSurvey& column = *columns[i];
    std::size_t most = 0;
    for (const auto& [code, count] : counts) {
      const std::size_t own = column.nines.contains(code) ? column.nines.at(code) : 0;
      // New rows may bring the table's code to another column, but 999 may be a real value there.
      if (!stands_apart(code, column) || (codes[i] && own <= most) || (own == 0 && code > 0))
        continue;
      codes[i] = code;
      most = own;
    }
  }
  return codes;
}

}  // namespace semisup
