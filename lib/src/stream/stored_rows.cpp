#include "stream/stored_rows.hpp"

#include <algorithm>
#include <semisup/error.hpp>

#include "reading/readers.hpp"

namespace semisup {

std::unique_ptr<StoredRows> open_stored(const std::vector<std::filesystem::path>& files,
                                        const ReadOptions& options, const Team& team,
                                        const Context& context) {
  // A pipe can be read only once.
  const auto is_file = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return path != "-" && std::filesystem::is_regular_file(path, ignored);
  };
  if (files.empty() || !std::ranges::all_of(files, is_file)) return nullptr;
  check_read_options(options);
  try {
    if (auto arrays = stored_arrays(files, options, team, context)) return arrays;
    return stored_tables(files, options, context);
  } catch (const DataError&) {
    if (team.size() > 1) throw;
    return nullptr;  // the usual reader says what is wrong
  }
}

}  // namespace semisup
