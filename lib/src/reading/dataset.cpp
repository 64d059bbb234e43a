#include <semisup/dataset.hpp>

#include "columns/label_column.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"
#include "data/splits.hpp"
#include "formats/arrays.hpp"
#include "formats/frame_source.hpp"
#include "formats/libsvm.hpp"
#include "formats/sources.hpp"
#include "joins/edges.hpp"
#include "reading/readers.hpp"
#include "reading/vote_reader.hpp"

namespace semisup {
namespace {

/// Files of one format, where all kinds of table count as one.
struct OpenedFiles {
  OpenedFiles(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
              const Context& context) {
    check_read_options(options);
    if (paths.empty()) fail<OptionError>("there is no file to read");
    files.reserve(paths.size());
    Sources sources;
    for (const std::filesystem::path& path : paths) {
      InputFile& file = files.emplace_back(path, context);
      const Format detected = detect_format(file, options.encoding);
      const Format own = options.format == Format::automatic ? detected : options.format;
      const Format family =
          sources.emplace_back(open_source(file, own, options)) ? Format::table : own;
      if (files.size() > 1 && family != format) {
        fail("{} and {} are in different formats", files[0].name(), file.name());
      }
      format = family;
    }
    const auto is_workbook = [](const auto& source) { return source && source->layout().tab; };
    if (options.tab && options.label_files.empty() && std::ranges::none_of(sources, is_workbook))
      fail("{} is not a workbook, so {} does not apply", files[0].name(), option("tab"));
    if (format == Format::table) {
      table.emplace(std::move(sources));
    } else {
      check_no_columns_named(files[0].name(), options);
    }
  }

  std::vector<InputFile> files;
  Format format = Format::automatic;
  std::optional<Table> table;
};

Dataset read_labeled_table(Table& table, const ReadOptions& given, const Context& context) {
  const ReadOptions options = table.with_own_values(given);
  Remarks notes;
  const std::optional<std::size_t> label = find_label_column(table, options, notes);
  WrittenLabels own(options);
  TableSurvey survey = survey_table(table, label, options, own.column_reader(table, label));
  const JoinedLabels labels = join_label_files({survey.rows.all, &table, label, survey.id},
                                               std::move(own), options, context);
  take_as_ids(labels.keys, survey);
  Dataset data = read_to_fit(table, std::move(survey), labels.given.all(), options, context);
  data.notes.insert(data.notes.begin(), notes.begin(), notes.end());
  labels.describe(data);
  read_votes(table, options, data);
  return data;
}

Dataset read_labeled_matrix(OpenedFiles& opened, const ReadOptions& options,
                            const Context& context) {
  WrittenLabels own(options, MarkerCustom::svmlight);
  std::size_t count = 0;
  const auto take_label = [&](std::string_view text, const Place& place) {
    own.add(count++, text, place);
  };
  const bool is_array = opened.format != Format::libsvm;
  Dataset data = is_array ? read_arrays(opened.files, nullptr)
                          : read_libsvm(opened.files, nullptr, options, take_label);
  if (!options.label_files.empty()) own.drop_placeholder();
  const DataRows rows{.count = data.problem.features.rows(),
                      .select = std::bind_front(&Features::select, data.problem.features)};
  const JoinedLabels labels =
      is_array ? read_array_labels(opened.files[0].name(), rows, options, context)
               : join_label_files(rows, std::move(own), options, context);
  data.problem.labels = labels.given.all();
  labels.describe(data);
  return data;
}

Dataset with_edges(Dataset data, const ReadOptions& options, const Context& context) {
  if (!options.graph) return data;
  data.problem.graph = read_edges(data, options, context, data.notes);
  data.blank.reset();
  data.off_topic.reset();
  return data;
}

void check_takes_new_rows(const Schema& schema) {
  if (schema.dimensions == 0 && schema.sources.empty()) {
    fail(
        "the model was fitted on a graph alone, so it cannot predict new rows; add them to the "
        "graph and fit again");
  }
}

}  // namespace

Dataset read_open_table(Table& table, const Schema* model, const ReadOptions& options,
                        const Context& context) {
  if (model == nullptr) return read_labeled_table(table, options, context);
  check_takes_new_rows(*model);
  return read_for_model(table, match_table(table, *model, options), options, context);
}

Dataset read_dataset(const std::filesystem::path& file, const ReadOptions& options,
                     const Context& context) {
  return read_datasets({file}, options, context);
}

Dataset read_datasets(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
                      const Context& context) {
  OpenedFiles opened(files, options, context);
  return with_edges(opened.table ? read_labeled_table(*opened.table, options, context)
                                 : read_labeled_matrix(opened, options, context),
                    options, context);
}

Dataset read_new_rows(const std::vector<std::filesystem::path>& files, const Schema& schema,
                      const ReadOptions& options, const Context& context) {
  check_takes_new_rows(schema);
  OpenedFiles opened(files, options, context);
  if (opened.table) return read_open_table(*opened.table, &schema, options, context);
  if (schema.dimensions == 0)
    fail("the model goes by votes alone, but {} is not a table", opened.files[0].name());
  KnownLabels labels(schema, options);
  const auto take_label = [&](std::string_view text, const Place&) { labels.add(text); };
  Dataset data = opened.format == Format::libsvm
                     ? read_libsvm(opened.files, &schema, options, take_label)
                     : read_arrays(opened.files, &schema);
  labels.give_to(data);
  return data;
}

Dataset read_arrow(ArrowArrayStream& stream, const ReadOptions& options, const Context& context) {
  Table table(frame_source(import_arrow(stream, "the data frame", context), context));
  check_read_options(options);
  return with_edges(read_labeled_table(table, options, context), options, context);
}

Labels keep_per_class(const Labels& labels, std::size_t count, std::uint64_t seed) {
  Random random(seed, "labels to keep");
  return labels.keep(draw_per_class(labels, count, random));
}

}  // namespace semisup
