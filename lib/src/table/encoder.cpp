#include "table/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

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

/// Each value's place among the column's categories.
std::vector<Code> find_categories(const Column& column, const std::vector<std::string>& values) {
  std::unordered_map<std::string, Code> loose;
  for (Code code = 0; code < column.categories.size(); ++code) {
    const std::string& category = column.categories[code];
    // Each program spells truth values in its own way.
    if (column.any_case || is_among(category, {"true", "false"}))
      loose.emplace(loose_spelling(category), code);
  }
  std::vector<Code> places;
  for (const std::string& value : values) {
    Code& place = places.emplace_back(place_among(column.categories, value));
    if (place != unknown_code) continue;
    if (const auto alike = loose.find(loose_spelling(value)); alike != loose.end())
      place = alike->second;
  }
  return places;
}

/// Makes the features of one column.
class ColumnEncoder {
 public:
  ColumnEncoder(const TypedTable& table, std::size_t j, const Schema& schema, std::size_t first)
      : dense_numbers_(table.numbers.is_sparse() ? nullptr : &table.numbers.dense()),
        numbers_(table.numbers),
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
    if (typed_.kind != ColumnKind::category) return;
    places_ = find_categories(column_, typed_.values);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (places_[i] != unknown_code || typed_.values[i].empty()) continue;
      unseen_.push_back(typed_.values[i]);
      places_[i] = place_among(column_.categories, "");
    }
  }

  /// Calls put(feature, value) for the row's features that are not 0, in their order.
  template <class Put>
  void visit(std::size_t row, const Put& put) const {
    if (typed_.kind == ColumnKind::text) return visit_text(row, put);
    if (typed_.kind == ColumnKind::category) return visit_category(row, put);
    for (std::size_t i = 0; i < typed_.width; ++i) {
      if (const double value = number(row, i) * column_.scale; value != 0) put(first_ + i, value);
    }
    if (column_.marks_gaps && std::isnan(number(row, 0))) put(first_ + typed_.width, 1.0);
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

  /// Whether the row's cell holds anything that the schema knows.
  bool tells(std::size_t row) const {
    if (typed_.kind == ColumnKind::text) {
      return std::ranges::any_of(typed_.bags[row], [&](TermCount entry) {
        const std::string& term = typed_.bags.terms()[entry.term];
        return is_known(entry) && term != "?" && term != "!";
      });
    }
    if (typed_.kind == ColumnKind::category) {
      const Code place = places_[typed_.codes[row]];
      // In a column of ticks, the lack of one is an answer.
      const bool unticked = column_.dimensions() == 1 && typed_.values[typed_.codes[row]].empty();
      return place != unknown_code && (unticked || !column_.categories[place].empty());
    }
    for (std::size_t i = 0; i < typed_.width; ++i) {
      if (!std::isnan(number(row, i))) return true;
    }
    return false;
  }

  void warn(Remarks& warnings) const {
    if (unseen_.empty()) return;
    warnings.push_back(remark(
        Topic::cells, "the column {} holds {}, which the model has not seen and takes as missing",
        excerpt(column_.name), excerpts(unseen_)));
  }

 private:
  double number(std::size_t row, std::size_t i) const {
    return dense_numbers_ != nullptr ? dense_numbers_->at(typed_.first + i, row)
                                     : numbers_.sparse().at(typed_.first + i, row);
  }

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

  /// Null if the numbers are sparse.
  const arma::mat* dense_numbers_;
  const Features& numbers_;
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

std::vector<ColumnEncoder> encoders_of(const TypedTable& table, const Schema& schema) {
  std::vector<ColumnEncoder> encoders;
  for (std::size_t j = 0, first = 0; j < schema.columns.size(); ++j) {
    encoders.emplace_back(table, j, schema, first);
    first += schema.columns[j].dimensions();
  }
  return encoders;
}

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
  const std::vector<ColumnEncoder> encoders = encoders_of(table, schema);
  for (const ColumnEncoder& encoder : encoders) encoder.warn(warnings);
  const Blocks rows{table.rows(), 2048};
  if (schema.sparse) return encode_sparse(encoders, schema.dimensions, rows, context);
  return encode_dense(encoders, schema.dimensions, rows, context);
}

arma::uvec blank_rows(const TypedTable& table, const Schema& schema) {
  const std::vector<ColumnEncoder> encoders = encoders_of(table, schema);
  std::vector<arma::uword> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto tells = [&](const ColumnEncoder& encoder) { return encoder.tells(row); };
    if (std::ranges::none_of(encoders, tells) || std::ranges::binary_search(table.blank_rows, row))
      rows.push_back(row);
  }
  return rows;
}

arma::uvec blank_rows(const Features& features) {
  std::vector<arma::uword> rows;
  const Blocks blocks{features.has_missing() ? features.rows() : 0, 1024};
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    const arma::mat values = dense_rows(features, blocks[i]);
    for (std::size_t row = 0; row < values.n_cols; ++row) {
      if (std::all_of(values.begin_col(row), values.end_col(row),
                      [](double x) { return std::isnan(x); }))
        rows.push_back(blocks[i].begin + row);
    }
  }
  return rows;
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
