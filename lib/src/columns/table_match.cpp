#include <algorithm>
#include <unordered_set>

#include "columns/column_survey.hpp"
#include "columns/table_plan.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "joins/class_names.hpp"

namespace semisup {
namespace {

/// A model fitted on an array knows no names, so it takes the columns in their order.
std::vector<Column> columns_by_position(const Table& table, const TablePlan& plan, Dataset& data) {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < table.names().size(); ++i) {
    const std::string& name = table.header()[i];
    if (i != plan.id && !name.empty() && !is_label_name(name))
      columns.push_back({table.names()[i]});
  }
  if (columns.size() != data.schema.dimensions) {
    fail("the model takes {} by position, but {} has {}",
         count_of(data.schema.dimensions, "column"), table.file(), columns.size());
  }
  data.warnings.emplace_back("the model has no column names, so the columns are taken in order");
  return columns;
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

TablePlan match_table(Table& table, const ReadOptions& options, Dataset& data) {
  Schema& schema = data.schema;
  TablePlan plan;
  if (schema.id) plan.id = table.find(*schema.id);
  if (options.id) plan.id = table.require(*options.id, "--id");
  if (schema.columns.empty()) schema.columns = columns_by_position(table, plan, data);
  schema.missing.insert(schema.missing.end(), options.missing.begin(), options.missing.end());

  const std::vector<std::size_t> sources = find_columns(table, schema.columns);
  std::vector<ColumnSurvey> surveys(table.names().size(), {.skip = true});
  std::vector<const ColumnSurvey*> numeric;
  for (std::size_t j = 0; j < sources.size(); ++j) {
    if (schema.columns[j].kind() != ColumnKind::number) continue;
    surveys[sources[j]] = {.read_dates = schema.columns[j].dates.has_value()};
    numeric.push_back(&surveys[sources[j]]);
  }
  plan.rows = survey_columns(table, Blanks(schema.missing, schema.literal), surveys, false).all;
  plan.decimal =
      options.decimal ? *options.decimal : decimal_mark(numeric, table.layout().delimiter, data);
  for (std::size_t j = 0; j < sources.size(); ++j) {
    const Column& column = schema.columns[j];
    TypedColumn typed{.name = column.name, .kind = column.kind(), .width = column.length};
    if (typed.kind == ColumnKind::number) typed.width = 1;
    if (column.dates) typed.dates = date_order(surveys[sources[j]], *column.dates);
    plan.add(sources[j], std::move(typed));
  }
  return plan;
}

}  // namespace semisup
