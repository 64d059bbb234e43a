#pragma once

#include <memory>
#include <vector>

#include "formats/grid.hpp"
#include "formats/workbook_values.hpp"
#include "formats/xml_package.hpp"
#include "table/dictionary.hpp"

namespace semisup {

/// What a workbook's cells refer to by number.
struct WorkbookTables {
  TextList strings{};
  std::vector<NumberStyle> styles{};
  bool since_1904 = false;
};

TextList read_shared_strings(XmlPackage& package, const std::string& part);

/// Reads all of a worksheet's cells into memory. Its lines are its rows as a spreadsheet numbers
/// them, and its columns run from the first to the last that holds anything.
std::unique_ptr<Grid> read_worksheet(XmlPackage& package, const std::string& part,
                                     WorkbookTables tables);

}  // namespace semisup
