#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// What a column's name says of it, in any letter case.

namespace semisup {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names);
bool has_part_among(std::string_view name, std::initializer_list<std::string_view> parts);
/// Whether one of an option's names, as they were typed, means this column.
bool is_named_in(const std::vector<std::string>& names, std::string_view name);

/// Whether a column of this name holds the labels unless the caller says otherwise.
bool is_label_name(std::string_view name);

/// top_1, top_1_confidence and so on, as in predictions.
bool is_top_name(std::string_view name);

/// As pandas and R head their row numbers.
bool is_frame_index(std::string_view name);

/// id, "Sample ID", user_id, id_number, PassengerId, and the index that pandas and R write.
bool named_as_id(std::string_view name, bool is_first = false);

}  // namespace semisup
