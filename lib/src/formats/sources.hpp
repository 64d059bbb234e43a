#pragma once

#include <memory>
#include <semisup/dataset.hpp>

#include "bytes/input_file.hpp"
#include "table/source.hpp"

namespace semisup {

/// Null unless the format is one of tables. The file must outlive the source.
std::unique_ptr<Source> open_source(InputFile& file, Format format, const ReadOptions& options);

/// Tells the format from the file's first bytes and its name. Throws for a known other format. If
/// the file is text, it is decoded from the `encoding` from then on.
Format detect_format(InputFile& file, const std::optional<std::string>& encoding = {});

/// What the ending of a name stands for, in any letter case and before any .gz; else `automatic`.
Format format_of_name(const std::filesystem::path& file);
std::string format_suffix(const std::filesystem::path& file);

/// Whether it is a table that names its own columns, as delimited text may not.
inline bool has_own_columns(Format format) {
  return format == Format::arff || format == Format::parquet || format == Format::xlsx ||
         format == Format::json_lines;
}

/// The file must outlive the source. Lines that start with one of `comment_marks` are skipped.
std::unique_ptr<Source> delimited_source(InputFile& file, const ReadOptions& options,
                                         std::string_view comment_marks = {});
std::unique_ptr<Source> json_lines_source(InputFile& file);
/// It holds the whole worksheet in memory.
std::unique_ptr<Source> workbook_source(InputFile& file, const ReadOptions& options);
std::unique_ptr<Source> arff_source(InputFile& file);
std::unique_ptr<Source> parquet_source(InputFile& file, const ReadOptions& options);
/// The same, but it holds only a few thousand rows at a time. The file must be a plain one.
std::unique_ptr<Source> streamed_parquet_source(InputFile& file, const ReadOptions& options);

}  // namespace semisup
