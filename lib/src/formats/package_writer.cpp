#include "formats/package_writer.hpp"

#include <fmt/format.h>

namespace semisup {
namespace {

std::string links_xml(std::span<const PackagePart> targets, std::string_view folder) {
  std::string links;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    links += fmt::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}"/>)", i + 1,
                         office_links, targets[i].link, targets[i].name.substr(folder.size()));
  }
  return R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)" +
         links + "</Relationships>";
}

std::string content_types_xml(std::span<const PackagePart> parts) {
  std::string types =
      R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
      R"(<Default Extension="rels" )"
      R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)";
  for (const PackagePart& part : parts) {
    types += fmt::format(
        R"(<Override PartName="/{}" )"
        R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
        part.name, part.content);
  }
  return types + "</Types>";
}

}  // namespace

ZipWriter pack_workbook(std::span<const PackagePart> parts) {
  ZipWriter archive;
  const auto add = [&](const std::string& name, std::string_view xml) {
    archive.start_entry(name);
    archive.write(R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)");
    archive.write(xml);
  };
  add("[Content_Types].xml", content_types_xml(parts));
  add("_rels/.rels", links_xml(parts.first(1), ""));
  add("xl/_rels/workbook.xml.rels", links_xml(parts.subspan(1), "xl/"));
  for (const PackagePart& part : parts) add(part.name, part.xml);
  return archive;
}

}  // namespace semisup
