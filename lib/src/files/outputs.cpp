#include <semisup/outputs.hpp>
#include <semisup/sheet.hpp>

#include "bytes/output_file.hpp"
#include "formats/parquet.hpp"
#include "files/sheet.hpp"

namespace semisup {

void check_output(const std::filesystem::path& file) {
  if (is_sheet(file)) check_holds_no_labels(file);
  if (names_parquet(file)) parquet_module(file);
  // A draft that is never committed. Opening a pipe would end it for its reader.
  if (!std::filesystem::is_fifo(file)) const OutputFile trial(file);
}

}  // namespace semisup
