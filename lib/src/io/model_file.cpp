#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <semisup/model_file.hpp>

#include "core/hash.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/output_file.hpp"
#include "io/record_bytes.hpp"
#include "model/kinds.hpp"
#include "table/cell_text.hpp"

// A model file is the line "semisup model 2", one record, and a checksum of both.

namespace semisup {
namespace {

constexpr std::string_view model_signature = "semisup model ";
constexpr unsigned model_format = 2;

std::string model_checksum(std::string_view bytes) {
  const auto sum = std::bit_cast<std::array<char, 8>>(hash(bytes));
  return {sum.begin(), sum.end()};
}

/// Returns the length of the first line.
std::size_t check_model_start(std::string_view bytes) {
  if (!bytes.starts_with(model_signature)) fail("this is not a model that semisup saved");
  unsigned format = 0;
  const char* end =
      std::from_chars(bytes.data() + model_signature.size(), bytes.data() + bytes.size(), format)
          .ptr;
  if (format > model_format) {
    fail("the model has format {}, and this semisup reads up to {}; use a newer one", format,
         model_format);
  }
  return end - bytes.data() + 1;
}

Record column_record(const Column& column) {
  Record record("column");
  record.set("name", column.name).set("categories", column.categories);
  if (!column.terms.empty()) record.set("terms", column.terms).set("idf", arma::vec(column.idf));
  if (column.length > 0) record.set("length", static_cast<double>(column.length));
  if (column.scale != 1) record.set("scale", column.scale);
  if (column.marks_gaps) record.set("marks-gaps", 1.0);
  if (column.dates) record.set("dates", static_cast<double>(static_cast<int>(*column.dates)));
  return record;
}

Column load_column(const Record& record) {
  Column column{record.text("name"), record.texts("categories")};
  if (record.has("terms")) {
    column.terms = record.texts("terms");
    column.idf = arma::conv_to<std::vector<double>>::from(record.vector("idf"));
  }
  if (record.has("length")) column.length = record.count("length");
  if (record.has("scale")) column.scale = record.number("scale");
  column.marks_gaps = record.has("marks-gaps");
  if (record.has("dates")) {
    require_consistent(record.count("dates") <= static_cast<std::size_t>(DateOrder::month_first),
                       "column");
    column.dates = static_cast<DateOrder>(record.count("dates"));
  }
  return column;
}

/// Whether it is of one kind, and has all that this kind needs.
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
  if (schema.label) record.set("label", *schema.label);
  if (schema.id) record.set("id", *schema.id);
  if (schema.first_index) record.set("first-index", static_cast<double>(*schema.first_index));
  return record;
}

Schema load_schema(const Record& record) {
  Schema schema{.classes = record.texts("classes"), .missing = record.texts("missing")};
  std::ranges::transform(record.children("columns"), std::back_inserter(schema.columns),
                         load_column);
  if (record.has("literal")) schema.literal = record.texts("literal");
  schema.sparse = record.has("sparse");
  if (record.has("label")) schema.label = record.text("label");
  if (record.has("id")) schema.id = record.text("id");
  if (record.has("first-index")) schema.first_index = record.count("first-index");
  return schema;
}

/// Fills in what the model itself knows, and checks the rest against it.
Schema schema_for(const Model& model, Schema schema) {
  schema.dimensions = model.dimensions();
  std::size_t dimensions = 0;
  for (const Column& column : schema.columns) {
    dimensions += column.dimensions();
    require_consistent(is_consistent(column), "schema");
  }
  require_consistent(schema.classes.size() == model.classes() &&
                         std::ranges::all_of(schema.classes, is_text) &&
                         (schema.columns.empty() || dimensions == schema.dimensions) &&
                         schema.first_index.value_or(0) <= 1,
                     "schema");
  return schema;
}

}  // namespace

std::string encode_model(const SavedModel& saved) {
  if (!saved.model) throw Error("there is no model to save");
  Schema schema = saved.schema;
  for (std::size_t k = 0; saved.schema.classes.empty() && k < saved.model->classes(); ++k) {
    schema.classes.push_back(std::to_string(k));
  }
  Record record("saved");
  record.set("method", saved.method)
      .set_child("schema", schema_record(schema_for(*saved.model, schema)))
      .set_child("model", to_record(*saved.model));
  std::string bytes = fmt::format("{}{}\n", model_signature, model_format);
  encode_record(record, bytes);
  return bytes += model_checksum(bytes);
}

SavedModel decode_model(std::string_view bytes) {
  const std::size_t start = check_model_start(bytes);
  const std::string_view covered = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (covered.size() < start || !bytes.ends_with(model_checksum(covered))) {
    fail("the model is damaged or cut off: its checksum does not match");
  }
  const Record record = decode_record(covered.substr(start));
  const ModelPtr model = load_model(record.child("model"));
  return {model, schema_for(*model, load_schema(record.child("schema"))), record.text("method")};
}

void write_model(const std::filesystem::path& file, const SavedModel& saved) {
  write_file(file, encode_model(saved));
}

SavedModel read_model(const std::filesystem::path& file) {
  InputFile input(file);
  const auto naming_file = [&](const auto& read, const std::string& bytes) {
    try {
      return read(bytes);
    } catch (const DataError& error) {
      fail("{}: {}", input.name(), error.what());
    }
  };
  // Another kind of file may be huge, so look before reading it all.
  naming_file(check_model_start, input.start(2 * model_signature.size()));
  return naming_file(decode_model, input.start(input.most_bytes()));
}

}  // namespace semisup
