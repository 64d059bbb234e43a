#include "formats/csv_cell.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "core/text.hpp"

namespace semisup {
namespace {

bool runs_as_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  std::string bare(trim(text));
  if (bare.find_first_of("=+-@") != 0 || bare == "+" || bare == "-") return false;
  std::ranges::replace(bare, ',', '.');
  return !parse_number(bare);
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = (runs_as_formula(text) ? "'" : "") + std::string(text);
  // A spreadsheet may be set to split at semicolons or tabs as well.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && runs_as_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace semisup
