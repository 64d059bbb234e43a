#include "files/outputs.hpp"

#include <algorithm>
#include <array>
#include <semisup/outputs.hpp>

#include "bytes/output_file.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "files/recognition.hpp"
#include "formats/parquet.hpp"

namespace semisup {
namespace {

std::string format_suffix(const std::filesystem::path& file) {
  return folded((file.extension() == ".gz" ? file.stem() : file).extension().string());
}

/// A table is CSV under any name but one that stands for another format.
void check_table_name(const std::filesystem::path& file, Output kind) {
  constexpr std::array others{".arff", ".arrow", ".bz2",    ".feather", ".h5",  ".hdf5",   ".html",
                              ".json", ".jsonl", ".libsvm", ".mat",     ".mtx", ".ndjson", ".npy",
                              ".npz",  ".ods",   ".orc",    ".parquet", ".pkl", ".pq",     ".rds",
                              ".svm",  ".xls",   ".xlsx",   ".xml",     ".xz",  ".zip",    ".zst"};
  if (kind == Output::predictions && names_parquet(file)) {
    parquet_module(file);
  } else if (std::ranges::count(others, format_suffix(file)) > 0 ||
             (kind == Output::sheet && delimiter_for(file) != ',')) {
    fail<OptionError>("{} cannot be written in the format of its name; {}", file.string(),
                      kind == Output::sheet   ? "a sheet is CSV, so end its name in .csv"
                      : kind == Output::table ? "end it in .csv or .tsv"
                                              : "end it in .csv, .tsv or .parquet");
  }
}

}  // namespace

char delimiter_for(const std::filesystem::path& file) {
  return format_suffix(file) == ".tsv" || format_suffix(file) == ".tab" ? '\t' : ',';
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
