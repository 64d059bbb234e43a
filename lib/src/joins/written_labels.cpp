#include "joins/written_labels.hpp"

#include <algorithm>
#include <sstream>

#include "core/fail.hpp"
#include "data/limits.hpp"
#include "data/training_rows.hpp"

namespace semisup {

void JoinedLabels::describe(Dataset& data) const {
  data.schema.classes = classes.names;
  data.problem.audited = audited;
  data.problem.suggested = suggested;
  data.notes.insert(data.notes.end(), classes.notes.begin(), classes.notes.end());
  data.warnings.insert(data.warnings.end(), classes.warnings.begin(), classes.warnings.end());
}

void WrittenLabels::add(std::size_t row, std::string_view text, const Place& place) {
  const Code spelling = spellings_.add(text);
  if (is_blank(text)) {
    ++blank_counts_[spelling];
    return;
  }
  // A class may have several spellings, so the limit itself is checked later.
  if (spelling > 2 * max_classes) {
    fail("{}: there are more classes than the limit, {}; are these the labels?", place.text(),
         max_classes);
  }
  if (files_.empty() || files_.back().name != place.file)
    files_.push_back({std::string(place.file), place.unit});
  const Run run{row, 1, place.line, spelling, static_cast<Code>(files_.size() - 1)};
  const auto goes_on_in = [&](const Run& last) {
    return last.spelling == spelling && last.file == run.file && last.row + last.count == row &&
           last.line + last.count == run.line;
  };
  if (!runs_.empty() && goes_on_in(runs_.back())) {
    ++runs_.back().count;
  } else {
    runs_.push_back(run);
  }
}

RowVisitor WrittenLabels::column_reader(const Table& table, std::optional<std::size_t> column) {
  return [this, &table, column, next = std::size_t{0}](const Row& row) mutable {
    const std::size_t index = next++;
    if (column && table.row_has(*column) && !row.blank()) add(index, row.text(*column), row.place);
  };
}

void WrittenLabels::drop_placeholder() {
  if (spellings_.size() != 1) return;
  spellings_ = {};
  blank_counts_.clear();
  runs_.clear();
}

std::string WrittenLabels::place_of(const Run& run, std::size_t row) const {
  return Place{files_[run.file].name, run.line + row - run.row, files_[run.file].unit}.text();
}

/// Sorts the runs, and adds the spellings that only other members have met.
Spellings WrittenLabels::spellings(std::size_t rows, const Team& team) {
  std::string own;
  for (std::size_t i = 0; i < spellings_.size(); ++i) (own += spellings_[i]) += '\0';
  Dictionary all;
  for (const std::string& part : team.gather(own)) {
    std::istringstream texts(part);
    for (std::string text; std::getline(texts, text, '\0');) all.add(text);
  }
  // The last count is that of the rows that have any label.
  arma::vec counts(all.size() + 1);
  for (const auto& [code, count] : blank_counts_) counts[all.add(spellings_[code])] += count;
  const Block share = share_of(rows, team);
  const auto within = [&](std::size_t row) { return std::clamp(row, share.begin, share.end); };
  if (!std::ranges::is_sorted(runs_, {}, &Run::row)) std::ranges::stable_sort(runs_, {}, &Run::row);
  std::size_t covered = share.begin;
  for (Run& run : runs_) {
    const Block block{within(run.row), within(run.row + run.count)};
    run.spelling = all.add(spellings_[run.spelling]);
    counts[run.spelling] += block.size();
    counts.back() += std::max(block.end, covered) - std::max(block.begin, covered);
    covered = std::max(block.end, covered);
  }
  team.sum({counts.memptr(), counts.n_elem});
  spellings_ = std::move(all);
  Spellings result{.counts = arma::conv_to<arma::uvec>::from(counts.head(spellings_.size())),
                   .rows = rows,
                   .fill_all_rows = counts.back() == rows,
                   .custom = custom_};
  for (std::size_t i = 0; i < spellings_.size(); ++i) result.texts.emplace_back(spellings_[i]);
  return result;
}

JoinedLabels WrittenLabels::join(std::size_t rows, const Team& team) && {
  JoinedLabels joined{.given = {rows}, .classes = classes_of(spellings(rows, team), options_)};
  const std::vector<Label>& meanings = joined.classes.labels;
  std::erase_if(runs_, [&](const Run& run) { return !meanings[run.spelling]; });

  const Block share = share_of(rows, team);
  arma::vec counts(joined.classes.names.size());
  // Of the runs so far, the one that ends last.
  Run reach{};
  for (const Run& run : runs_) {
    const std::size_t done = reach.row + reach.count;
    const std::size_t label = *meanings[run.spelling];
    if (run.row < done && label != meanings[reach.spelling]) {
      fail("{} gives a row the label {}, but {} gives it {}; keep one", place_of(reach, run.row),
           excerpt(spellings_[reach.spelling]), place_of(run, run.row),
           excerpt(spellings_[run.spelling]));
    }
    const std::size_t end = run.row + run.count;
    for (std::size_t row = std::max({run.row, done, share.begin}); row < std::min(end, share.end);
         ++row) {
      joined.given.entries.push_back({row, label});
      ++counts[label];
    }
    if (end > done) reach = run;
  }
  team.sum({counts.memptr(), counts.n_elem});
  joined.given.counts = arma::conv_to<arma::uvec>::from(counts);
  return joined;
}

}  // namespace semisup
