#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bytes/zip_archive.hpp"

namespace semisup {

inline constexpr std::string_view office_links =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The zip comment of our own workbooks. A program that saves one again drops it.
inline constexpr const char* own_package_comment = "Written by semisup";

struct PackagePart {
  std::string name;
  /// The last words of the type of a link to it, and of its content type.
  std::string_view link;
  std::string_view content;
  /// Without its declaration.
  std::string xml;
};

/// The archive of an .xlsx file, in which more may be written to the last part. The first is the
/// workbook, which links to the others as rId1, rId2 and so on.
ZipWriter pack_workbook(std::span<const PackagePart> parts);

}  // namespace semisup
