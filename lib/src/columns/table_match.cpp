#include <algorithm>
#include <unordered_set>

#include "columns/column_survey.hpp"
#include "columns/label_column.hpp"
#include "columns/table_plan.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// A model fitted on an array knows no names, so it takes the columns in their order.
void take_columns_in_order(const Table& table, TablePlan& plan) {
  std::vector<Column>& columns = plan.schema.columns;
  std::unordered_set<std::optional<std::size_t>> votes;
  for (const VoteSource& source : plan.schema.sources) {
    votes.insert(table.find(source.name));
    for (const std::string& name : source.columns) votes.insert(table.find(name));
  }
  for (std::size_t i = 0; i < table.names().size(); ++i) {
    const std::string& name = table.header()[i];
    if (!votes.contains(i) && i != plan.id && i != plan.label && !name.empty() &&
        !is_label_name(name))
      columns.push_back({table.names()[i]});
  }
  if (columns.size() != plan.schema.dimensions) {
    fail("the model takes {} by position, but {} has {}",
         count_of(plan.schema.dimensions, "column"), table.file(), columns.size());
  }
  plan.notes.emplace_back(Topic::columns,
                          "the model has no column names, so the columns are taken in order");
}

/// The column of the rows' own labels, if they have one.
std::optional<std::size_t> find_known_labels(const Table& table, const Schema& model,
                                             const ReadOptions& options) {
  if (options.label) return table.require(*options.label, "label");
  if (model.label) return table.find(*model.label);
  for (std::size_t i = 0; i < table.names().size(); ++i) {
    const auto is_own = [&](const Column& column) { return table.find(column.name) == i; };
    const auto votes = [&](const VoteSource& source) { return table.find(source.name) == i; };
    if (is_label_name(table.header()[i]) && std::ranges::none_of(model.columns, is_own) &&
        std::ranges::none_of(model.sources, votes))
      return i;
  }
  return {};
}

}  // namespace

std::vector<std::size_t> find_columns(const Table& table, const std::vector<Column>& columns) {
  std::unordered_set<std::string> wanted;
  for (const Column& column : columns) wanted.insert(column.name);
  std::vector<std::size_t> sources;
  std::vector<bool> used(table.names().size());
  std::vector<std::string> absent;
  for (const Column& column : columns) {
    const std::optional<std::size_t> source = table.find(column.name);
    // Another letter case will do, unless the model wants that spelling too.
    if (!source || used[*source] ||
        (table.names()[*source] != column.name && wanted.contains(table.names()[*source]))) {
      absent.push_back(column.name);
      continue;
    }
    const std::optional<std::size_t> twin = table.find(column.name + ".1");
    if (twin && table.header()[*twin] == table.header()[*source] &&
        !wanted.contains(column.name + ".1")) {
      fail("{} has several columns called {}; keep one", table.file(), excerpt(column.name));
    }
    table.require_in_all(*source);
    used[*source] = true;
    sources.push_back(*source);
  }
  if (!absent.empty()) {
    fail("{} lacks {} that the model needs: {}. {}", table.file(),
         count_of(absent.size(), "column"), excerpts(absent), header_hint(table));
  }
  return sources;
}

TablePlan match_table(Table& table, const Schema& model, const ReadOptions& options) {
  TablePlan plan{.schema = model, .label = find_known_labels(table, model, options)};
  Schema& schema = plan.schema;
  if (schema.id) plan.id = table.find(*schema.id);
  if (options.id) plan.id = table.require(*options.id, "id");
  if (schema.columns.empty() && schema.dimensions > 0) take_columns_in_order(table, plan);
  schema.missing.insert(schema.missing.end(), options.missing.begin(), options.missing.end());

  const std::vector<std::size_t> sources = find_columns(table, schema.columns);
  std::vector<ColumnSurvey> surveys(table.names().size(), {.skip = true});
  std::vector<const ColumnSurvey*> numeric;
  for (std::size_t j = 0; j < sources.size(); ++j) {
    if (schema.columns[j].kind() != ColumnKind::number) continue;
    surveys[sources[j]] = {.read_dates = schema.columns[j].dates.has_value(),
                           .unit = schema.columns[j].unit};
    numeric.push_back(&surveys[sources[j]]);
  }
  plan.rows = survey_columns(table, Blanks(schema.missing, schema.literal), surveys, false).all;
  schema.decimal = options.decimal
                       ? options.decimal
                       : decimal_mark(numeric, table.layout().delimiter, model.decimal, plan.notes);
  for (std::size_t j = 0; j < sources.size(); ++j) {
    const Column& column = schema.columns[j];
    TypedColumn typed{.name = column.name,
                      .kind = column.kind(),
                      .unit = column.unit,
                      .gap_code = column.gap_code,
                      .width = column.length,
                      .first_year = column.first_year,
                      .any_form = column.any_form};
    if (typed.kind == ColumnKind::number) typed.width = 1;
    if (column.dates) typed.dates = date_order(surveys[sources[j]], *column.dates);
    plan.add(sources[j], std::move(typed));
  }
  return plan;
}

}  // namespace semisup
