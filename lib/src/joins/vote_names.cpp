#include "joins/vote_names.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "joins/markers.hpp"
#include "numeric/view.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

/// Without the quotes, brackets or Markdown that a language model puts around its answer.
std::string_view unwrapped_vote(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> wrappers{
      {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"*", "*"}, {"[", "]"}, {"“", "”"}, {"‘", "’"}}};
  text = trim(text);
  const std::string_view body = text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
  for (const auto& [open, close] : wrappers) {
    const std::size_t marks = open.size() + close.size();
    if (body.size() > marks && body.starts_with(open) && body.ends_with(close))
      return unwrapped_vote(body.substr(open.size(), body.size() - marks));
  }
  return text;
}

/// The votes that may name a class that no label has, by their loose spelling.
class NewNames {
 public:
  NewNames(const VoteSpellings& spellings, const VoteMeanings& known, std::size_t labeled)
      : spellings_(spellings),
        votes_(std::reduce(spellings.counts.begin(), spellings.counts.end())),
        labeled_(labeled) {
    for (const std::string& name : known.classes) counts_[loose_spelling(name)] += votes_;
    for (std::size_t i = 0; i < spellings.texts.size(); ++i) {
      counts_[loose_spelling(unwrapped_vote(spellings.texts[i]))] +=
          spellings.sure[i] ? votes_ + 1 : spellings.counts[i];
    }
  }

  bool is_class(std::string_view text) const {
    if (canonical(text) == "-1") return minus_one_is_class();
    if (declines_to_vote(text) || lists_classes(text)) return false;
    const double count = counts_.at(loose_spelling(text));
    // The labels would have had such a class by now, or it is on most cells.
    if (may_be_marker(text) && (labeled_ * count >= 3 * votes_ || 2 * count > spellings_.cells))
      return false;
    const bool is_sentence = std::ranges::count(text, ' ') >= 4;
    if (is_sentence) return count >= 3 && 100 * count >= votes_;
    return count >= 3 || 50 * count >= votes_;
  }

 private:
  /// As "billing, delivery" and "billing or delivery" do.
  bool lists_classes(std::string_view text) const {
    for (const std::string_view mark : {",", ";", "|", "/", " or "}) {
      const std::size_t at = text.find(mark);
      if (at == std::string_view::npos || read_number(text, ',')) continue;
      const std::string_view rest = text.substr(at + mark.size());
      const auto is_commoner = [&](std::string_view part) {
        const auto found = counts_.find(loose_spelling(unwrapped_vote(part)));
        return found != counts_.end() && found->second > counts_.at(loose_spelling(text));
      };
      if (is_commoner(text.substr(0, at)) && is_commoner(rest.substr(0, rest.find(mark))))
        return true;
    }
    return false;
  }

  /// Tools for rules write -1 for no opinion, and scales of sentiment for "negative".
  bool minus_one_is_class() const {
    bool only_signs = true;
    for (const auto& [name, count] : counts_) {
      if (parse_number(name).value_or(0) < -1) return true;
      only_signs &= name == "-1" || name == "0" || name == "1" || declines_to_vote(name);
    }
    if (!only_signs || 2 * counts_.at("-1") > spellings_.cells) return false;
    if (spellings_.blanks > 0 || !counts_.contains("0")) return true;
    fail("the votes are -1, 0 and 1; add {} if -1 is a class, or {} if it means no opinion",
         option("literal", "-1"), option("unlabeled", "-1"));
  }

  const VoteSpellings& spellings_;
  double votes_;
  std::size_t labeled_;
  std::map<std::string, double> counts_;
};

}  // namespace

bool declines_to_vote(std::string_view text) {
  std::string lower = folded(text);
  const bool of_itself = lower.starts_with("i ") || lower.starts_with("i'") ||
                         lower.starts_with("i’") || lower.starts_with("as an ai");
  if (lower.starts_with("sorry") && lower.size() > 6) return true;
  if (of_itself && has_part_among(lower, {"not", "n't", "n’t", " no ", "unsure", "unable",
                                          "uncertain", "sorry"}))
    return true;
  std::erase_if(lower, [](char letter) { return letter < 'a' || letter > 'z'; });
  return is_among(lower, {"notsure", "unsure", "unknown", "unclear", "dontknow", "donotknow", "idk",
                          "noidea", "noopinion", "noanswer", "abstain", "abstained", "canttell",
                          "cannottell", "cannotdetermine"});
}

VoteMeanings known_vote_meanings(const VoteSpellings& spellings, const Schema& model) {
  KnownLabels known(model, {});
  const auto meaning = [&](std::string_view text) {
    known.add(text);
    const Label label = known.labels().back();
    return label && *label < model.classes.size() ? label : unlabeled;
  };
  VoteMeanings meanings{model.classes, sequence(model.classes.size()), {}};
  for (const std::string& text : spellings.texts) {
    const Label as_written = meaning(text);
    meanings.labels.push_back(as_written ? as_written : meaning(unwrapped_vote(text)));
  }
  return meanings;
}

VoteMeanings vote_meanings(const VoteSpellings& spellings, const Schema& schema,
                           std::size_t labeled, const ReadOptions& options) {
  VoteMeanings meanings = known_vote_meanings(spellings, schema);
  const NewNames names(spellings, meanings, labeled);
  const Blanks literal(options.literal);
  const Blanks blanks({}, options.literal);
  // The known classes, then the spellings that add one, go by the rules for labels.
  std::vector<std::string> texts = schema.classes;
  std::vector<arma::uword> counts(texts.size(), 1);
  ReadOptions rules{.literal = options.literal};
  std::ranges::copy_if(texts, std::back_inserter(rules.literal), may_be_marker);
  for (std::size_t i = 0; i < spellings.texts.size(); ++i) {
    const std::string_view text = unwrapped_vote(spellings.texts[i]);
    if (meanings.labels[i] || blanks.contains(text)) continue;
    if (!spellings.sure[i] && !literal.is_own(text) && !names.is_class(text)) continue;
    if ((spellings.sure[i] && may_be_marker(text)) || canonical(text) == "-1")
      rules.literal.emplace_back(text);
    meanings.labels[i] = texts.size();
    texts.emplace_back(text);
    counts.push_back(spellings.counts[i]);
  }
  if (texts.size() == schema.classes.size()) return meanings;
  const arma::uvec sizes(counts);
  const FoundClasses found = classes_of({texts, sizes, arma::accu(sizes), true}, rules);
  meanings.classes = found.names;
  meanings.places.transform([&](arma::uword k) { return found.labels[k].value(); });
  for (Label& label : meanings.labels) label = label ? found.labels[*label] : unlabeled;
  return meanings;
}

}  // namespace semisup
