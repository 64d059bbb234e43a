#pragma once

#include "joins/class_names.hpp"

// A marker is what stands in the place of a label for a row that has none.

namespace semisup {

/// Whether some data has it for one, as with -1, unknown and none.
bool may_be_marker(std::string_view text);

/// The places of the spellings that are labels. Throws if one could be either.
std::vector<std::size_t> without_markers(const Spellings& spellings, const ReadOptions& options,
                                         Remarks& notes, Remarks& warnings);

/// What that says of a marker in ReadOptions::unlabeled that no label has.
Remark unused_marker_warning(const std::string& marker);

}  // namespace semisup
