#include "formats/csv_cell.hpp"

#include <iomanip>
#include <sstream>

#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

constexpr std::string_view formula_signs = "=+-@";

bool runs_as_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = trim(text);
  return text.find_first_of(formula_signs) == 0 && text != "+" && text != "-" &&
         !read_number(text, '.') && !read_number(text, ',');
}

}  // namespace

std::string csv_cell(std::string_view text) {
  // Text that already looks guarded gets another guard, as reading takes one off.
  const bool guarded = runs_as_formula(text) || without_formula_guard(text) != text;
  std::string cell = (guarded ? "'" : "") + std::string(text);
  // A spreadsheet may be set to split at semicolons or tabs as well.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string_view strip_spaces(std::string_view cell) {
  constexpr std::string_view no_break = "\u00A0";
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
  };
  while (!cell.empty()) {
    if (is_space(cell.front())) {
      cell.remove_prefix(1);
    } else if (is_space(cell.back())) {
      cell.remove_suffix(1);
    } else if (cell.starts_with(no_break)) {
      cell.remove_prefix(no_break.size());
    } else if (cell.ends_with(no_break)) {
      cell.remove_suffix(no_break.size());
    } else {
      break;
    }
  }
  return cell;
}

std::string_view without_formula_guard(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of('\'');
  const bool guarded =
      start > 0 && start < cell.size() && formula_signs.find(cell[start]) != std::string_view::npos;
  return cell.substr(guarded ? 1 : 0);
}

}  // namespace semisup
