#include "columns/column_roles.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "table/column_names.hpp"
#include "table/encoding.hpp"

namespace semisup {
namespace {

/// Whether whole numbers with no gaps only count the rows: nearly always up by one, or
/// each number of a range once. The fewer the rows, the more easily a real feature does so.
bool counts_rows(const ColumnSurvey& survey, std::size_t rows) {
  const double span = survey.most - survey.least + 1;
  const bool steps = 10 * survey.steps_of_one >= 9 * (rows - 1) && 5 * span >= rows;
  const bool shuffled = span == rows && 2 * survey.sum == rows * (survey.least + survey.most);
  return (rows >= 10 && steps) || (rows >= 30 && shuffled);
}

/// Whether whole numbers rise without the ties that a sorted measurement would have. n draws from
/// s values are all different with a chance under exp(-n² / 2s), here one in 1,000.
bool rises_without_ties(const ColumnSurvey& survey, std::size_t rows) {
  return rows >= 30 && survey.rises == rows - 1 &&
         rows * (rows - 1.0) > 14 * (survey.most - survey.least + 1);
}

/// A column of one value tells something only by its gaps.
Role role_of_one_value(const ColumnSurvey& survey, std::size_t rows) {
  const bool varies = survey.present() > 1 && gaps_are_informative(rows - survey.present(), rows);
  return varies ? Role::categories : Role::constant;
}

/// product_type_id names a few kinds of thing, and patient_id the source of each row.
Role role_of_ids(std::string_view name, const ColumnSurvey& survey) {
  const std::size_t values = survey.distinct();
  if (values < 2 || 2 * values > survey.present()) return Role::id;
  if (has_part_among(name, {"type", "kind", "category", "status", "level"}))
    return Role::categories;
  const bool of_source =
      is_frame_index(name) || is_among(name, {"id", "uid", "uuid"}) ||
      has_part_among(name, {"patient", "subject", "participant", "person", "user", "customer",
                            "client", "student", "speaker", "animal", "donor", "sample", "session",
                            "trial", "batch", "group", "device"});
  return !of_source && values <= 20 && 10 * values <= survey.present() ? Role::categories
                                                                       : Role::id;
}

Role role_of_numbers(std::string_view name, bool as_id, const ColumnSurvey& survey,
                     std::size_t rows) {
  if (survey.whole && as_id) return role_of_ids(name, survey);
  if (survey.least == survey.most) return role_of_one_value(survey, rows);
  if (!survey.whole || survey.numbers < rows) return Role::numbers;
  const bool may_differ = survey.most - survey.least + 1 >= rows;
  if (may_differ && is_among(name, {"index", "idx", "row", "node", "no.", "nr", "#"})) {
    return Role::id;
  }
  if (counts_rows(survey, rows)) return Role::counter;
  return rises_without_ties(survey, rows) ? Role::rising : Role::numbers;
}

/// Whether there are so few values, and so many repeats, that even a small table shows categories.
bool has_few_values(const ColumnSurvey& survey) {
  return survey.distinct() <= std::clamp<std::size_t>(survey.present() / 2, 5, 100) &&
         survey.distinct() < survey.present();
}

/// Whether the cells are sentences or phrases. Names are short, and their words have capitals.
std::optional<Role> role_of_prose(std::string_view name, const ColumnSurvey& survey,
                                  std::size_t rows) {
  const std::string lower = folded(name);
  const auto [words, plain] = survey.wording;
  const bool long_cells = survey.bytes > long_cell_bytes * survey.words;
  const bool occasional = 2 * survey.present() < rows && survey.bytes > 15 * survey.words &&
                          2 * survey.with_spaces > survey.words;
  // Remarks on a few rows were often written while labeling them.
  if (occasional) return Role::free_text;
  const bool as_text = is_among(lower, {"text", "message", "body", "subject", "description",
                                        "review", "sentence", "question", "query", "tweet"});
  const bool phrases = words >= 3 && 3 * plain >= words && !lower.ends_with("name");
  const bool varied = !has_few_values(survey);
  if ((words >= 6 || phrases) && (varied || long_cells)) return Role::text;
  if (as_text && (varied || words >= 3)) return Role::text;
  if (long_cells || is_among(lower, {"comment", "comments", "notes", "remark", "remarks"})) {
    return Role::free_text;
  }
  return {};
}

/// Whether short phrases are made of words that recur, as a bank's payees are. Few words of
/// people's names are in one cell of a hundred, and a word that every cell has tells nothing.
bool has_recurring_words(std::string_view name, const ColumnSurvey& survey) {
  const bool of_people =
      has_part_among(name, {"name", "author", "customer", "patient", "address", "street"}) &&
      !has_part_among(name, {"payee", "merchant", "vendor", "product", "item", "job"});
  const std::size_t sampled = std::min(survey.words, sampled_word_cells);
  if (of_people || 2 * survey.phrases <= sampled) return false;
  const std::vector<std::uint64_t>& words = survey.phrase_words;
  std::size_t recurring = 0;
  for (auto run = words.begin(); run != words.end();) {
    const auto count = std::upper_bound(run, words.end(), *run) - run;
    if (count >= std::max(3.0, 0.01 * sampled) && count < 0.9 * survey.phrases) recurring += count;
    run += count;
  }
  return 2 * recurring > words.size();
}

/// Whether a few numbers and words form a scale, such as 2, 3, 4, 5more. A typo does not recur.
bool is_scale(const ColumnSurvey& survey) {
  return survey.distinct() <= 20 && survey.words >= 2 * survey.word_hashes.size() &&
         50 * survey.words >= survey.present();
}

}  // namespace

bool needs_numbers_listed(const ColumnSurvey& survey) {
  // Among thousands of different words, a few numbers change nothing.
  return !survey.list_numbers && survey.numbers > 0 && survey.words > 0 &&
         survey.word_hashes.size() < 20 * survey.numbers + 100;
}

Role guess_role(std::string_view name, bool is_first, CellType type, const ColumnSurvey& survey,
                std::size_t rows) {
  if (survey.present() == 0) return Role::empty;
  if (survey.cut_lists > 0 && 2 * (survey.lists + survey.cut_lists) > survey.present()) {
    fail(
        "{} is a list that was cut short by '...' when it was printed; save the whole of it, as "
        "with tolist(), or name the column with {}",
        survey.cut_list, option("ignore"));
  }
  if (name.starts_with("__index_level_")) return Role::id;
  // A stray cell among the lists is refused with its place, when they are read.
  if (2 * survey.lists > survey.present())
    return survey.shortest_list == survey.longest_list ? Role::embedding : Role::uneven_lists;
  const bool repeats = survey.distinct() < survey.present();
  if (type == CellType::category && repeats) {
    return survey.distinct() == 1 ? role_of_one_value(survey, rows) : Role::categories;
  }
  const bool as_id = named_as_id(name, is_first);
  if (survey.words == 0) return role_of_numbers(name, as_id, survey, rows);

  const bool few = has_few_values(survey);
  const bool mostly_numbers = survey.numbers >= survey.words;
  if (as_id) return role_of_ids(name, survey);
  if (!mostly_numbers && 2 * survey.dates > survey.words) return Role::dates;
  if (const auto role = role_of_prose(name, survey, rows); role && !mostly_numbers) return *role;

  const bool varied_words = survey.word_hashes.size() > 20 && 10 * survey.words > survey.present();
  if (mostly_numbers && varied_words) return Role::mixed;
  if (mostly_numbers || (!varied_words && 2 * survey.number_values.size() > survey.distinct())) {
    if (type != CellType::number && is_scale(survey)) return Role::categories;
    fail_not_number(survey.word, true);
  }

  if (survey.distinct() == 1) return role_of_one_value(survey, rows);
  if (few) return Role::categories;
  if (2 * survey.with_units > survey.words) return Role::mixed;
  if (2 * survey.distinct() <= survey.present()) return Role::categories;
  if (has_recurring_words(name, survey)) return Role::text;
  return !repeats && survey.present() == rows ? Role::names : Role::free_text;
}

Omission omission(Role role) {
  switch (role) {
    case Role::id:
      return {"ids"};
    case Role::names:
      return {fmt::format("ids or names; {} keeps a column", option("text"))};
    case Role::counter:
      return {fmt::format("row numbers; {} keeps a column", option("numeric"))};
    case Role::rising:
      return {fmt::format("ids that rise with every row; {} keeps a column", option("numeric"))};
    case Role::dates:
      return {fmt::format("dates or times; {} keeps a column", option("numeric"))};
    case Role::free_text:
      return {
          fmt::format("free text; {} or {} keeps a column", option("text"), option("categorical"))};
    case Role::mixed:
      return {"numbers mixed with text, such as different units", true};
    case Role::uneven_lists:
      return {"lists of different lengths", true};
    case Role::constant:
      return {"constant"};
    case Role::empty:
      return {"empty"};
    case Role::answers:
      return {"the answers of an earlier run"};
    case Role::twin:
      return {"would give the labels away"};
    default:
      return {};
  }
}

}  // namespace semisup
