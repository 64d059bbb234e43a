#include "formats/xml_package.hpp"

#include <expat.h>

#include <exception>

#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"

namespace semisup {
namespace {

std::string_view local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

/// Expat, with the visitor's exceptions carried past its C frames.
class XmlParser {
 public:
  XmlParser(const XmlPackage& package, XmlVisitor& visitor)
      : package_(package), visitor_(visitor), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), relay<&XmlParser::open>, relay<&XmlParser::close>);
    XML_SetCharacterDataHandler(parser_.get(), relay<&XmlParser::text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), relay<&XmlParser::refuse_document_type>);
  }

  /// No bytes end the document.
  void feed(std::string_view bytes) {
    since_event_ += bytes.size();
    const XML_Status status =
        XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty());
    if (error_) std::rethrow_exception(error_);
    if (status != XML_STATUS_OK)
      package_.fail_damaged(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    // Expat holds an unfinished tag, and may scan it anew with each feed.
    if (since_event_ > 4 * max_cell_bytes) package_.fail_damaged("a tag does not end");
  }

 private:
  template <auto handler, class... Arguments>
  static void relay(void* parser, Arguments... arguments) {
    XmlParser& self = *static_cast<XmlParser*>(parser);
    self.since_event_ = 0;
    if (self.error_) return;
    try {
      (self.*handler)(arguments...);
    } catch (...) {
      self.error_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void open(const char* name, const char** attributes) {
    if (++depth_ > max_nesting) package_.fail_damaged("its elements are nested too deep");
    visitor_.open(local_name(name), {attributes});
  }

  void close(const char* name) {
    --depth_;
    visitor_.close(local_name(name));
  }

  void text(const char* piece, int size) { visitor_.text({piece, piece + size}); }

  /// The standard forbids one, as its entities could expand without bound.
  void refuse_document_type(const char* /*name*/, const char* /*system*/, const char* /*public*/,
                            int /*internal*/) const {
    package_.fail_damaged("it declares a document type");
  }

  const XmlPackage& package_;
  XmlVisitor& visitor_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr error_;
  std::size_t depth_ = 0;
  std::size_t since_event_ = 0;
};

struct LinkList final : XmlVisitor {
  std::filesystem::path folder;
  std::vector<XmlPackage::Link> links;

  void open(std::string_view element, XmlAttributes attributes) override {
    if (element != "Relationship") return;
    const std::string_view type = attributes["Type"];
    links.push_back({std::string(attributes["Id"]), std::string(type.substr(type.rfind('/') + 1)),
                     (folder / attributes["Target"]).lexically_normal().relative_path()});
  }
};

std::string package_bytes(InputFile& file) {
  require_memory(file.stored_bytes(), "reading " + file.name(), "save the worksheet as CSV");
  return file.start(file.most_bytes());
}

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = names_and_values; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == name) return pair[1];
  }
  return {};
}

XmlPackage::XmlPackage(InputFile& file) : file_(file), archive_(package_bytes(file)) {
  if (!archive_.is_open()) fail_damaged("it is no whole zip archive");
}

std::vector<XmlPackage::Link> XmlPackage::links(const std::string& part) {
  const std::filesystem::path path = part;
  LinkList list;
  list.folder = path.parent_path();
  const std::string own = list.folder / "_rels" / (path.filename().string() + ".rels");
  if (archive_.find(own)) parse(own, list);
  return std::move(list.links);
}

void XmlPackage::parse(const std::string& part, XmlVisitor& visitor) {
  const std::optional<std::size_t> promised = archive_.find(part);
  if (!promised) fail_damaged("it lacks the part " + excerpt(part));
  count_unpacked(*promised);
  XmlParser parser(*this, visitor);
  std::string chunk(1 << 16, '\0');
  for (std::size_t done = 0;;) {
    const std::optional<std::size_t> count = archive_.read(chunk);
    if (!count || done + *count > *promised) fail_damaged(excerpt(part) + " cannot be unpacked");
    report_progress(file_.context(), {"reading", done += *count, *promised});
    parser.feed(std::string_view(chunk).substr(0, *count));
    if (*count == 0) return;
  }
}

void XmlPackage::count_unpacked(std::size_t bytes) {
  if (bytes > max_workbook_bytes - unpacked_) {
    fail("{} unpacks to more than the limit, {}; save the worksheet as CSV", name(),
         size_in_words(max_workbook_bytes));
  }
  unpacked_ += bytes;
}

void XmlPackage::fail_damaged(std::string_view cause) const {
  fail("{} is cut off, damaged or not an .xlsx workbook: {}", name(), cause);
}

}  // namespace semisup
