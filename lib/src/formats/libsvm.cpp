#include "formats/libsvm.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "table/cell_text.hpp"
#include "table/sparse_rows.hpp"

// A line is: label[:weight] [qid:n] [cost:weight] index:value … [# comment]

namespace semisup {
namespace {

using SparseEntry = std::pair<arma::uword, double>;

/// The matrix, with the file's own indices.
struct IndexedRows {
  SparseRows entries{};
  /// Entries that are written as zero count here too.
  arma::uword least_index = max_file_features;
  arma::uword most_index = 0;
  std::size_t beyond_model = 0;
};

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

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

bool is_named_token(std::string_view token) {
  return token.starts_with("qid:") || token.starts_with("cost:");
}

/// What the first lines show of those that start with "a:b", which is either XGBoost's
/// label:weight or the first entry of a row without a label.
struct LineHeads {
  void add(std::string_view line) {
    const std::string_view head = take_token(line);
    std::vector<std::size_t> indices;
    for (std::string_view token = take_token(line); !token.empty(); token = take_token(line)) {
      if (const auto index = parse_count(token.substr(0, token.find(':'))))
        indices.push_back(*index);
    }
    indices_rise = indices_rise && std::ranges::is_sorted(indices);
    if (!indices.empty()) least_index = std::min(least_index, indices[0]);
    const std::size_t colon = head.find(':');
    if (colon == std::string_view::npos || is_named_token(head)) return;
    ++lines;
    labels.emplace(head.substr(0, colon));
    all_ones = all_ones && parse_number(head.substr(colon + 1)) == 1;
    if (const std::optional<std::size_t> number = parse_count(head.substr(0, colon))) {
      greatest = std::max(greatest, *number);
      out_of_order = out_of_order || (!indices.empty() && *number >= indices[0]);
    } else if (head.starts_with("?:") || parse_number(head.substr(0, colon))) {
      no_index = true;
    }
  }

  /// Entries would rise with the others. A few that never occur further on in a line could be a
  /// category's, but those are all 1.
  bool show_labels() const {
    const bool apart = labels.size() > 1 && greatest < least_index && !all_ones;
    return 2 * labels.size() <= lines && ((out_of_order && indices_rise) || apart);
  }

  std::size_t lines = 0;
  std::set<std::string> labels;
  std::size_t greatest = 0;
  bool all_ones = true;
  bool out_of_order = false;
  /// Whether one has a label such as -1.
  bool no_index = false;
  /// Of the entries after the heads.
  std::size_t least_index = max_file_features;
  bool indices_rise = true;
};

bool has_weighted_labels(InputFile& file, const Schema* model, const ReadOptions& options) {
  constexpr std::size_t sampled_lines = 1000;
  LineHeads heads;
  LineReader lines(file);
  for (std::optional<std::string_view> line;
       lines.place().line < sampled_lines && (line = lines.next());)
    heads.add(without_comment(*line));
  if (heads.no_index || heads.lines == 0) return heads.no_index;
  if (model == nullptr) return options.label_files.empty() && heads.show_labels();
  const auto is_class = [&](const std::string& label) {
    return std::ranges::count(model->classes, canonical(label), canonical) > 0;
  };
  const bool apart = heads.greatest < heads.least_index &&
                     std::ranges::any_of(heads.labels, is_class) &&
                     (heads.labels.size() > 1 || heads.greatest < *model->first_index);
  return model->weighted_labels && (heads.out_of_order || apart);
}

/// The number after the colon.
double parse_weight(std::string_view token, const Place& place) {
  const double weight = parse_number(token.substr(token.find(':') + 1)).value_or(-1);
  if (weight < 0 || weight > max_weight) {
    fail("{}: {} has no weight: that is a number from 0 to {}", place.text(), excerpt(token),
         max_weight);
  }
  return weight;
}

/// Takes the label off the line, with any weight. A line that starts with an entry has none.
std::string_view split_off_label(std::string_view& line, const Place& place, bool weighted,
                                 double& weight) {
  std::string_view rest = line;
  std::string_view label = take_token(rest);
  if (const std::size_t colon = label.find(':'); colon != std::string_view::npos) {
    if (!weighted || is_named_token(label)) return {};
    weight = parse_weight(label, place);
    label = label.substr(0, colon);
  }
  if (label.find(',') != std::string_view::npos) {
    fail(
        "{}: {} is several labels, but a row can have only one; if this is a table, add "
        "{}",
        place.text(), excerpt(label), option("format", "table"));
  }
  line = rest;
  return label;
}

void parse_entries(std::string_view line, const Place& place, std::vector<SparseEntry>& entries,
                   double& weight) {
  entries.clear();
  for (std::string_view token = take_token(line); !token.empty(); token = take_token(line)) {
    if (token.starts_with("cost:")) {
      weight = parse_weight(token, place);
    } else if (!token.starts_with("qid:")) {
      entries.push_back(parse_entry(token, place));
    }
  }
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  const auto twice = std::ranges::adjacent_find(entries, {}, &SparseEntry::first);
  if (twice != entries.end()) fail("{}: the index {} appears twice", place.text(), twice->first);
}

/// `model` is null unless the rows are for a fitted model.
void add_sparse_row(const std::vector<SparseEntry>& entries, const Schema* model,
                    IndexedRows& rows) {
  for (const auto& [index, value] : entries) {
    rows.least_index = std::min(rows.least_index, index);
    rows.most_index = std::max(rows.most_index, index);
    if (model != nullptr &&
        (index < *model->first_index || index - *model->first_index >= model->dimensions)) {
      ++rows.beyond_model;
    } else {
      rows.entries.add(index, value);
    }
  }
  rows.entries.end_row();
}

}  // namespace

Dataset read_libsvm(std::span<InputFile> files, const Schema* model, const ReadOptions& options,
                    const std::function<void(std::string_view, const Place&)>& take_label) {
  const bool for_model = model != nullptr;
  Dataset data{.schema = for_model ? *model : Schema{}};
  Schema& schema = data.schema;
  if (for_model && !schema.first_index) {
    fail("{} is LIBSVM text, but the model was not fitted on that", files[0].name());
  }
  IndexedRows rows;
  SparseRows& matrix = rows.entries;
  std::vector<SparseEntry> entries;
  std::vector<double> weights;
  for (InputFile& file : files) {
    const bool weighted = has_weighted_labels(file, model, options);
    schema.weighted_labels = schema.weighted_labels || weighted;
    LineReader lines(file);
    std::size_t next_check = matrix.indices.size() + matrix.starts.size();
    while (const std::optional<std::string_view> whole = lines.next()) {
      std::string_view line = without_comment(*whole);
      if (line.empty()) continue;
      double& weight = weights.emplace_back(1);
      take_label(split_off_label(line, lines.place(), weighted, weight), lines.place());
      parse_entries(line, lines.place(), entries, weight);
      add_sparse_row(entries, model, rows);
      if (matrix.indices.size() + matrix.starts.size() < next_check) continue;
      // An entry takes 16 bytes here, and as many in the matrix.
      const double count = matrix.starts.size();
      const double growth = files.size() == 1 && next_check > 1 ? 1 / file.fraction_read() : 1;
      require_room(file.name(), count * growth, 4 * matrix.indices.size() / count);
      next_check += 1'000'000;
    }
  }
  if (matrix.rows() == 0) fail("{} is empty", files[0].name());
  if (!for_model && std::ranges::count(weights, 1) < std::ssize(weights)) {
    data.problem.weights = weights;
    data.notes.push_back(remark(Topic::mended, "took the number after {} as a row's weight",
                                schema.weighted_labels ? "a label's colon" : "cost:"));
  }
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

  for (arma::uword& index : matrix.indices) index -= schema.first_index.value_or(0);
  data.problem.features = matrix.matrix(schema.dimensions);
  return data;
}

}  // namespace semisup
