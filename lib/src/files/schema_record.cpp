#include "files/schema_record.hpp"

#include <algorithm>

#include "bytes/limits.hpp"

namespace semisup {
namespace {

Record column_record(const Column& column) {
  Record record("column");
  record.set("name", column.name).set("categories", column.categories);
  if (!column.terms.empty()) record.set("terms", column.terms).set("idf", arma::vec(column.idf));
  if (column.length > 0) record.set("length", static_cast<double>(column.length));
  if (column.scale != 1) record.set("scale", column.scale);
  if (column.marks_gaps) record.set("marks-gaps", 1.0);
  if (column.dates) {
    record.set("dates", static_cast<double>(static_cast<int>(*column.dates)))
        .set("first-year", static_cast<double>(column.first_year));
  }
  if (!column.terms.empty() && column.any_form) record.set("any-form", 1.0);
  if (!column.unit.empty()) record.set("unit", column.unit);
  if (column.gap_code) record.set("gap-code", *column.gap_code);
  if (column.any_case) record.set("any-case", 1.0);
  if (const auto& usual = column.usual) {
    record.set("usual-texts", arma::vec{usual->unknown_idf, usual->most_rarity, usual->least_terms,
                                        usual->most_terms});
  }
  return record;
}

Column load_column(const Record& record) {
  Column column{record.text("name"), record.texts("categories")};
  if (record.has("terms")) {
    column.terms = record.texts("terms");
    column.idf = arma::conv_to<std::vector<double>>::from(record.vector("idf"));
    column.any_form = record.has("any-form");
  }
  if (record.has("length")) column.length = record.count("length");
  if (record.has("scale")) column.scale = record.number("scale");
  column.marks_gaps = record.has("marks-gaps");
  if (record.has("dates")) {
    require_consistent(record.count("dates") <= static_cast<std::size_t>(DateOrder::month_first),
                       "column");
    column.dates = static_cast<DateOrder>(record.count("dates"));
    // Releases 0.1.0 and 0.2.0 followed POSIX.
    const std::size_t year = record.has("first-year") ? record.count("first-year") : 1969;
    require_consistent(year < 10'000, "column");
    column.first_year = static_cast<int>(year);
  }
  if (record.has("unit")) column.unit = record.text("unit");
  if (record.has("gap-code")) column.gap_code = record.number("gap-code");
  column.any_case = record.has("any-case");
  if (record.has("usual-texts")) {
    const arma::vec bounds = record.vector("usual-texts");
    require_consistent(bounds.n_elem == 4, "column");
    column.usual = {bounds[0], bounds[1], bounds[2], bounds[3]};
  }
  return column;
}

}  // namespace

bool is_consistent(const Column& column) {
  const bool worded = !column.categories.empty() || !column.terms.empty();
  const auto is_weight = [](double x) { return x >= 1 && x <= 100; };
  return std::ranges::is_sorted(column.categories) && std::ranges::is_sorted(column.terms) &&
         column.idf.size() == column.terms.size() && std::ranges::all_of(column.idf, is_weight) &&
         (column.categories.empty() || column.terms.empty()) && column.scale > 0 &&
         column.length <= max_file_features &&
         (!worded || (column.length == 0 && !column.marks_gaps)) &&
         (!column.dates || column.kind() == ColumnKind::number);
}

Record schema_record(const Schema& schema) {
  std::vector<Record> columns;
  std::ranges::transform(schema.columns, std::back_inserter(columns), column_record);
  Record record("schema");
  record.set("classes", schema.classes).set("columns", columns).set("missing", schema.missing);
  if (!schema.literal.empty()) record.set("literal", schema.literal);
  if (schema.sparse) record.set("sparse", 1.0);
  if (schema.weighted_labels) record.set("weighted-labels", 1.0);
  if (schema.decimal) record.set("decimal", std::string{*schema.decimal});
  if (schema.label) record.set("label", *schema.label);
  if (schema.id) record.set("id", *schema.id);
  std::vector<Record> sources;
  for (const auto& [name, own] : schema.sources)
    sources.emplace_back("source").set("name", name).set("columns", own);
  if (!sources.empty()) record.set("sources", std::move(sources));
  if (schema.first_index) record.set("first-index", static_cast<double>(*schema.first_index));
  return record;
}

Schema load_schema(const Record& record) {
  Schema schema{.classes = record.texts("classes"), .missing = record.texts("missing")};
  std::ranges::transform(record.children("columns"), std::back_inserter(schema.columns),
                         load_column);
  if (record.has("literal")) schema.literal = record.texts("literal");
  schema.sparse = record.has("sparse");
  schema.weighted_labels = record.has("weighted-labels");
  if (record.has("decimal")) schema.decimal = record.text("decimal") == "," ? ',' : '.';
  if (record.has("label")) schema.label = record.text("label");
  if (record.has("id")) schema.id = record.text("id");
  if (record.has("first-index")) schema.first_index = record.count("first-index");
  if (!record.has("sources")) return schema;
  for (const Record& source : record.children("sources"))
    schema.sources.push_back({source.text("name"), source.texts("columns")});
  return schema;
}

}  // namespace semisup
