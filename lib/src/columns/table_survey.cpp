#include "columns/table_survey.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

using Roles = std::vector<std::optional<Role>>;

/// The roles that the caller has chosen.
Roles given_roles(const Table& table, const ReadOptions& options, const TableSurvey& survey) {
  Roles roles(table.names().size());
  const auto give = [&](std::optional<std::size_t> column, Role role) {
    if (!column) return;
    if (roles[*column].value_or(role) != role) {
      fail<OptionError>("the column {} is given two roles", excerpt(table.names()[*column]));
    }
    roles[*column] = role;
  };
  give(survey.label, Role::reserved);
  give(survey.id, Role::reserved);
  if (survey.weight && roles[*survey.weight]) give(survey.weight, Role::numbers);
  give(survey.weight, Role::reserved);
  give(survey.group, Role::reserved);
  // A pattern gives way to a column's own name, and to the patterns above it here.
  for (const bool by_pattern : {false, true}) {
    for (const auto& [asker, names, role] :
         {std::tuple("ignore", &options.ignore, Role::reserved),
          {"votes", &options.votes, Role::votes},
          {"text", &options.text, Role::text},
          {"numeric", &options.numeric, Role::numbers},
          {"categorical", &options.categorical, Role::categories}}) {
      for (const std::string& name : *names) {
        if (table.find(name).has_value() == by_pattern) continue;
        if (by_pattern && role == Role::reserved && table.is_unreadable(name)) continue;
        for (const std::size_t column : table.matching(name, asker)) {
          if (!by_pattern || !roles[column]) give(column, role);
        }
      }
    }
  }
  if (!options.votes.empty() && std::ranges::count(roles, Role::votes) == 0)
    fail<OptionError>("each column that {} matches has another role", option("votes"));
  return roles;
}

/// A table that goes round again with more labels must not learn from its own predictions.
void mark_earlier_answers(const std::vector<std::string>& header, Roles& roles) {
  static const std::vector<std::string> start{"predicted", "confidence", "status"};
  // Each further round puts input_ before the names of the last.
  const auto bare = [](std::string_view name) {
    while (name.starts_with("input_")) name.remove_prefix(6);
    return name;
  };
  const auto is_share = [&](std::string_view name) {
    return bare(name).starts_with("p_") || is_top_name(bare(name));
  };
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

/// Takes another look at columns that mix numbers and words, and at those of one unit.
void survey_again(Table& table, const Roles& given, const Blanks& blanks, TableSurvey& survey) {
  std::vector<ColumnSurvey> again(given.size(), {.skip = true});
  for (std::size_t i = 0; i < given.size(); ++i) {
    const ColumnSurvey& column = survey.columns[i];
    const bool may_be_numbers = given[i] ? given[i] == Role::numbers : !column.list_numbers;
    // A unit on a few cells is a slip, or the end of a scale such as 2, 3, 4, 5more.
    if (may_be_numbers && column.with_first_unit == column.words && column.words > column.numbers) {
      again[i] = {.unit = column.first_unit};
    } else if (!given[i] && needs_numbers_listed(column)) {
      again[i] = {.list_numbers = true};
    }
  }
  if (std::ranges::all_of(again, &ColumnSurvey::skip)) return;
  survey_columns(table, blanks, again, survey.with_last_blanks);
  for (std::size_t i = 0; i < again.size(); ++i) {
    if (!again[i].skip) survey.columns[i] = std::move(again[i]);
  }
}

bool is_serial(Role role) { return role == Role::counter || role == Role::rising; }

void guess_roles(const Table& table, Roles given, bool has_graph, TableSurvey& survey) {
  for (std::size_t i = 0; i < given.size(); ++i) {
    const ColumnSurvey& column = survey.columns[i];
    survey.guessed.push_back(!given[i]);
    if (given[i] && is_feature(*given[i]) && column.present() == 0) given[i] = Role::empty;
    if (given[i] == Role::numbers && column.lists + column.cut_lists > 0) given[i].reset();
    survey.roles.push_back(given[i] ? *given[i]
                                    : guess_role(table.header()[i], i == 0, table.type(i), column,
                                                 survey.rows.filled));
  }
  if (has_graph || std::ranges::any_of(survey.roles, is_informative)) return;
  // With nothing else to learn from, evenly spaced values or short phrases are the data.
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool phrases = 2 * survey.columns[i].with_spaces > survey.columns[i].words;
    if (is_serial(survey.roles[i])) survey.roles[i] = Role::numbers;
    if (survey.roles[i] == Role::free_text && phrases) survey.roles[i] = Role::text;
  }
}

/// The first named column that tells the rows apart, if any does.
std::optional<std::size_t> guess_id(const Table& table, const TableSurvey& survey) {
  std::optional<std::size_t> counter;
  for (std::size_t i = 0; i < survey.roles.size(); ++i) {
    if (is_frame_index(table.header()[i]) && survey.columns[i].words == 0) continue;
    if (survey.roles[i] == Role::id || survey.roles[i] == Role::names) return i;
    if (is_serial(survey.roles[i]) && !counter) counter = i;
  }
  return counter;
}

}  // namespace

TableSurvey survey_table(Table& table, std::optional<std::size_t> label, const ReadOptions& options,
                         const RowVisitor& also) {
  const auto named = [&](const std::optional<std::string>& name, std::string_view asker) {
    std::optional<std::size_t> column;
    if (name) table.require_in_all(column.emplace(table.require(*name, asker)));
    return column;
  };
  TableSurvey survey{label, named(options.id, "id"), named(options.weight, "weight"),
                     named(options.group, "group"), label && table.names().size() == 1};
  Roles given = given_roles(table, options, survey);
  mark_earlier_answers(table.header(), given);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool coded = table.type(i) == CellType::category || named_as_id(table.header()[i]);
    survey.columns.push_back(
        {.skip = (given[i] == Role::reserved || given[i] == Role::votes) && i != survey.weight,
         .list_numbers = !given[i] && coded,
         .read_dates = given[i] == Role::numbers});
  }
  const Blanks blanks(options.missing, options.literal);
  survey.rows = survey_columns(table, blanks, survey.columns, survey.with_last_blanks, also);
  if (survey.rows.all == 0) fail("{} has a header, but no rows", table.file());
  survey_again(table, given, blanks, survey);
  guess_roles(table, std::move(given), options.graph.has_value(), survey);
  if (!survey.id) survey.id = guess_id(table, survey);
  return survey;
}

void take_as_ids(const std::vector<std::size_t>& keys, TableSurvey& survey) {
  std::vector<Role> roles = survey.roles;
  std::optional<std::size_t> id = survey.id;
  for (const std::size_t key : keys) {
    if (!survey.guessed[key] || roles[key] != Role::numbers) continue;
    roles[key] = Role::id;
    id = id.value_or(key);
  }
  if (std::ranges::none_of(roles, is_informative)) return;
  survey.roles = std::move(roles);
  survey.id = id;
}

void leave_out_twins(Table& table, const Labels& labels, const ReadOptions& options,
                     TableSurvey& survey) {
  const double labeled = labels.labeled_rows().n_elem;
  // So many cells, strewn over the rows at random, would all hit labeled ones once in 1,000 tries.
  const auto is_telling = [&](std::size_t cells) {
    return labeled > 0 && cells > 1 && std::pow(labeled / survey.rows.filled, cells) < 1e-3;
  };
  std::vector<Role> roles = survey.roles;
  // For each column that may be one, how many of its cells are filled.
  std::map<std::size_t, std::size_t> filled;
  const std::string labels_id =
      survey.label ? loose_spelling(table.header()[*survey.label]) + "id" : "";
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!survey.guessed[i]) continue;
    const ColumnSurvey& column = survey.columns[i];
    // species_id beside the labels in species gives them away, even if every row has one.
    if (survey.label && loose_spelling(table.header()[i]) == labels_id &&
        column.distinct() < column.present())
      roles[i] = Role::twin;
    // Beside the numbers of the classes, -1 stands for none.
    const bool marked = column.whole && column.least == -1 && column.most <= labels.classes();
    if ((column.present() <= labeled || marked) && is_telling(column.present())) filled[i] = 0;
  }
  const Blanks blanks(options.missing, options.literal);
  std::size_t index = 0;
  const auto visit = [&](const Row& row) {
    const bool has_label = index < labels.rows() && labels[index];
    ++index;
    for (auto it = filled.begin(); it != filled.end();) {
      const std::string cell = row.text(it->first);
      const bool is_filled = !blanks.contains(cell) && parse_number(cell) != -1;
      it->second += is_filled ? 1 : 0;
      it = is_filled && !has_label ? filled.erase(it) : std::next(it);
    }
  };
  if (!filled.empty()) table.for_each_row(visit, survey.with_last_blanks);
  for (const auto& [column, cells] : filled) {
    if (is_telling(cells)) roles[column] = Role::twin;
  }
  // If all features are so, it is the unlabeled rows that are empty.
  if (options.graph || std::ranges::any_of(roles, is_informative)) survey.roles = std::move(roles);
  if (survey.id && survey.roles[*survey.id] == Role::twin) survey.id = guess_id(table, survey);
}

}  // namespace semisup
