#pragma once

#include <filesystem>
#include <optional>
#include <semisup/advice.hpp>

#include "io/table.hpp"

namespace semisup {

/// Where a sheet's own columns are in a table that is read back.
struct SheetColumns {
  std::size_t row;
  /// The user may have deleted one of these.
  std::optional<std::size_t> check;
  std::optional<std::size_t> why;

  /// Unset if the table is no sheet.
  static std::optional<SheetColumns> of(const Table& table);

  bool is_audit(const Row& line) const;
};

/// In a few words. `fit` is as for suggest().
std::string why_suggested(const Suggestion& suggestion, const Fit& fit);

/// Whether the file is a sheet, as far as it can be read.
bool is_sheet(const std::filesystem::path& file);
/// Also true of a pipe, which cannot be read twice.
bool may_be_sheet(const std::filesystem::path& file);

}  // namespace semisup
