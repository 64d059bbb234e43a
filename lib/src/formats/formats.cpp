#include <algorithm>
#include <array>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/array_header.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

void refuse_foreign_formats(std::string_view start, const std::string& file) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> signatures{{
      {"\xD0\xCF\x11\xE0",
       "an .xls workbook, or one with a password; save it as .xlsx, without a password"},
      {"ARROW1", "an Arrow or Feather file; save it as Parquet or CSV"},
      {"\x89HDF", "an HDF5 file; save it as CSV or .npy"},
      {"BZh91AY", "compressed with bzip2; decompress it first"},
      {"\xFD\x37zXZ", "compressed with xz; decompress it first"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; decompress it first"},
      {"semisup model ", "a model, not data"},
  }};
  for (const auto& [signature, what] : signatures) {
    if (start.starts_with(signature)) fail("{} is {}", file, what);
  }
}

std::string_view after_comments(std::string_view text, char mark) {
  while (text = trim(text), text.starts_with(mark)) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  return text;
}

/// Text that would otherwise pass for a table of one column, or for one with a title.
void refuse_foreign_text(std::string_view start, const std::string& file) {
  if (trim(start).starts_with("```")) {
    fail("{} starts with a Markdown code fence; delete the first and the last line, of ```", file);
  }
  constexpr std::string_view mark = "__label__";
  for (std::size_t at = 0; (at = start.find(mark, at)) != std::string_view::npos;
       at += mark.size()) {
    // In a table, a delimiter follows the label.
    const std::size_t end = std::min(start.find_first_of(" ,;|\t\r\n", at), start.size());
    const std::string_view after = start.substr(end, 2);
    if ((at == 0 || start[at - 1] == '\n') && after.starts_with(' ') && after != " ,") {
      fail(
          "{} is in fastText's format, with __label__ before a text; save it as CSV with the "
          "columns text and label",
          file);
    }
  }
}

/// Whether it starts with these signs, with any spaces between them.
bool starts_like_json(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(signs, [&](char sign) {
    text = trim(text);
    return drop_prefix(text, {&sign, 1});
  });
}

/// Whether the first line that is no comment reads "label 3:0.5 …" or "label qid:1 …".
bool starts_like_libsvm(std::string_view text) {
  text = after_comments(text, '#');
  const std::string_view line = text.substr(0, text.find_first_of("\r\n#"));
  const std::size_t gap = line.find_first_of(" \t");
  if (gap == std::string_view::npos || line.find_first_of(",;") != std::string_view::npos) {
    return false;
  }
  const std::string_view label = line.substr(0, std::min(gap, line.find(':')));
  const std::string_view rest = trim(line.substr(gap));
  const std::string_view index = rest.substr(0, rest.find(':'));
  return (label == "?" || parse_number(label)) && index != rest &&
         (index == "qid" || index == "cost" || parse_number(index));
}

}  // namespace

std::string format_suffix(const std::filesystem::path& file) {
  const std::filesystem::path name = folded(file.filename().string());
  return (name.extension() == ".gz" ? name.stem() : name).extension();
}

Format format_of_name(const std::filesystem::path& file) {
  static const std::map<std::string, Format> endings{
      {".csv", Format::table},        {".tsv", Format::table},
      {".arff", Format::arff},        {".svm", Format::libsvm},
      {".libsvm", Format::libsvm},    {".svmlight", Format::libsvm},
      {".jsonl", Format::json_lines}, {".ndjson", Format::json_lines},
      {".xlsx", Format::xlsx},        {".parquet", Format::parquet}};
  const auto found = endings.find(format_suffix(file));
  return found != endings.end() ? found->second : Format::automatic;
}

Format detect_format(InputFile& file, const std::optional<std::string>& encoding) {
  std::string bytes = file.start(max_array_header_bytes);
  refuse_foreign_formats(bytes, file.name());
  if (bytes.starts_with("PK\x03\x04")) return Format::xlsx;
  if (bytes.starts_with("PAR1\x15")) return Format::parquet;
  if (bytes.starts_with(npy_magic)) return Format::npy;
  if (bytes.starts_with(std::string_view("\0\0", 2))) return Format::idx;
  const Format named = format_of_name(file.name());
  if (named == Format::parquet || named == Format::xlsx) return named;

  if (encoding) {
    file.decode_from(*encoding);
    bytes = file.start(max_array_header_bytes);
  } else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    fail("{} is UTF-16 text; save it as \"CSV UTF-8\", or add {}", file.name(),
         option("encoding", "utf-16"));
  }
  std::string_view start = bytes;
  drop_prefix(start, byte_order_mark);
  if (starts_like_json(start, "[{\"")) {
    fail(
        "{} is one JSON list; write each of its objects on a line of its own, as `jq -c '.[]'` "
        "does",
        file.name());
  }
  if (named == Format::libsvm || named == Format::json_lines) return named;
  if (named != Format::table && starts_like_json(start, "{\"")) return Format::json_lines;
  if (named == Format::arff || folded(after_comments(start, '%').substr(0, 9)) == "@relation") {
    return Format::arff;
  }
  refuse_foreign_text(start, file.name());
  if (named == Format::table) return Format::table;
  return starts_like_libsvm(start) ? Format::libsvm : Format::table;
}

std::unique_ptr<Source> open_source(InputFile& file, Format format, const ReadOptions& options) {
  if (format == Format::xlsx) return workbook_source(file, options);
  if (format == Format::json_lines) return json_lines_source(file);
  if (format == Format::arff) return arff_source(file);
  if (format == Format::parquet) return parquet_source(file, options);
  return format == Format::table ? delimited_source(file, options) : nullptr;
}

}  // namespace semisup
