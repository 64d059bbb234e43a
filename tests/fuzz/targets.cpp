#include "fuzz/targets.hpp"

#include <array>
#include <bit>
#include <semisup/method.hpp>
#include <semisup/model_file.hpp>
#include <semisup/predictions.hpp>

#include "core/hash.hpp"
#include "experiment/specification.hpp"
#include "formats/array_header.hpp"
#include "io/scratch.hpp"
#include "io/workbooks.hpp"

namespace semisup::testing {
namespace {

const Context one_thread{.threads = 1};

std::filesystem::path file_with(std::string_view name, std::string_view bytes) {
  static const Scratch scratch;
  return scratch.put(name, bytes);
}

void ensure(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void check_dataset(const Dataset& data) {
  const Features& features = data.problem.features;
  const Labels& labels = data.problem.labels;
  const std::optional<Graph>& graph = data.problem.graph;
  ensure(features.rows() == labels.rows(), "every row has a label");
  ensure(features.dimensions() == data.schema.dimensions, "the schema has every feature");
  ensure(labels.classes() == data.schema.classes.size(), "every class has a name");
  ensure(data.ids.size() == (data.schema.id ? labels.rows() : 0), "every row has an id");
  ensure(!graph || graph->nodes() == labels.rows(), "every row is a node");
}

/// What a model would be fitted on must give the same numbers when it is read for that model.
void read_twice(const std::filesystem::path& file, const ReadOptions& options) {
  const Dataset data = read_dataset(file, options, one_thread);
  check_dataset(data);
  const Features& first = data.problem.features;
  const Features again = read_new_rows({file}, data.schema, options, one_thread).problem.features;
  ensure(first.is_sparse() ? hash(first.sparse()) == hash(again.sparse())
                           : hash(first.dense()) == hash(again.dense()),
         "both readings agree");
}

void fuzz_table(std::string_view bytes) {
  ReadOptions options{.format = Format::table, .keep_cells = true};
  if (bytes.size() % 4 == 0) options = {.label = "1", .missing = {"-9"}, .header = false};
  read_twice(file_with("data.csv", bytes), options);
}

/// As the cell of a column of each kind.
void fuzz_cell(std::string_view bytes) {
  std::string cell = "\"";
  for (const char letter : bytes) cell.append(letter == '"' ? 2 : 1, letter);
  const std::filesystem::path file =
      file_with("cell.csv", "x,label\n" + cell + "\",A\n" + cell + "\",B\n");
  read_twice(file, {.text = {"x"}});
  read_twice(file, {.numeric = {"x"}});
}

void fuzz_arff(std::string_view bytes) {
  read_twice(file_with("data", bytes), {.format = Format::arff, .keep_cells = true});
}

void fuzz_parquet(std::string_view bytes) {
  read_twice(file_with("data", bytes), {.format = Format::parquet, .keep_cells = true});
}

void fuzz_json_lines(std::string_view bytes) {
  ReadOptions options{.format = Format::json_lines, .keep_cells = true, .labels_optional = true};
  if (bytes.size() % 8 == 0) options.encoding = "gb18030";
  read_twice(file_with("data", bytes), options);
}

/// Checksums keep changes to an archive from its XML, so any other bytes are taken as the parts,
/// with a zero byte after each.
void fuzz_workbook(std::string_view bytes) {
  std::string file(bytes);
  if (!bytes.starts_with("PK")) {
    WorkbookXml book;
    std::istringstream parts(file);
    for (std::string* part : {&book.sheet, &book.strings, &book.styles, &book.tabs})
      std::getline(parts, *part, '\0');
    file = book.packed();
  }
  read_twice(file_with("data", file), {.keep_cells = true, .labels_optional = true});
}

void fuzz_labels(std::string_view bytes) {
  static const std::filesystem::path rows =
      file_with("rows.csv", "id,x,label\na,1,A\nb,2,\n3,4,\n");
  check_dataset(read_dataset(rows, {.label_files = {file_with("labels.csv", bytes)}}, one_thread));
}

void fuzz_libsvm(std::string_view bytes) {
  read_twice(file_with("data", bytes), {.format = Format::libsvm});
}

/// As features, and as the labels of three rows.
void read_array(std::string_view bytes) {
  const std::filesystem::path file = file_with("array", bytes);
  const ArrayHeader header = parse_array_header(bytes, bytes.size(), "array");
  if (header.rows() == 3 && header.dimensions() == 1) {
    check_dataset(read_dataset(file_with("x.csv", "x\n1\n2\n4\n"), {.label_files = {file}}));
  }
  const std::filesystem::path labels = file_with("labels", std::string(header.rows(), '\n'));
  read_twice(file, {.label_files = {labels}});
}

void fuzz_edges(std::string_view bytes) {
  static const std::filesystem::path nodes =
      file_with("nodes.csv", "id,label\na,A\nb,\n1,\n2.0,B\nx y,\n");
  ReadOptions options{.graph = file_with("edges.csv", bytes)};
  if (bytes.size() % 2 == 0) options.id = "id";
  check_dataset(read_dataset(nodes, options, one_thread));
}

void fuzz_spec(std::string_view bytes) {
  const std::string spec = make_learner(bytes)->spec();
  try {
    ensure(make_learner(spec)->spec() == spec, "a spec reads back as itself");
  } catch (const OptionError& error) {
    // With its defaults written out, it may have grown past the limit on length.
    ensure(spec.size() > 1000, error.what());
  }
}

void fuzz_model(std::string_view bytes) {
  // Mend the checksum, or it would keep every change away from the parser.
  std::string file(bytes.substr(0, std::max<std::size_t>(bytes.size(), 8) - 8));
  const auto checksum = std::bit_cast<std::array<char, 8>>(hash(std::string_view(file)));
  const SavedModel saved = decode_model(file.append(checksum.data(), checksum.size()));
  encode_model(saved);
  if (saved.model->dimensions() > 1000) return;
  const arma::mat rows(saved.model->dimensions(), 2, arma::fill::eye);
  for (const Features& features : {Features(rows), Features(arma::sp_mat(rows))}) {
    const Predictions predictions = predict(*saved.model, features, 0, one_thread);
    ensure(arma::size(predictions.probabilities) == arma::size(saved.model->classes(), 2),
           "every row and class has a probability");
  }
}

void fuzz_experiment(std::string_view bytes) {
  const std::string text = experiment::experiment_text(experiment::parse_experiment(bytes), ".");
  experiment::parse_experiment(text);
}

template <FuzzTarget target>
void allowing_refusal(std::string_view bytes) {
  try {
    target(bytes);
  } catch (const Error&) {
    return;
  }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{
      {"table", allowing_refusal<fuzz_table>},
      {"cell", allowing_refusal<fuzz_cell>},
      {"arff", allowing_refusal<fuzz_arff>},
      {"parquet", allowing_refusal<fuzz_parquet>},
      {"jsonl", allowing_refusal<fuzz_json_lines>},
      {"workbook", allowing_refusal<fuzz_workbook>},
      {"labels", allowing_refusal<fuzz_labels>},
      {"libsvm", allowing_refusal<fuzz_libsvm>},
      // One reader, led into each of its two parsers by the corpus.
      {"npy", allowing_refusal<read_array>},
      {"idx", allowing_refusal<read_array>},
      {"edges", allowing_refusal<fuzz_edges>},
      {"spec", allowing_refusal<fuzz_spec>},
      {"model", allowing_refusal<fuzz_model>},
      {"experiment", allowing_refusal<fuzz_experiment>},
  };
  return targets;
}

}  // namespace semisup::testing
