#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bytes/input_file.hpp"
#include "bytes/zip_archive.hpp"

namespace semisup {

/// Those of one XML element, by their names without a prefix.
struct XmlAttributes {
  const char** names_and_values;

  /// Empty if it is absent.
  std::string_view operator[](std::string_view name) const;
};

/// Gets the elements of a document in order, by their names without a prefix.
class XmlVisitor {
 public:
  virtual ~XmlVisitor() = default;
  virtual void open(std::string_view /*element*/, XmlAttributes /*attributes*/) {}
  virtual void close(std::string_view /*element*/) {}
  /// One text may come in several pieces.
  virtual void text(std::string_view /*piece*/) {}
};

/// A zip archive of XML parts that link to one another, as in ECMA-376, part 2. Every failure
/// throws DataError.
class XmlPackage {
 public:
  struct Link {
    std::string id;
    /// The last word of its type, such as "worksheet".
    std::string type;
    std::string part;
  };

  /// It refers to the file.
  explicit XmlPackage(InputFile& file);

  const std::string& name() const { return file_.name(); }
  bool has_comment(std::string_view comment) const { return archive_.has_comment(comment); }
  /// Those of a part, or with no name those of the whole package.
  std::vector<Link> links(const std::string& part = {});
  void parse(const std::string& part, XmlVisitor& visitor);

  /// Counts bytes toward the limit on the unpacked size. parse() counts those of its part.
  void count_unpacked(std::size_t bytes);
  [[noreturn]] void fail_damaged(std::string_view cause) const;

 private:
  InputFile& file_;
  ZipReader archive_;
  std::size_t unpacked_ = 0;
};

}  // namespace semisup
