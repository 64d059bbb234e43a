#pragma once

#include <string>
#include <vector>

#include "formats/package_writer.hpp"

namespace semisup::testing {

/// The XML of a workbook's parts, whose worksheets are rId1 and rId2.
struct WorkbookXml {
  std::string sheet;
  std::string strings = "<sst/>";
  std::string styles = "<styleSheet/>";
  std::string tabs = R"(<workbook><sheets><sheet name="Data" r:id="rId1"/></sheets></workbook>)";
  std::string second_sheet = "<worksheet/>";

  std::string packed() const {
    const std::vector<PackagePart> parts{
        {"xl/workbook.xml", "officeDocument", "sheet.main", tabs},
        {"xl/worksheets/a.xml", "worksheet", "worksheet", sheet},
        {"xl/worksheets/b.xml", "worksheet", "worksheet", second_sheet},
        {"xl/sharedStrings.xml", "sharedStrings", "sharedStrings", strings},
        {"xl/styles.xml", "styles", "styles", styles}};
    return pack_workbook(parts).finish("");
  }
};

}  // namespace semisup::testing
