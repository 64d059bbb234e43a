#include "files/outputs.hpp"

#include <algorithm>
#include <array>
#include <semisup/outputs.hpp>

#include "bytes/output_file.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "files/recognition.hpp"
#include "formats/parquet.hpp"
#include "formats/sources.hpp"
#include "formats/workbook_writer.hpp"

namespace semisup {
namespace {

/// A table is CSV under any name but one that stands for another format.
void check_table_name(const std::filesystem::path& file, Output kind) {
  constexpr std::array others{".arff", ".arrow",   ".bz2",  ".feather", ".h5",  ".hdf5", ".html",
                              ".json", ".libsvm",  ".mat",  ".mtx",     ".npy", ".npz",  ".ods",
                              ".orc",  ".parquet", ".pkl",  ".pq",      ".rds", ".svm",  ".xls",
                              ".xlsb", ".xlsm",    ".xlsx", ".xml",     ".xz",  ".zip",  ".zst"};
  // These two are compressed within, and take no .gz.
  if (folded(file.extension().string()) == ".xlsx") return;
  if (kind == Output::predictions && names_parquet(file)) {
    parquet_module(file);
  } else if (std::ranges::count(others, format_suffix(file)) > 0) {
    fail<OptionError>(
        "{} cannot be written in the format of its name; end it in .csv, .tsv, {}", file.string(),
        kind == Output::predictions ? ".jsonl, .xlsx or .parquet" : ".jsonl or .xlsx");
  }
}

}  // namespace

char delimiter_for(const std::filesystem::path& file) {
  return format_suffix(file) == ".tsv" || format_suffix(file) == ".tab" ? '\t' : ',';
}

void check_rows_fit(const std::filesystem::path& file, std::size_t rows) {
  if (format_of_name(file) == Format::xlsx) require_worksheet_room(file, rows);
}

void check_output(const std::filesystem::path& file, Output kind, bool force) {
  if (kind == Output::predictions || kind == Output::sheet || kind == Output::table) {
    check_table_name(file, kind);
  }
  if (!force && !is_replaceable(file, kind)) {
    fail(
        "{} is not semisup's own untouched output of this kind, so it is not overwritten; choose "
        "another name, or replace it with {}",
        file.string(), option("force"));
  }
  // A draft that is never committed. Opening a pipe would end it for its reader.
  if (!std::filesystem::is_fifo(file)) const OutputFile trial(file);
}

void write_output(const std::filesystem::path& file, Output kind, std::string_view bytes,
                  bool force) {
  check_output(file, kind, force);
  write_file(file, bytes, kind);
}

}  // namespace semisup
