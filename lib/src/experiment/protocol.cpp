#include "experiment/protocol.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "bytes/line_reader.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/splits.hpp"
#include "experiment/provenance.hpp"
#include "numeric/view.hpp"

namespace semisup::experiment {
namespace {

/// Both are ascending.
arma::uvec without(const arma::uvec& rows, const arma::uvec& removed) {
  std::vector<arma::uword> kept;
  std::ranges::set_difference(rows, removed, std::back_inserter(kept));
  return kept;
}

/// The first `count` of the ascending `pool` in a random order of all `size` rows; ascending.
arma::uvec first_of(const arma::uvec& pool, std::size_t count, std::size_t size, Random random) {
  std::vector<arma::uword> rows;
  for (const std::size_t row : random.permutation(size)) {
    if (rows.size() < count && std::ranges::binary_search(pool, row)) rows.push_back(row);
  }
  return arma::sort(arma::uvec(rows));
}

arma::uvec merged(const arma::uvec& a, const arma::uvec& b) {
  return arma::sort(arma::join_cols(a, b));
}

/// The first of each class in a random order, and then the first of all the others.
arma::uvec draw_in_all(const Labels& pool, std::size_t count, const Random& random) {
  Random same = random;
  const arma::uvec firsts = draw_per_class(pool, 1, same);
  if (count < firsts.n_elem) {
    fail("{} cannot cover its {} classes", count_of(count, "label"), firsts.n_elem);
  }
  const arma::uvec others = without(pool.labeled_rows(), firsts);
  return merged(firsts, first_of(others, count - firsts.n_elem, pool.rows(), random));
}

arma::uvec parse_rows(std::string_view line, const Labels& truth) {
  std::vector<arma::uword> rows;
  const boost::tokenizer<boost::char_separator<char>, std::string_view::const_iterator> words(
      line, boost::char_separator<char>(" \t\r,;"));
  for (const std::string& word : words) {
    const double row = parse_number(word).value_or(-1);
    if (row < 0 || row > std::floor(row)) fail("'{:.40}' is not a row number", word);
    if (row >= truth.rows()) {
      fail("there is no row {:.40}: the rows count from 0 to {}", word, truth.rows() - 1);
    }
    rows.push_back(static_cast<arma::uword>(row));
    if (!truth[rows.back()]) fail("row {} has no label in the data", row);
    if (rows.size() > truth.rows()) break;
  }
  std::ranges::sort(rows);
  const auto twice = std::ranges::adjacent_find(rows);
  if (twice != rows.end()) fail("row {} is listed twice", *twice);
  return rows;
}

Split parse_split(std::string_view line, const Labels& truth) {
  const std::size_t bar = line.find('|');
  Split split{.labeled = parse_rows(line.substr(0, bar), truth)};
  if (split.labeled.n_elem == 1)
    fail("there is one row number; a line holds all the rows of one split");
  if (bar == std::string_view::npos) return split;
  split.scored = parse_rows(line.substr(bar + 1), truth);
  if (split.labeled.empty() || split.scored.empty()) fail("each side of | needs rows");
  const arma::uvec both = arma::intersect(split.labeled, split.scored);
  if (!both.empty()) fail("row {} is both labeled and a test row", both.front());
  return split;
}

bool chooses_labels(const Budgets& budgets) {
  return !budgets.labels_per_class.empty() || !budgets.labels.empty() || !budgets.splits.empty() ||
         budgets.folds;
}

}  // namespace

Problem problem_of(const Problem& truth, const Split& split) {
  const Problem given = truth.with_labels(truth.labels.keep(split.labeled));
  return split.seen.n_elem == given.labels.rows() ? given : given.select(split.seen);
}

Budgets resolve_budgets(const Budgets& own, const Budgets& shared, const Labels& truth,
                        double test_fraction) {
  Budgets budgets = chooses_labels(own) ? own : shared;
  budgets.unlabeled_rows = own.unlabeled_rows.empty() ? shared.unlabeled_rows : own.unlabeled_rows;
  if (!chooses_labels(budgets) && truth.unlabeled_rows().empty()) {
    // As many as leave half of the rows unlabeled.
    for (const std::size_t count : {1, 2, 5, 10}) {
      if (count == 1 || 2.0 * count * truth.classes() <= (1 - test_fraction) * truth.rows()) {
        budgets.labels_per_class.push_back(count);
      }
    }
  }
  if (!chooses_labels(budgets) && test_fraction == 0) budgets.folds = 5;
  for (auto* counts : {&budgets.labels_per_class, &budgets.labels, &budgets.unlabeled_rows}) {
    std::ranges::sort(*counts);
    counts->erase(std::unique(counts->begin(), counts->end()), counts->end());
  }
  return budgets;
}

std::vector<Split> read_splits(const std::filesystem::path& path, const Labels& truth) {
  constexpr std::size_t max_splits = 10'000;
  InputFile file(path);
  LineReader lines(file);
  std::vector<Split> splits;
  while (const auto line = lines.next()) {
    try {
      Split split = parse_split(*line, truth);
      if (split.labeled.empty()) continue;
      splits.push_back(std::move(split));
      if (splits.back().scored.empty() != splits.front().scored.empty()) {
        fail("either every split gives its test rows, after |, or none does");
      }
      if (splits.size() > max_splits) fail("a file may hold at most {} splits", max_splits);
    } catch (const DataError& error) {
      fail("{}: {}", lines.place().text(), error.what());
    }
  }
  if (splits.empty()) fail("{} holds no splits", file.name());
  return splits;
}

Protocol::Protocol(Labels truth, Budgets resolved, const Experiment& experiment, arma::uvec groups,
                   bool linked)
    : truth_(std::move(truth)),
      groups_(std::move(groups)),
      budgets_(std::move(resolved)),
      test_fraction_(experiment.test_fraction),
      seed_(*experiment.seed),
      linked_(linked),
      parts_(deal_parts()) {
  for (Setting setting : budget_settings(experiment.repeats)) {
    setting.inductive = setting.inductive || test_fraction_ > 0;
    if (std::ranges::count(settings_, setting.budget, &Setting::budget) > 0) {
      fail("two splits files are called {}", setting.budget);
    }
    if (budgets_.unlabeled_rows.empty()) settings_.push_back(setting);
    for (const std::size_t limit : budgets_.unlabeled_rows) {
      setting.unlabeled_limit = limit;
      settings_.push_back(setting);
    }
  }
}

std::vector<Setting> Protocol::budget_settings(std::size_t repeats) {
  std::vector<Setting> all;
  all.reserve(budgets_.labels_per_class.size());
  for (const std::size_t count : budgets_.labels_per_class) {
    all.push_back({.budget = fmt::format("{} per class", count), .splits = repeats});
  }
  for (const std::size_t count : budgets_.labels) {
    all.push_back({.budget = count_of(count, "label"), .splits = repeats});
  }
  for (const std::filesystem::path& file : budgets_.splits) {
    listed_.push_back(read_splits(file, truth_));
    check_listed(listed_.back(), file);
    all.push_back({.budget = file.filename().string(),
                   .splits = listed_.back().size(),
                   .inductive = !listed_.back().front().scored.empty() && !linked_});
  }
  if (budgets_.folds) {
    folds_ = folds(*budgets_.folds, Random(seed_)).size();
    if (folds_ == 0)
      fail("cross-validation needs a class with two labeled {}",
           groups_.empty() ? "rows" : "groups");
    all.push_back(
        {.budget = count_of(folds_, "fold"), .splits = repeats * folds_, .cross_validated = true});
  }
  if (all.empty())
    all.push_back({.budget = "all labels", .splits = repeats, .cross_validated = true});
  return all;
}

void Protocol::check_listed(const std::vector<Split>& splits,
                            const std::filesystem::path& file) const {
  if (splits.front().scored.empty()) return;
  if (test_fraction_ > 0)
    fail("{} gives the test rows; leave out test-fraction", file.filename().string());
  for (std::size_t n = 0; n < splits.size(); ++n) {
    const arma::uvec shared = arma::intersect(splits[n].scored, whole_groups(splits[n].labeled));
    if (shared.empty()) continue;
    fail("in split {} of {}, the test row {} is of the same group as a labeled row", n,
         file.filename().string(), shared.front());
  }
}

arma::uvec Protocol::deal_parts() const {
  const arma::uvec known = truth_.labeled_rows();
  const arma::uvec names = groups_.empty() ? known : arma::uvec(arma::unique(groups_(known)));
  const arma::uvec order = Random(seed_, "parts").permutation(names.n_elem);
  arma::uvec parts(truth_.rows());
  for (const std::size_t row : known) {
    const auto name = std::ranges::lower_bound(names, groups_.empty() ? row : groups_[row]);
    parts[row] = order[name - names.begin()] % max_parts;
  }
  return parts;
}

std::size_t Protocol::units(const arma::uvec& rows) const {
  return groups_.empty() ? rows.n_elem : arma::unique(groups_(rows)).eval().n_elem;
}

bool Protocol::same_rows() const {
  return budgets_.unlabeled_rows.empty() && std::ranges::none_of(settings_, &Setting::inductive);
}

std::string Protocol::hash(std::size_t setting, std::size_t splits) const {
  std::uint64_t sum = 0;
  for (std::size_t number = 0; number < splits; ++number) {
    const auto [seen, labeled, scored] = split(setting, number);
    sum = rows_hash(seen, rows_hash(labeled, rows_hash(scored, sum)));
  }
  return fmt::format("{:016x}", sum);
}

std::size_t Protocol::featured() const {
  const std::size_t middle = (settings_.size() / limits() - 1) / 2;
  return (middle + 1) * limits() - 1;
}

arma::uvec Protocol::test_rows(std::size_t number, const arma::uvec& spared) const {
  if (test_fraction_ == 0) return {};
  const arma::uvec known = truth_.labeled_rows();
  const std::size_t count = std::max(1L, std::lround(test_fraction_ * known.n_elem));
  Random random(seed_, fmt::format("test rows {}", number));
  const arma::uvec pool = without(known, whole_groups(spared));
  if (groups_.empty()) return first_of(pool, count, truth_.rows(), random);
  // Whole groups in a random order, until there are enough rows.
  const arma::uvec names = arma::unique(groups_(pool));
  std::map<arma::uword, std::vector<arma::uword>> members;
  for (const std::size_t row : pool) members[groups_[row]].push_back(row);
  std::vector<arma::uword> rows;
  for (const std::size_t place : random.permutation(names.n_elem)) {
    if (rows.size() < count) std::ranges::copy(members[names[place]], std::back_inserter(rows));
  }
  return arma::sort(arma::uvec(rows));
}

std::vector<Fold> Protocol::folds(std::size_t count, Random random) const {
  if (groups_.empty()) return label_folds(truth_, count, random);
  const arma::uvec own = groups_(truth_.labeled_rows());
  const arma::uvec names = arma::unique(own);
  Units units{.of_labeled = own, .count = names.n_elem};
  units.of_labeled.transform(
      [&](arma::uword name) { return std::ranges::lower_bound(names, name) - names.begin(); });
  return label_folds(truth_, units, count, random);
}

arma::uvec Protocol::whole_groups(const arma::uvec& rows) const {
  if (groups_.empty()) return rows;
  const arma::uvec names = arma::unique(groups_(rows));
  arma::uvec marks = groups_;
  marks.transform([&](arma::uword name) { return std::ranges::binary_search(names, name); });
  return arma::find(marks);
}

Split Protocol::draw(std::size_t budget, std::size_t number) const {
  if (!listed_.empty()) {
    Split split = listed_[budget][number];
    if (split.scored.empty()) split.scored = test_rows(number, split.labeled);
    return split;
  }
  if (folds_ > 0) {
    const auto dealt = folds(folds_, Random(seed_, fmt::format("folds {}", number / folds_)));
    const Fold& fold = dealt[number % folds_ % dealt.size()];
    return {.labeled = fold.training.labeled_rows(), .scored = fold.held_out};
  }
  Split split{.scored = test_rows(number, {})};
  split.labeled = without(truth_.labeled_rows(), split.scored);
  const Labels pool = truth_.keep(split.labeled);
  Random random(seed_, fmt::format("labels {}", number));
  if (!budgets_.labels.empty()) split.labeled = draw_in_all(pool, budgets_.labels[budget], random);
  if (!budgets_.labels_per_class.empty()) {
    split.labeled = draw_per_class(pool, budgets_.labels_per_class[budget], random);
  }
  return split;
}

Split Protocol::split(std::size_t setting, std::size_t number) const {
  Split split = draw(setting / limits(), number);
  arma::uvec all(truth_.rows());
  std::iota(all.begin(), all.end(), 0);
  arma::uvec others = without(all, split.labeled);
  // A test group is new to the fit, so its unlabeled rows stay out too.
  const bool inductive = settings_[setting].inductive;
  others = without(others, inductive ? whole_groups(split.scored) : split.scored);
  if (const auto limit = settings_[setting].unlabeled_limit) {
    others = first_of(others, *limit, truth_.rows(),
                      Random(seed_, fmt::format("unlabeled rows {}", number)));
  }
  split.seen = merged(split.labeled, others);
  if (!inductive && !split.scored.empty()) {
    split.seen = merged(split.seen, split.scored);
  } else if (!inductive) {
    split.scored = without(without(others, truth_.unlabeled_rows()), whole_groups(split.labeled));
  }
  if (split.labeled.empty()) fail("the test fraction leaves no row to label");
  if (split.scored.empty()) {
    fail("the budget '{}' leaves none of its {} to score", settings_[setting].name(),
         count_of(truth_.labeled_rows().n_elem, "labeled row"));
  }
  return split;
}

}  // namespace semisup::experiment
