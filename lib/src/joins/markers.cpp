#include "joins/markers.hpp"

#include <algorithm>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// How surely a word says that the row has no label.
enum class Marking { never, rarely, mostly, always };

Marking marking_of(std::string_view text) {
  std::string word(text);
  std::erase_if(word, [](char letter) {
    return std::string_view(" _-.?/()<>[]").find(letter) != std::string_view::npos;
  });
  if (is_among(word, {"unlabeled", "unlabelled", "notlabeled", "notlabelled", "nolabel",
                      "unannotated", "untagged"}))
    return Marking::always;
  if (is_among(word,
               {"unknown", "unassigned", "notassigned", "notset", "unclassified", "uncategorized",
                "uncategorised", "undefined", "undetermined", "unspecified", "unreviewed", "tbd"}))
    return Marking::mostly;
  return is_among(word,
                  {"", "none", "null", "nil", "na", "nan", "missing", "blank", "empty", "todo"})
             ? Marking::rarely
             : Marking::never;
}

[[noreturn]] void fail_class_or_marker(std::string_view evidence, const std::string& text) {
  fail("{}; add {} if {} is a class, or {} if it means no label", evidence, option("literal", text),
       excerpt(text), option("unlabeled", text));
}

/// Judges what is left of the labels once blanks and sure markers are gone.
class MarkerJudge {
 public:
  /// `counts` has the rows of each name, in its canonical spelling.
  MarkerJudge(const Spellings& spellings, std::map<std::string, std::size_t> counts,
              bool has_blanks)
      : rows_(spellings.rows),
        custom_(spellings.custom),
        counts_(std::move(counts)),
        has_blanks_(has_blanks) {
    for (const auto& [name, count] : counts_) labeled_ += count;
  }

  bool is_marker(const std::string& name) const {
    if (name == "-1") return minus_one_is_marker();
    if (name == "0")
      return custom_ == MarkerCustom::svmlight && has_three_signs() && !has_blanks_ &&
             is_on_most_rows(name);
    if (has_blanks_ && !is_on_most_rows(name)) return false;
    const Marking marking = marking_of(name);
    return marking == Marking::mostly || (marking == Marking::rarely && dominates(name));
  }

  /// Whether it has four fifths of the labels, and leaves classes to tell apart.
  bool dominates(const std::string& name) const {
    return counts_.size() > 2 && 5 * counts_.at(name) >= 4 * labeled_;
  }

  /// NA beside another blank is a class, unless the classes are numbers or all far rarer.
  bool blank_may_be_class(std::size_t count) const {
    return std::ranges::any_of(counts_, [&](const auto& entry) {
      return !parse_number(entry.first) && count <= 5 * entry.second;
    });
  }

 private:
  bool is_on_most_rows(const std::string& name) const { return 2 * counts_.at(name) > rows_; }
  bool has_three_signs() const {
    return counts_.size() == 3 && counts_.contains("-1") && counts_.contains("0") &&
           counts_.contains("1");
  }

  bool minus_one_is_marker() const {
    const auto count = [&](const auto& test) {
      return std::ranges::count_if(
          counts_, [&](const auto& entry) { return test(parse_number(entry.first)); });
    };
    const bool beside_words = count([](auto number) { return !number; }) > 0;
    const bool is_scale = count([](auto number) { return number && *number < 0; }) > 1;
    const bool is_sign = counts_.size() == 2 && counts_.contains("1");
    const bool is_open = has_three_signs() && !dominates("-1");
    if (custom_ == MarkerCustom::scikit_learn) {
      if (beside_words || counts_.size() == 1) return true;
      if (has_blanks_) fail_class_or_marker("the labels hold both -1 and gaps", "-1");
      if (is_scale) fail_class_or_marker("the labels hold -1 beside other negative classes", "-1");
      if (is_sign) fail_class_or_marker("the labels are only -1 and 1", "-1");
    } else {
      const bool is_binary = counts_.size() == 2 && !beside_words;
      if (is_scale || is_binary || ((has_blanks_ || is_open) && !is_on_most_rows("-1")))
        return false;
    }
    if (is_open) fail_class_or_marker("the labels are -1, 0 and 1", "-1");
    return true;
  }

  std::size_t rows_;
  MarkerCustom custom_;
  std::map<std::string, std::size_t> counts_;
  bool has_blanks_;
  std::size_t labeled_ = 0;
};

}  // namespace

bool may_be_marker(std::string_view text) {
  return canonical(text) == "-1" || marking_of(text) != Marking::never;
}

Remark unused_marker_warning(const std::string& marker) {
  return remark(Topic::labels, "no row has the label {}, which {} names", excerpt(marker),
                option("unlabeled"));
}

std::vector<std::size_t> without_markers(const Spellings& spellings, const ReadOptions& options,
                                         Remarks& notes, Remarks& warnings) {
  const std::vector<std::string>& texts = spellings.texts;
  const Blanks blanks(options.unlabeled, options.literal);
  const Blanks literal(options.literal);
  std::vector<std::size_t> kept;
  std::vector<std::size_t> usual;
  std::vector<std::string> markers;
  std::map<std::string, std::size_t> counts;
  // Once the caller has named the marker, no other is guessed.
  bool is_told = false;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (blanks.is_own(texts[i])) {
      is_told = true;
    } else if (blanks.is_usual(texts[i])) {
      usual.push_back(i);
    } else if (!literal.is_own(texts[i]) && marking_of(texts[i]) == Marking::always) {
      markers.push_back(texts[i]);
    } else {
      kept.push_back(i);
      counts[canonical(texts[i])] += spellings.counts[i];
    }
  }

  const bool has_blanks = !spellings.fill_all_rows || !markers.empty();
  const MarkerJudge judge(spellings, std::move(counts), has_blanks);
  for (const std::size_t i : usual) {
    if (usual.size() > 1 && is_among(texts[i], {"na", "n/a"}) &&
        judge.blank_may_be_class(spellings.counts[i]))
      fail_class_or_marker(
          fmt::format("{} is not the only blank among the labels", excerpt(texts[i])), texts[i]);
  }
  std::erase_if(kept, [&](std::size_t i) {
    const std::string name = canonical(texts[i]);
    if (is_told || literal.is_own(name)) return false;
    const bool is_marker = judge.is_marker(name);
    if (is_marker) markers.push_back(texts[i]);
    if (!is_marker && !has_blanks && judge.dominates(name)) {
      warnings.push_back(
          remark(Topic::labels,
                 "{} is taken as a class, though most rows have it; if it means no label, add {}",
                 excerpt(name), option("unlabeled", name)));
    }
    return is_marker;
  });
  for (const std::string& marker : markers) {
    notes.push_back(remark(Topic::mended, "took {} to mean no label; {} makes it a class",
                           excerpt(marker), option("literal", marker)));
  }
  for (const std::string& marker : options.unlabeled) {
    const Blanks own({marker});
    if (std::ranges::none_of(texts, [&](const std::string& text) { return own.is_own(text); })) {
      warnings.push_back(unused_marker_warning(marker));
    }
  }
  return kept;
}

}  // namespace semisup
