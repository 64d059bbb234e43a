#include "joins/shared_keys.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

void require_room_for_key(const DataRows& data) {
  require_memory(64.0 * data.count, "joining the labels by id",
                 "name the rows in the label file by a column called row alone");
}

bool is_measurement(std::string_view cell) {
  const double number = read_number(cell, '.').value_or(0);
  return number != std::floor(number);
}

/// Programs round numbers in their own ways.
bool cells_agree(std::string_view a, std::string_view b) {
  for (const char mark_a : {'.', ','}) {
    for (const char mark_b : {'.', ','}) {
      const double x = read_number(a, mark_a).value_or(NAN);
      if (std::abs(x - read_number(b, mark_b).value_or(NAN)) <= 0.01 * std::abs(x)) return true;
    }
  }
  return a.empty() || b.empty() || loose_spelling(a) == loose_spelling(b);
}

}  // namespace

RowKey key_of_column(const DataRows& data, std::size_t column) {
  require_room_for_key(data);
  RowKey key(data.table->names()[column]);
  data.table->for_each_row([&](const Row& row) { key.add(row.text(column)); });
  return key;
}

SharedKeys::SharedKeys(Table& file, std::size_t label, const DataRows& data)
    : file_(file), data_(data) {
  std::vector<Pair> other_ids;
  for (std::size_t i = 0; i < file.names().size(); ++i) {
    const std::string& name = file.names()[i];
    const std::optional<std::size_t> own =
        data.table != nullptr ? data.table->find(name) : std::nullopt;
    if (i == label || (own && own == data.label)) continue;
    if (is_among(name, {"row"}) && (!own || own != data.id)) {
      keys_.push_back({{i, {}}, RowKey(data.count), true});
    } else if (own) {
      shared_.push_back({i, own});
    } else if (data.id && !is_frame_index(file.header()[i])) {
      other_ids.push_back({i, data.id});
    }
  }
  add_keys(shared_);
  if (keys_.empty()) add_keys(other_ids);
}

void SharedKeys::add_keys(const std::vector<Pair>& pairs) {
  struct Candidate {
    Key key;
    /// The file's own values, and how many of them the data has.
    RowKey lines{""};
    std::size_t found = 0;
    bool has_words = false;
  };
  std::list<Candidate> candidates;
  for (const Pair& pair : pairs) {
    const bool is_id =
        pair.in_data == data_.id && data_.table->find(file_.names()[pair.in_file]) == data_.id;
    candidates.push_back({{pair, RowKey(data_.table->names()[*pair.in_data]), is_id}});
  }
  if (candidates.empty()) return;
  require_room_for_key(data_);
  data_.table->for_each_row([&](const Row& row) {
    candidates.remove_if([&](Candidate& candidate) {
      const std::string cell = row.text(*candidate.key.columns.in_data);
      candidate.key.rows.add(cell);
      return !candidate.key.binding && (!candidate.key.rows.is_unique() || is_measurement(cell));
    });
  });
  std::size_t lines = 0;
  file_.for_each_row([&](const Row& line) {
    if (line.blank()) return;
    ++lines;
    for (Candidate& candidate : candidates) {
      const std::string cell = line.text(candidate.key.columns.in_file);
      candidate.lines.add(cell);
      candidate.found += candidate.key.rows.find(cell) ? 1 : 0;
      candidate.has_words = candidate.has_words || (!cell.empty() && !parse_number(cell));
    }
  });
  for (Candidate& candidate : candidates) {
    const Key& key = candidate.key;
    const std::string& name = file_.names()[key.columns.in_file];
    // Small numbers, such as an annotator's or a score, are among the ids by chance.
    const bool may_name_rows =
        data_.table->find(name) ||
        (candidate.lines.is_unique() && (candidate.has_words || named_as_id(name)));
    // Ids that repeat are groups, and a file with a line for each row has them in order.
    const bool is_key = key.binding
                            ? key.rows.is_unique() || (keys_.empty() && lines != data_.count)
                            : may_name_rows && (lines == 0 || 2 * candidate.found > lines);
    if (is_key) keys_.push_back(std::move(candidate.key));
  }
}

std::size_t SharedKeys::row_of(const Row& line) const {
  const Key* first = nullptr;
  std::size_t row = 0;
  for (const Key& key : keys_) {
    const std::size_t column = key.columns.in_file;
    const std::string cell = line.text(column);
    if (cell.empty() || (!key.binding && !key.rows.find(cell))) continue;
    const std::size_t own = key.rows.require(file_, line, column);
    if (first != nullptr && own != row) {
      fail("{} names row {}, but the column {} names row {}; delete the one that is out of date",
           file_.sighting(line, column), row_number(own),
           excerpt(file_.names()[first->columns.in_file]), row_number(row));
    }
    first = &key;
    row = own;
  }
  return first != nullptr ? row : keys_[0].rows.require(file_, line, keys_[0].columns.in_file);
}

std::vector<std::string> SharedKeys::names() const {
  std::vector<std::string> names;
  names.reserve(keys_.size());
  for (const Key& key : keys_) names.push_back(file_.names()[key.columns.in_file]);
  return names;
}

std::vector<std::size_t> SharedKeys::sole_columns() const {
  std::vector<std::size_t> columns;
  for (const Key& key : keys_) {
    if (key.columns.in_data) columns.push_back(*key.columns.in_data);
  }
  if (columns.size() < shared_.size()) columns.clear();
  return columns;
}

void SharedKeys::check_order(std::size_t first) const {
  if (shared_.empty()) return;
  constexpr std::size_t most_lines = 1000;
  std::vector<std::vector<std::string>> lines;
  file_.for_each_row([&](const Row& line) {
    if (lines.size() < most_lines) lines.push_back(line.texts());
  });
  arma::uvec differences(shared_.size());
  std::size_t index = 0;
  data_.table->for_each_row([&](const Row& row) {
    const std::size_t line = index++ - first;
    for (std::size_t i = 0; i < shared_.size() && index > first && line < lines.size(); ++i) {
      differences[i] +=
          cells_agree(row.text(*shared_[i].in_data), lines[line][shared_[i].in_file]) ? 0 : 1;
    }
  });
  // A few cells may have been corrected, and a spreadsheet rewrites whole columns of dates.
  if (2 * arma::accu(5 * differences > lines.size()) < shared_.size()) return;
  fail(
      "{} does not list the rows in the data's order, as its column {} shows; give both an id, or "
      "the labels a column called row",
      file_.file(), excerpt(file_.names()[shared_[differences.index_max()].in_file]));
}

}  // namespace semisup
