#include "table/table.hpp"

#include <fmt/ranges.h>

#include <fnmatch.h>

#include <algorithm>
#include <unordered_set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

/// Without letter case, or the "# " that numpy.savetxt puts before a header.
std::string loose_name(std::string_view name) {
  name = trim(name);
  drop_prefix(name, "# ");
  return folded(name);
}

}  // namespace

std::vector<std::string> distinct_names(const std::vector<std::string>& header) {
  std::vector<std::string> names;
  std::unordered_set<std::string> taken;
  std::unordered_map<std::string, std::size_t> repeats;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string stem = header[i].empty() ? fmt::format("column {}", i + 1) : header[i];
    std::string name = stem;
    while (!taken.insert(name).second) name = fmt::format("{}.{}", stem, ++repeats[stem]);
    names.push_back(std::move(name));
  }
  return names;
}

std::string Row::text(std::size_t column) const {
  if (!has_numbers(column)) return std::string(cells[column]);
  const std::span<const double> list = numbers[column];
  return list.size() == 1 ? fmt::to_string(list[0]) : fmt::format("[{}]", fmt::join(list, ", "));
}

std::vector<std::string> Row::texts() const {
  std::vector<std::string> all(cells.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = text(i);
  return all;
}

bool Row::blank() const {
  return std::ranges::all_of(cells, &std::string_view::empty) &&
         std::ranges::all_of(numbers, &std::span<const double>::empty);
}

Table::Table(Sources sources) {
  for (std::unique_ptr<Source>& source : sources) add(std::move(source));
}

Table::Table(std::unique_ptr<Source> source) { add(std::move(source)); }

Table Table::part(const HeldRows& rows) const {
  Table result = *this;
  result.held_ = &rows;
  return result;
}

void Table::add(std::unique_ptr<Source> source) {
  const TableLayout& own = sources_.emplace_back(std::move(source))->layout();
  const std::vector<std::string> names = distinct_names(own.header);
  std::vector<bool> taken(names_.size());
  std::vector<std::size_t>& places = places_.emplace_back();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t known = taken.empty() ? 0 : find(names[i]).value_or(taken.size());
    if (known < taken.size() && !taken[known]) {
      taken[known] = true;
      ++holders_[places.emplace_back(known)];
      continue;
    }
    by_name_.emplace(names[i], places.emplace_back(names_.size()));
    by_loose_name_.emplace(loose_name(names[i]), places.back());
    names_.push_back(names[i]);
    header_.push_back(own.header[i]);
    types_.push_back(own.types.empty() ? CellType::unknown : own.types[i]);
    holders_.push_back(1);
  }
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  if (const auto exact = by_name_.find(std::string(name)); exact != by_name_.end()) {
    return exact->second;
  }
  const auto loose = by_loose_name_.find(loose_name(name));
  if (loose == by_loose_name_.end()) return {};
  return loose->second;
}

std::size_t Table::require(std::string_view name, std::string_view asker) const {
  if (const std::optional<std::size_t> column = find(name)) return *column;
  if (is_unreadable(name)) {
    fail(
        "{}: the column {}, which {} names, holds neither numbers, text, dates nor lists of "
        "numbers",
        file(), excerpt(name), option(asker));
  }
  fail("{} has no column {} for {}; did you mean {}? Its columns are {}", file(), excerpt(name),
       option(asker), excerpt(nearest_name(name, names_)), excerpts(names_));
}

std::vector<std::size_t> Table::matching(std::string_view pattern, std::string_view asker) const {
  std::vector<std::size_t> columns;
  if (!find(pattern)) {
    // Only * is special.
    std::string escaped;
    for (const char letter : loose_name(pattern)) {
      if (letter == '?' || letter == '[' || letter == '\\') escaped += '\\';
      escaped += letter;
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (fnmatch(escaped.c_str(), loose_name(names_[i]).c_str(), 0) == 0) columns.push_back(i);
    }
  }
  if (columns.empty()) columns.push_back(require(pattern, asker));
  return columns;
}

bool Table::is_unreadable(std::string_view name) const {
  return std::ranges::any_of(sources_, [loose = loose_name(name)](const auto& source) {
    return std::ranges::count(source->layout().unreadable, loose, loose_name) > 0;
  });
}

ReadOptions Table::with_own_values(ReadOptions options) const {
  for (const std::shared_ptr<Source>& source : sources_)
    std::ranges::copy(source->layout().literal, std::back_inserter(options.literal));
  return options;
}

void Table::require_in_all(std::size_t column) const {
  for (std::size_t i = 0; holders_[column] < sources_.size(); ++i) {
    if (std::ranges::count(places_[i], column) > 0) continue;
    fail(
        "{} lacks the column {}; files need the same columns, apart from the labels and any that "
        "{} names",
        sources_[i]->name(), excerpt(names_[column]), option("ignore"));
  }
}

void Table::for_each_row(const RowVisitor& visit, bool with_last_blanks) {
  if (held_ != nullptr) return held_->for_each(visit);
  for (current_ = 0; current_ < sources_.size(); ++current_) {
    const std::vector<std::size_t>& places = places_[current_];
    Row joined{std::vector<std::string_view>(names_.size())};
    const RowVisitor rearrange = [&](const Row& row) {
      joined.place = row.place;
      joined.numbers.resize(row.numbers.empty() ? 0 : names_.size());
      for (std::size_t i = 0; i < places.size(); ++i) {
        joined.cells[places[i]] = row.cells[i];
        if (!row.numbers.empty()) joined.numbers[places[i]] = row.numbers[i];
      }
      visit(joined);
    };
    const bool in_place = places.size() == names_.size() && std::ranges::is_sorted(places);
    sources_[current_]->for_each_row(in_place ? visit : rearrange, with_last_blanks);
  }
}

double Table::fraction_read() const {
  if (held_ != nullptr) return 1;
  // Later sources may be small, so none is counted before its turn.
  return (current_ + sources_[current_]->fraction_read()) / (current_ + 1);
}

bool Table::row_has(std::size_t column) const {
  return held_ != nullptr || holders_[column] == sources_.size() ||
         std::ranges::count(places_[current_], column) > 0;
}

std::vector<std::string> Table::totals() const {
  std::vector<std::string> places;
  for (const std::shared_ptr<Source>& source : sources_) {
    if (const std::size_t line = source->layout().totals_line; line > 0)
      places.push_back(Place{source->name(), line}.text());
  }
  return places;
}

std::string Table::sighting(const Row& row, std::size_t column) const {
  return fmt::format("{}, column {}: {}", row.place.text(), excerpt(names_[column]),
                     excerpt(row.text(column)));
}

}  // namespace semisup
