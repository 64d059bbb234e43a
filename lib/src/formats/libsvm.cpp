#include "formats/libsvm.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"

// A line is: label [qid:n] index:value … [# comment]

namespace semisup {
namespace {

using SparseEntry = std::pair<arma::uword, double>;

/// The matrix in compressed form, with the file's own indices.
struct SparseRows {
  std::vector<arma::uword> indices;
  std::vector<double> values;
  std::vector<arma::uword> starts{0};
  /// Entries that are written as zero count here too.
  arma::uword least_index = max_file_features;
  arma::uword most_index = 0;
  std::size_t beyond_model = 0;
};

std::string_view take_token(std::string_view& line) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
  const auto begin = std::ranges::find_if_not(line, is_space);
  const auto end = std::find_if(begin, line.end(), is_space);
  line = {end, line.end()};
  return {begin, end};
}

SparseEntry parse_entry(std::string_view token, const Place& place) {
  SparseEntry entry;
  const char* begin = std::to_address(token.begin());
  const char* end = begin + token.size();
  const auto [colon, error] = std::from_chars(begin, end, entry.first);
  if (error == std::errc::result_out_of_range || entry.first > max_file_features) {
    fail("{}: the index in {} is beyond the limit, {}", place.text(), excerpt(token),
         max_file_features);
  }
  const bool has_index = error == std::errc{} && colon != end && *colon == ':';
  const std::optional<double> value = has_index ? parse_number({colon + 1, end}) : std::nullopt;
  if (!value) {
    fail("{}: {} is not index:value, with a whole index and a finite value", place.text(),
         excerpt(token));
  }
  if (std::abs(*value) > max_magnitude) {
    fail("{}: {} is beyond the limit, ±{}", place.text(), excerpt(token), max_magnitude);
  }
  entry.second = *value;
  return entry;
}

/// Takes the label off the line. A line that starts with an entry has none.
std::string_view split_off_label(std::string_view& line, const Place& place) {
  std::string_view rest = line;
  const std::string_view label = take_token(rest);
  if (label.find(':') != std::string_view::npos) return {};
  if (label.find(',') != std::string_view::npos) {
    fail(
        "{}: {} is several labels, but a row can have only one; if this is a table, add "
        "{}",
        place.text(), excerpt(label), option("format", "table"));
  }
  line = rest;
  return label;
}

void parse_entries(std::string_view line, const Place& place, std::vector<SparseEntry>& entries) {
  entries.clear();
  for (std::string_view token = take_token(line); !token.empty(); token = take_token(line)) {
    if (!token.starts_with("qid:")) entries.push_back(parse_entry(token, place));
  }
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  const auto twice = std::ranges::adjacent_find(entries, {}, &SparseEntry::first);
  if (twice != entries.end()) fail("{}: the index {} appears twice", place.text(), twice->first);
}

/// `model` is null unless the rows are for a fitted model.
void add_sparse_row(const std::vector<SparseEntry>& entries, const Schema* model,
                    const Place& place, SparseRows& rows) {
  for (const auto& [index, value] : entries) {
    if (model != nullptr && index < *model->first_index) {
      fail("{} has the index 0, but the model's features count from 1", place.text());
    }
    rows.least_index = std::min(rows.least_index, index);
    rows.most_index = std::max(rows.most_index, index);
    if (model != nullptr && index - *model->first_index >= model->dimensions) {
      ++rows.beyond_model;
    } else if (value != 0) {
      rows.indices.push_back(index);
      rows.values.push_back(value);
    }
  }
  rows.starts.push_back(rows.indices.size());
}

}  // namespace

Dataset read_libsvm(std::span<InputFile> files, const Schema* model,
                    const std::function<void(std::string_view, const Place&)>& take_label) {
  const bool for_model = model != nullptr;
  Dataset data{.schema = for_model ? *model : Schema{}};
  Schema& schema = data.schema;
  if (for_model && !schema.first_index) {
    fail("{} is LIBSVM text, but the model was not fitted on that", files[0].name());
  }
  SparseRows rows;
  std::vector<SparseEntry> entries;
  for (InputFile& file : files) {
    LineReader lines(file);
    std::size_t next_check = rows.indices.size() + rows.starts.size();
    while (const std::optional<std::string_view> whole = lines.next()) {
      std::string_view line = trim(whole->substr(0, whole->find('#')));
      if (line.empty()) continue;
      take_label(split_off_label(line, lines.place()), lines.place());
      parse_entries(line, lines.place(), entries);
      add_sparse_row(entries, model, lines.place(), rows);
      if (rows.indices.size() + rows.starts.size() < next_check) continue;
      // An entry takes 16 bytes here, and as many in the matrix.
      const double count = rows.starts.size();
      const double growth = files.size() == 1 && next_check > 1 ? 1 / file.fraction_read() : 1;
      require_room(file.name(), count * growth, 4 * rows.indices.size() / count);
      next_check += 1'000'000;
    }
  }
  if (rows.starts.size() == 1) fail("{} is empty", files[0].name());
  if (!for_model && rows.least_index <= rows.most_index) {
    schema.first_index = std::min<std::size_t>(rows.least_index, 1);
    schema.dimensions = rows.most_index + 1 - *schema.first_index;
  }
  if (rows.beyond_model > 0) {
    data.notes.push_back(remark(Topic::cells, "left out {} of features that the model has not seen",
                                count_of(rows.beyond_model, "value")));
  }
  require_memory(64.0 * schema.dimensions, fmt::format("a model of {} features", schema.dimensions),
                 "number the features from 1 without gaps");

  for (arma::uword& index : rows.indices) index -= schema.first_index.value_or(0);
  const auto borrow = []<class Value>(std::vector<Value>& values) {
    return arma::Col<Value>(values.data(), values.size(), false, true);
  };
  data.problem.features =
      arma::sp_mat(borrow(rows.indices), borrow(rows.starts), borrow(rows.values),
                   schema.dimensions, rows.starts.size() - 1);
  return data;
}

}  // namespace semisup
