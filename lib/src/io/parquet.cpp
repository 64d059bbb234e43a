#include "core/fail.hpp"
#include "io/frame.hpp"

namespace semisup {

std::unique_ptr<Source> parquet_source(InputFile& file) {
  fail("{} is a Parquet file; save it as CSV", file.name());
}

}  // namespace semisup
