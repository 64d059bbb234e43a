#include "table/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

constexpr Code unknown_code = -1;

/// 1 + ln count.
const std::array<double, 32> damped_counts = []() noexcept {
  std::array<double, 32> values{};
  for (std::size_t count = 1; count < values.size(); ++count) values[count] = 1 + std::log(count);
  return values;
}();

Code place_among(const std::vector<std::string>& sorted, const std::string& text) {
  const auto found = std::ranges::lower_bound(sorted, text);
  return found != sorted.end() && *found == text ? found - sorted.begin() : unknown_code;
}

Code find_category(const std::vector<std::string>& categories, const std::string& value) {
  Code place = place_among(categories, value);
  // Each program spells truth values in its own way.
  for (const auto& spellings : {std::array{"true", "True", "TRUE"}, {"false", "False", "FALSE"}}) {
    if (std::ranges::count(spellings, value) == 0) continue;
    for (const char* other : spellings) {
      if (place == unknown_code) place = place_among(categories, other);
    }
  }
  return place;
}

/// Makes the features of one column.
class ColumnEncoder {
 public:
  ColumnEncoder(const TypedTable& table, std::size_t j, const Schema& schema, std::size_t first)
      : numbers_(table.numbers.dense()),
        typed_(table.columns[j]),
        column_(schema.columns[j]),
        first_(first),
        sparse_(schema.sparse) {
    // Both lists of terms are sorted.
    auto known = column_.terms.begin();
    for (const std::string& term : typed_.bags.terms()) {
      while (known != column_.terms.end() && *known < term) ++known;
      const bool found = known != column_.terms.end() && *known == term;
      places_.push_back(found ? known - column_.terms.begin() : unknown_code);
      idf_.push_back(found ? column_.idf[places_.back()] : 0);
    }
    for (const std::string& value : typed_.values) {
      places_.push_back(find_category(column_.categories, value));
      if (places_.back() != unknown_code || value.empty()) continue;
      unseen_.push_back(value);
      places_.back() = place_among(column_.categories, "");
    }
  }

  /// Calls put(feature, value) for the row's features that are not 0, in their order.
  template <class Put>
  void visit(std::size_t row, const Put& put) const {
    if (typed_.kind == ColumnKind::text) return visit_text(row, put);
    if (typed_.kind == ColumnKind::category) return visit_category(row, put);
    const double* values = numbers_.colptr(row) + typed_.first;
    for (std::size_t i = 0; i < typed_.width; ++i) {
      if (const double value = values[i] * column_.scale; value != 0) put(first_ + i, value);
    }
    if (column_.marks_gaps && std::isnan(values[0])) put(first_ + typed_.width, 1.0);
  }

  /// How often visit() calls `put`.
  std::size_t count(std::size_t row) const {
    if (typed_.kind == ColumnKind::text) {
      return std::ranges::count_if(typed_.bags[row],
                                   [&](TermCount entry) { return is_known(entry); });
    }
    std::size_t total = 0;
    visit(row, [&](std::size_t, double) { ++total; });
    return total;
  }

  void warn(Remarks& warnings) const {
    std::size_t foreign = 0;
    for (std::size_t row = 0; typed_.kind == ColumnKind::text && row < numbers_.n_cols; ++row) {
      foreign += !typed_.bags[row].empty() &&
                         std::ranges::none_of(typed_.bags[row],
                                              [&](TermCount entry) { return is_known(entry); })
                     ? 1
                     : 0;
    }
    // A few such rows are usual.
    if (20 * foreign > numbers_.n_cols) {
      warnings.push_back(fmt::format("in the column {}, {} no word that the model knows",
                                     excerpt(column_.name),
                                     count_of(foreign, "row has", "rows have")));
    }
    if (!unseen_.empty()) {
      warnings.push_back(
          fmt::format("the column {} holds {}, which the model has not seen and takes as missing",
                      excerpt(column_.name), excerpts(unseen_)));
    }
  }

 private:
  template <class Put>
  void visit_category(std::size_t row, const Put& put) const {
    const Code place = places_[typed_.codes[row]];
    const std::size_t width = column_.dimensions();
    if (place == unknown_code) {
      for (std::size_t i = 0; i < width && (!sparse_ || width == 1); ++i) put(first_ + i, NAN);
    } else if (width > 1 || place == 1) {
      put(first_ + (width > 1 ? place : 0), 1.0);
    }
  }

  bool is_known(TermCount entry) const { return places_[entry.term] != unknown_code; }

  /// TF-IDF: (1 + ln count) × idf, and then the whole brought to the length `scale`.
  template <class Put>
  void visit_text(std::size_t row, const Put& put) const {
    const auto weight = [&](TermCount entry) {
      const bool usual = entry.count < damped_counts.size();
      return idf_[entry.term] * (usual ? damped_counts[entry.count] : 1 + std::log(entry.count));
    };
    const std::span<const TermCount> bag = typed_.bags[row];
    double squares = 0;
    for (const TermCount entry : bag) squares += weight(entry) * weight(entry);
    const double factor = column_.scale / std::sqrt(squares);
    for (const TermCount entry : bag) {
      if (is_known(entry)) put(first_ + places_[entry.term], factor * weight(entry));
    }
  }

  const arma::mat& numbers_;
  const TypedColumn& typed_;
  const Column& column_;
  std::size_t first_;
  bool sparse_;
  /// For each of the table's categories or terms, its place among the schema's.
  std::vector<Code> places_;
  /// For each of the table's terms; 0 if the schema lacks it.
  std::vector<double> idf_;
  std::vector<std::string> unseen_;
};

constexpr std::string_view encoding_remedy =
    "fit on a sample of the rows, then predict the rest in parts";

arma::mat encode_dense(const std::vector<ColumnEncoder>& encoders, std::size_t dimensions,
                       Blocks rows, const Context& context) {
  require_memory(8.0 * dimensions * rows.total, "encoding the table", encoding_remedy);
  arma::mat features(dimensions, rows.total);
  parallel_for(context, rows, [&](Block block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      const auto put = [&](std::size_t feature, double value) {
        features.at(feature, row) = value;
      };
      for (const ColumnEncoder& encoder : encoders) encoder.visit(row, put);
    }
  });
  return features;
}

arma::sp_mat encode_sparse(const std::vector<ColumnEncoder>& encoders, std::size_t dimensions,
                           Blocks rows, const Context& context) {
  arma::sp_mat features(dimensions, rows.total);
  // The arrays are filled in place, as each of Armadillo's constructors would copy them.
  arma::uword* const starts = arma::access::rwp(features.col_ptrs);
  parallel_for(context, rows, [&](Block block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (const ColumnEncoder& encoder : encoders) starts[row + 1] += encoder.count(row);
    }
  });
  std::partial_sum(starts, starts + rows.total + 1, starts);
  require_memory(16.0 * starts[rows.total], "encoding the table", encoding_remedy);
  features.mem_resize(starts[rows.total]);
  arma::uword* const indices = arma::access::rwp(features.row_indices);
  double* const values = arma::access::rwp(features.values);
  prefer_huge_pages(indices, features.n_nonzero);
  prefer_huge_pages(values, features.n_nonzero);
  parallel_for(context, rows, [&](Block block) {
    std::size_t at = starts[block.begin];
    const auto put = [&](std::size_t feature, double value) {
      indices[at] = feature;
      values[at++] = value;
    };
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (const ColumnEncoder& encoder : encoders) encoder.visit(row, put);
    }
  });
  return features;
}

}  // namespace

ColumnKind Column::kind() const {
  if (!categories.empty()) return ColumnKind::category;
  if (!terms.empty()) return ColumnKind::text;
  return length > 0 ? ColumnKind::embedding : ColumnKind::number;
}

std::size_t Column::dimensions() const {
  if (!categories.empty()) return categories.size() > 2 ? categories.size() : 1;
  if (!terms.empty()) return terms.size();
  return std::max<std::size_t>(length, 1) + (marks_gaps ? 1 : 0);
}

bool needs_no_encoding(const Schema& schema) {
  return std::ranges::all_of(schema.columns, [](const Column& column) {
    return column.categories.empty() && column.terms.empty() && !column.marks_gaps &&
           column.scale == 1;
  });
}

Features encode(const TypedTable& table, const Schema& schema, const Context& context,
                Remarks& warnings) {
  if (needs_no_encoding(schema)) return table.numbers;
  std::vector<ColumnEncoder> encoders;
  for (std::size_t j = 0, first = 0; j < schema.columns.size(); ++j) {
    encoders.emplace_back(table, j, schema, first).warn(warnings);
    first += schema.columns[j].dimensions();
  }
  const Blocks rows{table.rows(), 2048};
  if (schema.sparse) return encode_sparse(encoders, schema.dimensions, rows, context);
  return encode_dense(encoders, schema.dimensions, rows, context);
}

std::vector<ColumnSpan> column_spans(const Schema& schema) {
  std::vector<ColumnSpan> spans;
  std::size_t first = 0;
  for (const Column& column : schema.columns) {
    const std::size_t count = column.dimensions() - (column.marks_gaps ? 1 : 0);
    spans.push_back({column.name, column.kind(), first, count});
    if (column.marks_gaps) spans.push_back({column.name, ColumnKind::gap, first + count, 1});
    first += column.dimensions();
  }
  return spans;
}

}  // namespace semisup
