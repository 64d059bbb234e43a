#include "columns/table_plan.hpp"

#include <algorithm>
#include <map>

#include "columns/gap_codes.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// Says which columns are left out, and what the others are taken as unless they are numbers.
void note_roles(const Table& table, const std::vector<Role>& roles, const ReadOptions& options,
                TablePlan& plan) {
  std::map<Role, std::vector<std::string>> names;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const bool padding = roles[i] == Role::empty && table.header()[i].empty();
    if (!padding) names[roles[i]].push_back(table.names()[i]);
  }
  std::vector<std::string> omissions;
  for (const auto& [role, columns] : names) {
    const auto [reason, doubtful] = omission(role);
    if (reason.empty()) continue;
    omissions.push_back(fmt::format("left out {} ({})", excerpts(columns), reason));
    (doubtful ? plan.warnings : plan.notes)
        .emplace_back(role == Role::twin || role == Role::rising ? Topic::mended : Topic::columns,
                      omissions.back());
  }
  if (plan.columns.empty() && !options.graph && options.votes.empty()) {
    fail("{} has no column to learn from{}{}", table.file(), omissions.empty() ? "" : ": ",
         list_of(omissions, "and"));
  }
  std::vector<std::string> unreadable = table.layout().unreadable;
  std::erase_if(unreadable,
                [&](const std::string& name) { return is_named_in(options.ignore, name); });
  if (!unreadable.empty()) {
    plan.warnings.push_back(
        remark(Topic::columns, "left out {} (neither numbers, text, dates nor lists of numbers)",
               excerpts(unreadable)));
  }
  for (const auto& [role, what] : {std::pair(Role::categories, "categories"),
                                   {Role::text, "text"},
                                   {Role::embedding, "lists of numbers"}}) {
    if (names.contains(role))
      plan.notes.push_back(remark(Topic::columns, "took {} as {}", excerpts(names[role]), what));
  }
}

TypedColumn typed_column(const std::string& name, Role role, const ColumnSurvey& survey) {
  if (role == Role::categories) return {.name = name, .kind = ColumnKind::category};
  if (role == Role::text) return {.name = name, .kind = ColumnKind::text};
  if (role == Role::embedding) {
    return {.name = name, .kind = ColumnKind::embedding, .width = survey.longest_list};
  }
  TypedColumn column{.name = name, .unit = survey.unit, .width = 1};
  if (2 * survey.dates > survey.present()) column.dates = date_order(survey, DateOrder::year_first);
  return column;
}

/// Finds how the numbers are written: their decimal mark, units and codes for gaps.
void plan_numbers(const Table& table, const TableSurvey& survey, const ReadOptions& options,
                  TablePlan& plan) {
  std::vector<TypedColumn*> columns;
  std::vector<const ColumnSurvey*> surveys;
  for (std::size_t j = 0; j < plan.columns.size(); ++j) {
    if (plan.columns[j].kind != ColumnKind::number) continue;
    columns.push_back(&plan.columns[j]);
    surveys.push_back(&survey.columns[plan.sources[j]]);
  }
  const std::vector<std::optional<double>> codes = find_gap_codes(surveys, options.literal);
  std::map<double, std::vector<std::string>> coded;
  std::vector<std::string> measured;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    TypedColumn& column = *columns[i];
    column.gap_code = codes[i];
    if (codes[i] && surveys[i]->nines.contains(*codes[i])) coded[*codes[i]].push_back(column.name);
    if (!column.unit.empty()) measured.push_back(column.name);
  }
  if (!measured.empty())
    plan.notes.push_back(
        remark(Topic::mended, "took {} as numbers with a unit", excerpts(measured)));
  for (const auto& [code, names] : coded) {
    plan.notes.push_back(remark(Topic::mended, "took {} in {} as a gap; {} keeps it", code,
                                excerpts(names), option("literal", fmt::to_string(code))));
  }
  if (plan.weight) surveys.push_back(&survey.columns[*plan.weight]);
  plan.schema.decimal = options.decimal
                            ? options.decimal
                            : decimal_mark(surveys, table.layout().delimiter, {}, plan.notes);
}

}  // namespace

TablePlan plan_table(const Table& table, const TableSurvey& survey, const ReadOptions& options) {
  TablePlan plan{.schema = {.missing = options.missing, .literal = options.literal},
                 .rows = survey.rows.all,
                 .with_last_blanks = survey.with_last_blanks,
                 .label = survey.label,
                 .id = survey.id,
                 .weight = survey.weight};
  if (plan.label) plan.schema.label = table.names()[*plan.label];
  for (std::size_t i = 0; i < survey.roles.size(); ++i) {
    const Role role = survey.roles[i];
    const bool is_id =
        (role == Role::id || (options.id && i == plan.id)) && !is_frame_index(table.header()[i]);
    if (survey.group ? i == survey.group : is_id) plan.groups.push_back(i);
    plan.bytes.push_back(survey.columns[i].bytes);
    // A column that one file lacks may only seem constant.
    if (is_feature(role) || role == Role::constant) table.require_in_all(i);
    if (is_feature(role)) plan.add(i, typed_column(table.names()[i], role, survey.columns[i]));
  }
  note_roles(table, survey.roles, options, plan);
  plan_numbers(table, survey, options, plan);
  plan.schema.sparse = table.layout().sparse;
  return plan;
}

}  // namespace semisup
