#include "joins/class_names.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"

namespace semisup {
namespace {

/// Numbers by value, then text by its bytes.
bool class_before(const std::string& a, const std::string& b) {
  const auto key = [](const std::string& name) {
    return std::pair<double, std::string_view>(parse_number(name).value_or(HUGE_VAL), name);
  };
  return key(a) < key(b);
}

bool reads_as_no_label(const std::string& name) {
  static const std::set<std::string> words{"unlabeled",     "unlabelled",
                                           "unknown",       "unassigned",
                                           "unclassified",  "uncategorized",
                                           "uncategorised", "unannotated",
                                           "undefined",     "undetermined",
                                           "unspecified",   "unreviewed",
                                           "untagged",      "notlabeled",
                                           "notlabelled",   "notassigned",
                                           "notset",        "nolabel",
                                           "null",          "none",
                                           "nil",           "na",
                                           "nan",           "missing",
                                           "blank",         "empty",
                                           "tbd",           "todo"};
  std::string letters = folded(name);
  std::erase_if(letters, [](char c) {
    return std::string_view(" _-.?/()<>[]").find(c) != std::string_view::npos;
  });
  return letters.empty() || words.contains(letters);
}

/// Whether class k is probably the data's way of saying "no label".
bool means_unlabeled(const std::vector<std::string>& names, const arma::uvec& counts, std::size_t k,
                     std::size_t rows, bool all_labeled) {
  // NA is a class only if the caller has said so.
  if (Blanks({}).is_usual(names[k])) return false;
  if (reads_as_no_label(names[k])) return true;
  if (!all_labeled) return false;
  const std::string key = canonical(names[k]);
  // Any word may be the marker, if it is on most rows and leaves classes to tell apart.
  if (key != "-1" && key != "0") return names.size() > 2 && 5 * counts[k] >= 4 * rows;
  // scikit-learn writes -1 beside classes from 0; SVMlight writes 0 beside -1 and +1.
  if (names.size() == 3 && canonical(names[0]) == "-1" && canonical(names[2]) == "1") {
    return 3 * counts[k] > rows;
  }
  if (key == "0") return names.size() > 2 && 5 * counts[k] >= 4 * rows;
  return names.size() > 2 || 10 * counts[k] >= 9 * rows;
}

}  // namespace

void warn_of_odd_classes(const std::vector<std::string>& names, const arma::uvec& counts,
                         std::size_t rows, Remarks& warnings) {
  if (const std::vector<std::string> twins = look_alikes(names); !twins.empty()) {
    warnings.push_back(
        fmt::format("the classes {} differ only in letter case or punctuation, and are kept apart; "
                    "if they are one class, spell them alike",
                    excerpts(twins)));
  }
  const bool all_labeled = arma::accu(counts) == rows;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (!means_unlabeled(names, counts, k, rows, all_labeled)) continue;
    warnings.push_back(
        fmt::format("{} is taken as a class, of {}; if it means no label, add --unlabeled={}",
                    excerpt(names[k]), count_of(counts[k], "row"), names[k]));
  }
  const auto fractional = std::ranges::count_if(names, [](const std::string& name) {
    const std::optional<double> number = parse_number(name);
    return number && *number != std::floor(*number);
  });
  if (fractional > 10) {
    warnings.push_back(fmt::format(
        "the labels look like measurements, not classes: each of the {} values is a class",
        names.size()));
  }
}

void warn_of_mixed_blanks(const std::set<std::string, std::less<>>& spellings, Remarks& warnings) {
  if (spellings.size() < 2) return;
  // The spellings that may also be a name.
  for (const char* word : {"NA", "N/A", "NULL", "nan"}) {
    if (!spellings.contains(word)) continue;
    warnings.push_back(fmt::format(
        "the labels mix {}, which all mean no label; if '{}' is a class, add --literal={}",
        excerpts({spellings.begin(), spellings.end()}), word, word));
    return;
  }
}

bool is_label_name(std::string_view name) {
  const std::string lower = folded(name);
  return lower == "label" || lower == "class" || lower == "target";
}

void ClassNames::add(std::string_view text, const Place& place) {
  if (labels_.rows < wanted_.begin || labels_.rows >= wanted_.end) return skip();
  if (blanks_.is_own(text)) {
    std::erase_if(unmatched_, [&](const std::string& marker) {
      return canonical(trim(marker)) == canonical(text);
    });
  } else if (!blanks_.is_usual(text)) {
    labels_.entries.push_back({labels_.rows, find(text, place)});
  } else if (!usual_blanks_.contains(text)) {
    usual_blanks_.emplace(text);
  }
  ++labels_.rows;
}

std::size_t ClassNames::find(std::string_view text, const Place& place) {
  const auto [entry, added] = by_key_.try_emplace(canonical(text), names_.size());
  if (added && names_.size() == max_classes) {
    fail("{}: there are more classes than the limit, {}; are these the labels?",
         place.line > 0 ? place.text() : std::string(place.file), max_classes);
  }
  if (added) names_.emplace_back(text);
  if (text.size() < names_[entry->second].size()) names_[entry->second] = text;
  return entry->second;
}

Block ClassNames::wanted_of_next(std::size_t count) const {
  const auto place = [&](std::size_t row) {
    return std::clamp(row, rows(), rows() + count) - rows();
  };
  return {place(wanted_.begin), place(wanted_.end)};
}

/// Makes every member know what one would who had seen all rows in order.
void ClassNames::pool(const Team& team) {
  const auto of_all = [&](const auto& texts) {
    std::string bytes;
    for (const std::string& text : texts) bytes += text + '\0';
    std::vector<std::string> all;
    for (const std::string& part : team.gather(bytes)) {
      for (std::size_t at = 0; at < part.size(); at += all.back().size() + 1) {
        all.emplace_back(&part[at]);
      }
    }
    return all;
  };
  const std::vector<std::string> own = std::exchange(names_, {});
  by_key_.clear();
  for (const std::string& name : of_all(own)) find(name, {"the label files"});
  for (GivenLabels::Entry& entry : labels_.entries) entry.label = find(own[entry.label], {});
  for (const std::string& blank : of_all(usual_blanks_)) usual_blanks_.insert(blank);
  const std::vector<std::string> missed = of_all(unmatched_);
  std::erase_if(unmatched_, [&](const std::string& marker) {
    return std::cmp_less(std::ranges::count(missed, marker), team.size());
  });
}

GivenLabels ClassNames::finish(Dataset& data, const Team& team) {
  if (team.size() > 1) pool(team);
  std::vector<std::size_t> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, class_before, [&](std::size_t k) -> auto& { return names_[k]; });
  std::vector<std::size_t> rank(order.size());
  for (const std::size_t k : order) {
    rank[k] = data.schema.classes.size();
    data.schema.classes.push_back(names_[k]);
  }
  arma::vec counts(names_.size());
  for (GivenLabels::Entry& entry : labels_.entries) ++counts[entry.label = rank[entry.label]];
  team.sum({counts.memptr(), counts.n_elem});
  labels_.counts = arma::conv_to<arma::uvec>::from(counts);
  warn_of_odd_classes(data.schema.classes, labels_.counts, labels_.rows, data.warnings);
  warn_of_mixed_blanks(usual_blanks_, data.warnings);
  if (!unmatched_.empty()) {
    data.warnings.push_back(
        fmt::format("no row has the label {}, which --unlabeled names", excerpts(unmatched_)));
  }
  return std::move(labels_);
}

}  // namespace semisup
