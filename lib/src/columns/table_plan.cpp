#include "columns/table_plan.hpp"

#include <algorithm>
#include <map>

#include "columns/column_roles.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "joins/class_names.hpp"

namespace semisup {
namespace {

using Roles = std::vector<std::optional<Role>>;

/// Refuses a header of numbers, in which "--label 2" would find the wrong column. Numbers that
/// count the columns are a header, as pandas writes it.
void check_header_is_no_row(const Table& table, const ReadOptions& options) {
  if (table.layout().first_line == 0 || !options.header || options.first_line) return;
  std::vector<double> numbers;
  for (const std::string& cell : table.layout().header) {
    if (const auto number = read_number(cell, options.decimal.value_or('.')))
      numbers.push_back(*number);
  }
  const bool by_number = options.label && parse_number(*options.label);
  if (numbers.empty() || (!by_number && numbers.size() < table.layout().header.size())) return;
  const auto skips = [](double a, double b) { return b != a + 1; };
  if (numbers[0] == std::floor(numbers[0]) && numbers.size() > 1 &&
      std::ranges::adjacent_find(numbers, skips) == numbers.end()) {
    return;
  }
  fail(
      "{0}, line {1} looks like a row of data; if it is, add --no-header, and if it is the header, "
      "--first-line {1}",
      table.file(), table.layout().first_line);
}

/// The roles that the caller has chosen.
Roles given_roles(const Table& table, const ReadOptions& options, const TablePlan& plan) {
  Roles roles(table.names().size());
  const auto give = [&](std::size_t column, Role role) {
    if (roles[column].value_or(role) != role) {
      fail<OptionError>("the column {} is given two roles", excerpt(table.names()[column]));
    }
    roles[column] = role;
  };
  if (plan.label) give(*plan.label, Role::reserved);
  if (plan.id) give(*plan.id, Role::reserved);
  if (plan.weight && roles[*plan.weight]) give(*plan.weight, Role::numbers);
  if (plan.weight) give(*plan.weight, Role::reserved);
  for (const std::size_t group : plan.groups) give(group, Role::reserved);
  for (const auto& name : options.text) give(table.require(name, "--text"), Role::text);
  for (const auto& name : options.ignore) give(table.require(name, "--ignore"), Role::reserved);
  for (const auto& name : options.numeric) give(table.require(name, "--numeric"), Role::numbers);
  for (const auto& name : options.categorical) {
    give(table.require(name, "--categorical"), Role::categories);
  }
  return roles;
}

/// Numbers are features, even if they look like ids, and declared categories are categories.
void follow_types(const Table& table, Roles& roles) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!roles[i] && table.type(i) == CellType::number) roles[i] = Role::numbers;
    if (!roles[i] && table.type(i) == CellType::category) roles[i] = Role::categories;
  }
}

/// A table that goes round again with more labels must not learn from its own predictions.
void mark_earlier_answers(const std::vector<std::string>& header, Roles& roles) {
  static const std::vector<std::string> start{"predicted", "confidence", "status"};
  // Each further round puts input_ before the names of the last.
  const auto bare = [](std::string_view name) {
    while (name.starts_with("input_")) name.remove_prefix(6);
    return name;
  };
  const auto is_share = [&](std::string_view name) { return bare(name).starts_with("p_"); };
  for (auto end = header.begin(); end != header.end();) {
    const auto found = std::ranges::search(end, header.end(), start.begin(), start.end(), {}, bare);
    end = std::find_if_not(found.end(), header.end(), is_share);
    if (end != found.end() && end != header.end() && bare(*end) == "reason") ++end;
    for (auto cell = found.begin(); end != found.end() && cell != end; ++cell) {
      std::optional<Role>& role = roles[cell - header.begin()];
      role = role.value_or(Role::answers);
    }
  }
}

struct TableSurvey {
  std::vector<ColumnSurvey> columns;
  RowCounts rows{};
};

TableSurvey survey_table(Table& table, const Roles& given, const Blanks& blanks,
                         const TablePlan& plan) {
  std::vector<ColumnSurvey> surveys(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    surveys[i].skip = given[i] == Role::reserved && i != plan.weight;
    surveys[i].list_numbers = !given[i] && table.type(i) == CellType::category;
    surveys[i].read_dates = given[i] == Role::numbers;
  }
  const RowCounts rows = survey_columns(table, blanks, surveys, plan.with_last_blanks);
  if (rows.all == 0) fail("{} has a header, but no rows", table.file());

  std::vector<ColumnSurvey> again;
  again.reserve(surveys.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    again.push_back({.skip = given[i] || !needs_numbers_listed(surveys[i]), .list_numbers = true});
  }
  if (!std::ranges::all_of(again, &ColumnSurvey::skip)) {
    survey_columns(table, blanks, again, plan.with_last_blanks);
  }
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    if (!again[i].skip) surveys[i] = std::move(again[i]);
  }
  return {std::move(surveys), rows};
}

bool is_feature(const std::optional<Role>& role) { return role && *role <= Role::embedding; }

/// Gives a role to every column that the caller has given none.
void guess_roles(const Table& table, const TableSurvey& survey, bool has_graph, Roles& roles,
                 Dataset& data) {
  std::vector<std::string> rising;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const ColumnSurvey& column = survey.columns[i];
    if (is_feature(roles[i]) && column.present() == 0) roles[i] = Role::empty;
    if (roles[i] == Role::numbers && column.lists > 0) roles[i].reset();
    if (roles[i]) continue;
    roles[i] = guess_role(table.header()[i], i == 0, table.type(i), column, survey.rows.filled);
    if (roles[i] == Role::numbers && always_rises(column, survey.rows.filled)) {
      rising.push_back(table.names()[i]);
    }
  }
  // With nothing else to learn from, evenly spaced values or short phrases are the data.
  if (!has_graph && std::ranges::none_of(roles, is_feature)) {
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const bool phrases = 2 * survey.columns[i].with_spaces > survey.columns[i].words;
      if (roles[i] == Role::counter) roles[i] = Role::numbers;
      if (roles[i] == Role::free_text && phrases) roles[i] = Role::text;
    }
  } else if (!rising.empty()) {
    data.warnings.push_back(
        fmt::format("kept {}, whose numbers rise with every row; if they are ids, add --ignore",
                    excerpts(rising)));
  }
}

/// As pandas and R write their row numbers.
bool is_frame_index(const std::string& name) {
  return name.empty() || name.starts_with("Unnamed: ");
}

/// The first named column that tells the rows apart, if any does.
std::optional<std::size_t> guess_id(const Table& table, const Roles& roles,
                                    const std::vector<ColumnSurvey>& surveys) {
  std::optional<std::size_t> counter;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const std::string& name = table.header()[i];
    if (is_frame_index(name) && surveys[i].words == 0) continue;
    if (roles[i] == Role::id || roles[i] == Role::names) return i;
    if (roles[i] == Role::counter && !counter) counter = i;
  }
  return counter;
}

/// Says which columns are left out, and what the others are taken as unless they are numbers.
void note_roles(const Table& table, const Roles& roles, bool leaves_nothing, Dataset& data) {
  std::map<Role, std::vector<std::string>> names;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const bool padding = roles[i] == Role::empty && table.header()[i].empty();
    if (!padding) names[*roles[i]].push_back(table.names()[i]);
  }
  std::vector<std::string> omissions;
  for (const auto& [role, columns] : names) {
    const auto [reason, doubtful] = omission(role);
    if (reason.empty()) continue;
    omissions.push_back(fmt::format("left out {} ({})", excerpts(columns), reason));
    (doubtful ? data.warnings : data.notes).push_back(omissions.back());
  }
  if (leaves_nothing) {
    fail("{} has no column to learn from{}{}", table.file(), omissions.empty() ? "" : ": ",
         list_of(omissions, "and"));
  }
  for (const auto& [role, what] : {std::pair(Role::categories, "categories"),
                                   {Role::text, "text"},
                                   {Role::embedding, "lists of numbers"}}) {
    if (names.contains(role))
      data.notes.push_back(fmt::format("took {} as {}", excerpts(names[role]), what));
  }
}

TypedColumn typed_column(const std::string& name, Role role, const ColumnSurvey& survey) {
  if (role == Role::categories) return {.name = name, .kind = ColumnKind::category};
  if (role == Role::text) return {.name = name, .kind = ColumnKind::text};
  if (role == Role::embedding) {
    return {.name = name, .kind = ColumnKind::embedding, .width = survey.longest_list};
  }
  TypedColumn column{.name = name, .width = 1};
  if (2 * survey.dates > survey.present()) column.dates = date_order(survey, DateOrder::year_first);
  return column;
}

}  // namespace

std::optional<std::size_t> find_label_column(const Table& table, const ReadOptions& options,
                                             Dataset& data) {
  check_header_is_no_row(table, options);
  std::vector<std::string> found;
  for (const std::string& name : table.header()) {
    const auto is_name = [&](const std::string& other) { return folded(other) == folded(name); };
    const bool taken = std::ranges::any_of(options.ignore, is_name) ||
                       std::ranges::any_of(options.numeric, is_name) ||
                       std::ranges::any_of(options.categorical, is_name) ||
                       std::ranges::any_of(options.text, is_name);
    if (options.label ? name == *options.label : is_label_name(name) && !taken) {
      found.push_back(name);
    }
  }
  if (found.size() > 1) {
    fail("{} has several columns that may hold the labels, {}; name one with --label, or rename it",
         table.file(), excerpts(found));
  }
  if (options.label) return table.require(*options.label, "--label");
  if (!found.empty()) return table.find(found[0]);
  if (!options.label_files.empty()) return {};
  if (const std::optional<std::size_t> usual = table.layout().usual_label) {
    data.notes.push_back(
        fmt::format("took the last column, {}, as the labels", excerpt(table.names()[*usual])));
    return usual;
  }
  if (options.labels_optional) {
    data.notes.emplace_back(
        "no column is called label, class or target, so no row is labeled; if one holds labels, "
        "name it with --label");
    return {};
  }
  fail(
      "{} has no column called label, class or target; name the one that holds the labels with "
      "--label. {}",
      table.file(), header_hint(table));
}

std::string header_hint(const Table& table) {
  const std::size_t line = table.layout().first_line;
  if (line == 0) return fmt::format("Its columns are {}.", excerpts(table.names()));
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const bool numbered =
      table.header()[0] == "1" && table.header().back() == std::to_string(table.header().size());
  return fmt::format("Line {} gives the columns {}. {}", line, excerpts(table.names()),
                     !numbered && std::ranges::any_of(table.header(), is_number)
                         ? "If that line is data, add --no-header."
                     : table.names().size() == 1
                         ? "If it has more, give --delimiter."
                         : "If the header is further down, give --first-line.");
}

TablePlan plan_table(Table& table, const ReadOptions& options, Purpose purpose, Dataset& data) {
  TablePlan plan;
  if (purpose == Purpose::fit) plan.label = find_label_column(table, options, data);
  if (options.id) table.require_in_all(plan.id.emplace(table.require(*options.id, "--id")));
  if (options.weight) {
    table.require_in_all(plan.weight.emplace(table.require(*options.weight, "--weight")));
  }
  if (options.group) {
    table.require_in_all(plan.groups.emplace_back(table.require(*options.group, "--group")));
  }
  plan.with_last_blanks = plan.label && table.names().size() == 1;
  Roles roles = given_roles(table, options, plan);
  if (purpose == Purpose::fit_chosen_columns) follow_types(table, roles);
  mark_earlier_answers(table.header(), roles);
  const TableSurvey survey =
      survey_table(table, roles, Blanks(options.missing, options.literal), plan);
  plan.rows = survey.rows.all;
  guess_roles(table, survey, options.graph.has_value(), roles, data);
  if (!plan.id) plan.id = guess_id(table, roles, survey.columns);
  for (std::size_t i = 0; i < roles.size() && !options.group; ++i) {
    const bool is_id = roles[i] == Role::id || (options.id && i == plan.id);
    if (is_id && !is_frame_index(table.header()[i])) plan.groups.push_back(i);
  }

  std::vector<const ColumnSurvey*> numeric;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == Role::numbers || i == plan.weight) numeric.push_back(&survey.columns[i]);
    plan.bytes.push_back(survey.columns[i].bytes);
    // A column that one file lacks may only seem constant.
    if (is_feature(roles[i]) || roles[i] == Role::constant) table.require_in_all(i);
    if (is_feature(roles[i]))
      plan.add(i, typed_column(table.names()[i], *roles[i], survey.columns[i]));
  }
  note_roles(table, roles, plan.columns.empty() && !options.graph, data);
  if (plan.label) data.schema.label = table.names()[*plan.label];
  data.schema.missing = options.missing;
  data.schema.literal = options.literal;
  plan.decimal =
      options.decimal ? *options.decimal : decimal_mark(numeric, table.layout().delimiter, data);
  return plan;
}

}  // namespace semisup
