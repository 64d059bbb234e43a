#pragma once

#include "joins/shared_keys.hpp"
#include "joins/written_labels.hpp"

namespace semisup {

/// Joins the labels in ReadOptions::label_files, if there are any, with the data's own. A member of
/// a team reads only its own share of an array.
JoinedLabels join_label_files(const DataRows& data, WrittenLabels own, const ReadOptions& options,
                              const Context& context, const Team& team = {});

}  // namespace semisup
