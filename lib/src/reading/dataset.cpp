#include <semisup/dataset.hpp>

#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"
#include "data/splits.hpp"
#include "formats/frame_source.hpp"
#include "reading/readers.hpp"

namespace semisup {
namespace {

bool names_columns(const ReadOptions& options) {
  return options.label || options.id || !options.ignore.empty() || !options.numeric.empty() ||
         !options.categorical.empty() || !options.missing.empty() || !options.text.empty() ||
         options.weight || options.group;
}

/// Returns what read_table() does.
OwnRows read_rows(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                  Purpose purpose, const Context& context, Dataset& data) {
  check_read_options(options);
  if (paths.empty()) fail<OptionError>("there is no file to read");
  std::vector<InputFile> files;
  files.reserve(paths.size());
  Sources tables;
  Format format = Format::automatic;
  for (const std::filesystem::path& path : paths) {
    InputFile& file = files.emplace_back(path, context);
    const Format detected = detect_format(file);
    const Format own = options.format == Format::automatic ? detected : options.format;
    std::unique_ptr<Source> table = open_source(file, own, options);
    const Format family = table ? Format::table : own;
    if (files.size() > 1 && family != format) {
      fail("{} and {} are in different formats", files[0].name(), file.name());
    }
    format = family;
    tables.push_back(std::move(table));
  }
  if (format == Format::table) {
    Table table(std::move(tables));
    return read_table(table, options, purpose, context, data);
  }

  const bool for_model = purpose == Purpose::predict;
  check_no_columns_named(files[0].name(), options);
  data.schema.id.reset();
  if (format != Format::libsvm && !for_model) check_array_has_labels(files[0].name(), options);
  (format == Format::libsvm ? read_libsvm : read_arrays)(files, options, for_model, data);
  return {};
}

OwnRows read_stream(ArrowArrayStream& stream, const ReadOptions& options, Purpose purpose,
                    const Context& context, Dataset& data) {
  Table table(frame_source(import_arrow(stream, "the data frame", context), context));
  check_read_options(options);
  return read_table(table, options, purpose, context, data);
}

/// `read` takes the purpose and the data set, and reads the rows.
Dataset read_for_fit(const ReadOptions& options, const Context& context, const auto& read) {
  Dataset data;
  const OwnRows own = read(Purpose::fit, data);
  if (!options.label_files.empty()) {
    data.problem.labels =
        read_label_files(options, data.problem.features.rows(), context, data, own).all();
  }
  if (options.labels_optional && data.problem.labels.rows() == 0) {
    data.problem.labels = std::vector<Label>(data.problem.features.rows());
  }
  if (options.graph) read_edges(options, context, data);
  return data;
}

Dataset read_for_model(const Schema& schema, const auto& read) {
  if (schema.dimensions == 0) {
    fail(
        "the model was fitted on a graph alone, so it cannot predict new rows; add them to the "
        "graph and fit again");
  }
  Dataset data{.schema = schema};
  read(Purpose::predict, data);
  data.problem.labels =
      Labels(std::vector<Label>(data.problem.features.rows()), schema.classes.size());
  return data;
}

}  // namespace

void check_read_options(const ReadOptions& options) {
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    fail<OptionError>("the decimal mark must be a point or a comma");
  }
  const unsigned char delimiter = options.delimiter.value_or(',');
  if (delimiter == '"' || delimiter == '\n' || delimiter == '\r' || delimiter > 127) {
    fail<OptionError>("the delimiter must be one ASCII character, and no quote or line break");
  }
  if (options.first_line == 0) fail<OptionError>("lines count from 1");
}

void check_no_columns_named(const std::string& file, const ReadOptions& options) {
  if (names_columns(options)) {
    fail(
        "{} is not a table, so --label, --id, --ignore, --numeric, --categorical, --text, --group, "
        "--weight and --missing do not apply",
        file);
  }
}

void check_array_has_labels(const std::string& file, const ReadOptions& options) {
  if (options.label_files.empty() && !options.labels_optional) {
    fail("{} holds no labels; give them with --label-file", file);
  }
}

Dataset read_dataset(const std::filesystem::path& file, const ReadOptions& options,
                     const Context& context) {
  return read_datasets({file}, options, context);
}

Dataset read_datasets(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
                      const Context& context) {
  return read_for_fit(options, context, [&](Purpose purpose, Dataset& data) {
    return read_rows(files, options, purpose, context, data);
  });
}

Dataset read_new_rows(const std::vector<std::filesystem::path>& files, const Schema& schema,
                      const ReadOptions& options, const Context& context) {
  return read_for_model(schema, [&](Purpose purpose, Dataset& data) {
    read_rows(files, options, purpose, context, data);
  });
}

Dataset read_arrow(ArrowArrayStream& stream, const ReadOptions& options, const Context& context) {
  return read_for_fit(options, context, [&](Purpose purpose, Dataset& data) {
    return read_stream(stream, options, purpose, context, data);
  });
}

Labels keep_per_class(const Labels& labels, std::size_t count, std::uint64_t seed) {
  Random random(seed, "labels to keep");
  return labels.keep(draw_per_class(labels, count, random));
}

}  // namespace semisup
