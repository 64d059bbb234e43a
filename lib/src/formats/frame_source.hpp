#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "table/dictionary.hpp"
#include "table/source.hpp"

namespace semisup {

/// A column in memory. It holds either numbers or texts.
struct FrameColumn {
  std::string name;
  CellType type = CellType::unknown;
  /// One for each row, with NaN for a gap; or, of lists, all their numbers end to end.
  std::vector<double> numbers{};
  /// Of lists: where each row's starts, and where the last one ends. A gap is an empty list.
  std::vector<std::size_t> starts{0};
  /// One for each row, unless there are codes. A gap is empty.
  TextList texts{};
  /// Each row's place among the texts.
  std::vector<Code> codes{};
};

/// A data frame: a table whose columns have types.
struct FrameData {
  /// For messages.
  std::string name;
  std::size_t rows = 0;
  std::vector<FrameColumn> columns{};
  /// TableLayout::unreadable.
  std::vector<std::string> unreadable{};
};

/// Throws if the frame has no columns, or a text that a file could not hold.
std::unique_ptr<Source> frame_source(FrameData frame, Context context);

/// Copies a stream of record batches, and releases it. Dates and times become text, as in a file.
/// If there is a `take`, it gets each batch until it returns false, and the result has no rows.
FrameData import_arrow(ArrowArrayStream& stream, std::string name, const Context& context,
                       const std::function<bool(FrameData)>& take = {});

}  // namespace semisup
