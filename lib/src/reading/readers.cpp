#include "reading/readers.hpp"

#include "bytes/decoder.hpp"
#include "columns/table_reader.hpp"
#include "core/fail.hpp"
#include "reading/vote_reader.hpp"
#include "table/encoder.hpp"
#include "table/encoding.hpp"
#include "table/off_topic.hpp"

namespace semisup {
namespace {

/// Makes the features of the columns in Dataset::table.
Dataset encoded(Dataset data, const ReadOptions& options, const Context& context) {
  data.problem.features = encode(*data.table, data.schema, context, data.warnings);
  data.problem.columns = column_spans(data.schema);
  data.blank = blank_rows(*data.table, data.schema);
  data.off_topic = off_topic_rows(*data.table, data.schema);
  if (!options.keep_table) data.table.reset();
  return data;
}

void note_respelled_categories(Dataset& data) {
  for (std::size_t j = 0; j < data.schema.columns.size(); ++j) {
    const Column& column = data.schema.columns[j];
    std::vector<std::string> others;
    std::ranges::set_difference(data.table->columns[j].values, column.categories,
                                std::back_inserter(others));
    std::erase(others, "");
    if (others.empty()) continue;
    data.notes.push_back(remark(Topic::mended, "in {}, took {} as other spellings of categories",
                                excerpt(column.name), excerpts(others)));
  }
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
  if (options.encoding) const Decoder trial(*options.encoding);
}

void check_no_columns_named(const std::string& file, const ReadOptions& options) {
  for (const auto& [name, given] : {std::pair("label", options.label.has_value()),
                                    {"id", options.id.has_value()},
                                    {"weight", options.weight.has_value()},
                                    {"group", options.group.has_value()},
                                    {"ignore", !options.ignore.empty()},
                                    {"numeric", !options.numeric.empty()},
                                    {"categorical", !options.categorical.empty()},
                                    {"text", !options.text.empty()},
                                    {"votes", !options.votes.empty()},
                                    {"missing", !options.missing.empty()}}) {
    if (given) fail("{} is not a table, so {} does not apply", file, option(name));
  }
}

JoinedLabels read_array_labels(const std::string& file, const DataRows& rows,
                               const ReadOptions& options, const Context& context,
                               const Team& team) {
  if (options.label_files.empty() && !options.labels_optional) {
    fail("{} holds no labels; give them with {}", file, option("label_files"));
  }
  return join_label_files(rows, WrittenLabels(options), options, context, team);
}

Dataset read_to_fit(Table& table, TableSurvey survey, const Labels& labels,
                    const ReadOptions& options, const Context& context) {
  leave_out_twins(table, labels, options, survey);
  std::vector<std::size_t> votes;
  for (std::size_t i = 0; i < survey.roles.size(); ++i) {
    if (survey.roles[i] == Role::votes) votes.push_back(i);
  }
  const TablePlan plan = plan_table(table, std::exchange(survey, {}), options);
  Dataset data = read_columns(table, plan, options, context);
  data.schema.sources = vote_sources(table, votes);
  learn_encoding(*data.table, arma::regspace<arma::uvec>(0, plan.rows - 1), context, data.schema);
  require_room(table.file(), 1, data.schema.dimensions);
  note_respelled_categories(data);
  data.problem.labels = labels;
  return encoded(std::move(data), options, context);
}

Dataset read_for_model(Table& table, const TablePlan& plan, const ReadOptions& options,
                       const Context& context) {
  KnownLabels labels(plan.schema, options);
  const auto read_label = [&](const Row& row) {
    if (plan.label) labels.add(row.text(*plan.label));
  };
  Dataset data = encoded(read_columns(table, plan, options, context, read_label), options, context);
  labels.give_to(data);
  read_new_votes(table, plan.schema, options, data);
  return data;
}

}  // namespace semisup
