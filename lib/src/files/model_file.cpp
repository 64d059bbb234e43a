#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <semisup/model_file.hpp>

#include "bytes/input_file.hpp"
#include "bytes/output_file.hpp"
#include "core/hash.hpp"
#include "explanation/examples.hpp"
#include "files/assessment_record.hpp"
#include "files/record_bytes.hpp"
#include "files/schema_record.hpp"
#include "model/kinds.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

constexpr std::string_view model_signature = "semisup model ";
constexpr unsigned model_format = 3;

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

/// Fills in what the model itself knows, and checks the rest against it.
Schema schema_for(const Model& model, Schema schema) {
  schema.dimensions = model.dimensions();
  std::size_t dimensions = 0;
  for (const Column& column : schema.columns) {
    dimensions += column.dimensions();
    require_consistent(is_consistent(column), "schema");
  }
  // Votes that a program gave by number.
  while (schema.sources.size() < model.sources())
    schema.sources.push_back({std::to_string(schema.sources.size() + 1)});
  const auto has_shares = [](const VoteSource& source) { return !source.columns.empty(); };
  const auto names_classes = [](const VoteSource& source) {
    return std::ranges::all_of(source.columns, [](const auto& name) { return name.size() > 2; });
  };
  require_consistent(schema.sources.size() == model.sources() &&
                         std::ranges::count_if(schema.sources, has_shares) <= 1 &&
                         std::ranges::all_of(schema.sources, names_classes),
                     "schema");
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
  check_examples(saved.examples, *saved.model);
  if (!saved.examples.names.empty()) record.set_child("examples", examples_record(saved.examples));
  record.set("rows", static_cast<double>(saved.rows)).set("labels", arma::umat(saved.label_counts));
  if (saved.assessment) record.set_child("assessment", assessment_record(*saved.assessment));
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
  SavedModel saved{
      model, schema_for(*model, load_schema(record.child("schema"))), record.text("method"),
      record.has("examples") ? load_examples(record.child("examples"), *model) : Examples{}};
  if (record.has("rows")) {
    saved.rows = record.count("rows");
    saved.label_counts = record.indices("labels", saved.rows + 1);
    require_consistent(saved.label_counts.empty() || saved.label_counts.n_elem == model->classes(),
                       "saved");
  }
  if (record.has("assessment")) saved.assessment = load_assessment(record.child("assessment"));
  return saved;
}

void write_model(const std::filesystem::path& file, const SavedModel& saved) {
  write_file(file, encode_model(saved), Output::model);
}

SavedModel read_model(const std::filesystem::path& file) {
  InputFile input(file);
  const auto naming_file = [&](const auto& read, const std::string& bytes) {
    try {
      return read(bytes);
    } catch (const DataError& error) {
      throw DataError(error.message().after(input.name() + ": "));
    }
  };
  // Another kind of file may be huge, so look before reading it all.
  naming_file(check_model_start, input.start(2 * model_signature.size()));
  return naming_file(decode_model, input.start(input.most_bytes()));
}

}  // namespace semisup
