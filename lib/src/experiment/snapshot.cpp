#include "experiment/snapshot.hpp"

#include <algorithm>

#include "bytes/input_file.hpp"
#include "bytes/output_file.hpp"
#include "core/fail.hpp"
#include "core/hash.hpp"
#include "data/feature_storage.hpp"
#include "experiment/provenance.hpp"
#include "files/record_bytes.hpp"
#include "files/schema_record.hpp"
#include "model/problem_checks.hpp"
#include "table/encoder.hpp"
#include "table/typed_table.hpp"

// The file is a line of text, which ends in the hash of the rest, and one record.

namespace semisup::experiment {
namespace {

constexpr std::string_view snapshot_signature = "semisup dataset 1 ";
constexpr std::size_t any_index = std::numeric_limits<std::size_t>::max();

std::string snapshot_heading(std::string_view body) {
  return fmt::format("{}{:016x}\n", snapshot_signature, hash(body));
}

arma::umat as_indices(const auto& values) { return arma::conv_to<arma::umat>::from(values); }

/// Unlike a model's features, these may have gaps.
Features features_with_gaps(const Record& record) {
  require_consistent(record.entries().size() == 1, "features");
  const Record::Value& value = record.entries().front().value;
  if (const auto* dense = std::get_if<arma::mat>(&value)) return *dense;
  require_consistent(std::holds_alternative<arma::sp_mat>(value), "features");
  return std::get<arma::sp_mat>(value);
}

/// Categories as their codes, and texts as a matrix of each term's count in each row.
Record cells_record(const TypedColumn& column, std::size_t rows) {
  Record record("cells");
  record.set("first", 1.0 * column.first);
  if (column.kind == ColumnKind::category) {
    record.set("values", column.values).set("codes", as_indices(column.codes));
  }
  if (column.kind != ColumnKind::text) return record;
  arma::sp_mat counts(column.bags.terms().size(), rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const auto [term, count] : column.bags[row]) counts(term, row) = count;
  }
  counts.sync();
  return record.set("terms", column.bags.terms()).set("counts", counts);
}

TypedColumn load_cells(const Record& record, const Column& column, const Features& numbers) {
  TypedColumn typed{column.name, column.kind(), column.dates, column.unit, column.gap_code};
  if (typed.kind == ColumnKind::category) {
    typed.values = record.texts("values");
    const arma::uvec codes = record.indices("codes", typed.values.size());
    require_consistent(codes.n_elem == numbers.rows(), "cells");
    typed.codes.assign(codes.begin(), codes.end());
  } else if (typed.kind == ColumnKind::text) {
    const arma::sp_mat& counts = record.sparse("counts");
    require_consistent(
        arma::size(counts) == arma::size(record.texts("terms").size(), numbers.rows()), "cells");
    Lists<TermCount> bags;
    for (std::size_t row = 0; row < counts.n_cols; ++row) {
      for (auto it = counts.begin_col(row); it != counts.end_col(row); ++it) {
        bags.items.push_back({static_cast<Code>(it.row()), static_cast<Code>(std::llround(*it))});
      }
      bags.end_list();
    }
    typed.bags = TermBags(record.texts("terms"), std::move(bags));
  } else {
    typed.first = record.count("first");
    typed.width = std::max<std::size_t>(1, column.length);
    require_consistent(typed.first + typed.width <= numbers.dimensions() &&
                           (column.length == 0 || !numbers.is_sparse()),
                       "cells");
  }
  return typed;
}

Record table_record(const TypedTable& table) {
  std::vector<Record> columns;
  columns.reserve(table.columns.size());
  for (const TypedColumn& column : table.columns)
    columns.push_back(cells_record(column, table.rows()));
  return Record("table")
      .set_child("numbers", to_record(table.numbers))
      .set("columns", columns)
      .set("blank", as_indices(table.blank_rows));
}

TypedTable load_table(const Record& record, const Dataset& data) {
  TypedTable table{.numbers = features_with_gaps(record.child("numbers"))};
  const std::vector<Record>& columns = record.children("columns");
  require_consistent(
      table.rows() == data.problem.labels.rows() && columns.size() == data.schema.columns.size(),
      "table");
  for (std::size_t j = 0; j < columns.size(); ++j) {
    table.columns.push_back(load_cells(columns[j], data.schema.columns[j], table.numbers));
  }
  const arma::uvec blank = record.indices("blank", table.rows());
  table.blank_rows.assign(blank.begin(), blank.end());
  return table;
}

Dataset load_snapshot(const Record& record) {
  Dataset data{.schema = load_schema(record.child("schema"))};
  require_consistent(std::ranges::all_of(data.schema.columns, is_consistent), "schema");
  Problem& problem = data.problem;
  problem.features = features_with_gaps(record.child("features"));
  data.schema.dimensions = problem.features.dimensions();
  const std::size_t classes = data.schema.classes.size();
  std::vector<Label> labels;
  for (const std::size_t k : record.indices("labels", classes + 1)) {
    labels.push_back(k < classes ? Label(k) : unlabeled);
  }
  problem.labels = Labels(std::move(labels), classes);
  if (record.has("graph")) problem.graph = Graph(record.sparse("graph"));
  if (record.has("weights")) problem.weights = record.vector("weights");
  if (record.has("shares")) problem.shares = record.vector("shares");
  problem.groups = record.indices("groups", any_index);
  problem.rest = record.has("rest");
  if (record.has("spans")) problem.columns = column_spans(data.schema);
  check_rows(problem);
  if (record.has("table")) {
    data.table = std::make_shared<TypedTable>(load_table(record.child("table"), data));
  }
  return data;
}

}  // namespace

void write_snapshot(const std::filesystem::path& file, const Dataset& data) {
  const Problem& problem = data.problem;
  Schema schema = data.schema;
  schema.classes = class_names(data);
  Record record("dataset");
  record.set_child("schema", schema_record(schema))
      .set_child("features", to_record(problem.features))
      .set("labels", arma::umat(class_numbers(problem.labels)))
      .set("groups", arma::umat(problem.groups));
  if (problem.graph) record.set("graph", problem.graph->weights());
  if (!problem.weights.empty()) record.set("weights", arma::mat(problem.weights));
  if (!problem.shares.empty()) record.set("shares", arma::mat(problem.shares));
  if (problem.rest) record.set("rest", 1.0);
  if (!problem.columns.empty()) record.set("spans", 1.0);
  if (data.table && !needs_no_encoding(data.schema))
    record.set_child("table", table_record(*data.table));
  std::string body;
  encode_record(record, body);
  write_file(file, snapshot_heading(body) + body);
}

Dataset read_snapshot(const std::filesystem::path& file) {
  InputFile input(file);
  if (input.start(snapshot_signature.size()) != snapshot_signature) {
    fail("{} is not a copy of data that this version of semisup can read", input.name());
  }
  const std::string bytes = input.start(input.most_bytes());
  const std::string_view body = std::string_view(bytes).substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(snapshot_heading(body))) {
    fail("{} is damaged or cut off: its checksum does not match", input.name());
  }
  return load_snapshot(decode_record(body));
}

}  // namespace semisup::experiment
