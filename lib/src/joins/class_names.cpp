#include "joins/class_names.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "joins/markers.hpp"

namespace semisup {
namespace {

/// Numbers by value, then text by its bytes.
bool class_before(const std::string& a, const std::string& b) {
  const auto key = [](const std::string& name) {
    return std::pair<double, std::string_view>(parse_number(name).value_or(HUGE_VAL), name);
  };
  return key(a) < key(b);
}

std::string class_key(std::string_view text, bool any_case) {
  return any_case ? loose_spelling(text) : canonical(text);
}

/// The commonest spelling names a class, and the shortest a number.
bool names_class_better(const Spellings& spellings, std::size_t a, std::size_t b) {
  const auto rank = [&](std::size_t i) {
    const std::string& text = spellings.texts[i];
    const double count = read_number(text, '.') || read_number(text, ',') ? 0 : spellings.counts[i];
    return std::tuple(-count, text.size(), std::string_view(text));
  };
  return rank(a) < rank(b);
}

/// "a" and "b" of "a;b", and of "['a', 'b']".
std::vector<std::string> label_parts(std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(";|,");
    std::string part = loose_spelling(text.substr(0, end));
    std::erase_if(part, [](char letter) {
      return std::string_view("[]{}'\"").find(letter) != std::string_view::npos;
    });
    if (!part.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

/// Refuses a label that lists classes, unless the caller has called such a one literal.
void refuse_several_labels(const std::vector<std::string>& names, const ReadOptions& options) {
  std::set<std::string> single;
  for (const std::string& name : names) {
    if (const std::vector<std::string> parts = label_parts(name); parts.size() == 1)
      single.insert(parts[0]);
  }
  const auto is_list = [&](const std::string& name) {
    const std::vector<std::string> parts = label_parts(name);
    if (parts.size() < 2 || read_number(name, ',')) return false;
    if (name.find_first_of("[{") == 0 && name.find_first_of("'\"") == 1) return true;
    const auto is_class = [&](const std::string& part) { return single.contains(part); };
    // Names often hold a comma, and a path such as "animal;bird" starts with a wider class.
    return name.find(',') != std::string::npos
               ? std::ranges::all_of(parts, is_class)
               : std::any_of(parts.begin() + 1, parts.end(), is_class);
  };
  const auto list = std::ranges::find_if(names, is_list);
  if (list == names.end() || std::ranges::any_of(options.literal, is_list)) return;
  fail(
      "the label {} names several classes, but a row gets one; keep one of them, or add {} if such "
      "names are classes",
      excerpt(*list), option("literal", *list));
}

void refuse_measurements(const std::vector<std::string>& names, std::size_t labeled,
                         const ReadOptions& options) {
  const auto is_fraction = [](const std::string& name) {
    const std::optional<double> number = parse_number(name);
    return number && *number != std::floor(*number);
  };
  if (std::ranges::count_if(names, is_fraction) <= 10 || 2 * names.size() <= labeled ||
      std::ranges::any_of(options.literal, is_fraction))
    return;
  fail(
      "the labels look like measurements, not classes: {} have {} values; sort them into ranges, "
      "or add {} if they are classes",
      count_of(labeled, "row"), names.size(),
      option("literal", *std::ranges::find_if(names, is_fraction)));
}

}  // namespace

FoundClasses classes_of(const Spellings& spellings, const ReadOptions& options) {
  const std::vector<std::string>& texts = spellings.texts;
  FoundClasses found{.labels = std::vector<Label>(texts.size())};
  const std::vector<std::size_t> real =
      without_markers(spellings, options, found.notes, found.warnings);
  std::vector<std::string> written;
  written.reserve(real.size());
  for (const std::size_t i : real) written.push_back(texts[i]);
  // A literal spelling stands apart from its like, and then case matters throughout.
  const auto stands_apart = [&](const std::string& literal) {
    const auto is_like = [key = loose_spelling(literal),
                          own = canonical(literal)](const std::string& text) {
      return loose_spelling(text) == key && canonical(text) != own;
    };
    return std::ranges::any_of(written, is_like);
  };
  const bool any_case =
      !case_matters(written) && std::ranges::none_of(options.literal, stands_apart);
  std::map<std::string, std::vector<std::size_t>> by_key;
  for (const std::size_t i : real) by_key[class_key(texts[i], any_case)].push_back(i);
  if (by_key.size() > max_classes) {
    fail("there are more classes than the limit, {}; are these the labels?", max_classes);
  }

  std::map<std::string, std::vector<std::size_t>, decltype(&class_before)> by_name(class_before);
  for (const auto& [key, alike] : by_key) {
    by_name[texts[std::ranges::min(
        alike, std::bind_front(names_class_better, std::cref(spellings)))]] = alike;
  }
  std::vector<std::string> respelled;
  std::size_t labeled = 0;
  for (const auto& [name, alike] : by_name) {
    for (const std::size_t i : alike) {
      found.labels[i] = found.names.size();
      labeled += spellings.counts[i];
      if (canonical(texts[i]) != canonical(name)) respelled.push_back(texts[i]);
    }
    found.names.push_back(name);
  }
  if (!respelled.empty()) {
    found.notes.push_back(remark(
        Topic::mended, "took the labels {} as other spellings of classes; {} keeps them apart",
        excerpts(respelled), option("literal", respelled[0])));
  }
  refuse_several_labels(found.names, options);
  refuse_measurements(found.names, labeled, options);
  return found;
}

KnownLabels::KnownLabels(const Schema& model, const ReadOptions& options)
    : classes_(model.classes), blanks_(options.unlabeled, model.literal) {
  std::set<std::string> keys;
  for (const std::string& name : classes_) keys.insert(loose_spelling(name));
  any_case_ = keys.size() == classes_.size();
  for (std::size_t k = 0; k < classes_.size(); ++k)
    by_key_.emplace(class_key(classes_[k], any_case_), k);
}

void KnownLabels::add(std::string_view text) {
  const Code code = spellings_.add(text);
  if (code == meanings_.size()) meanings_.push_back(meaning_of(text));
  labels_.push_back(meanings_[code]);
}

Label KnownLabels::meaning_of(std::string_view text) {
  if (blanks_.contains(text)) return unlabeled;
  std::string key = class_key(text, any_case_);
  if (const auto known = by_key_.find(key); known != by_key_.end()) return known->second;
  if (may_be_marker(text) || classes_.size() >= max_classes) return unlabeled;
  classes_.emplace_back(text);
  return by_key_[std::move(key)] = classes_.size() - 1;
}

void KnownLabels::give_to(Dataset& data) const {
  std::vector<Label> labels = labels_;
  labels.resize(data.problem.features.rows());
  data.problem.labels = Labels(std::move(labels), classes_.size());
  data.schema.classes = classes_;
}

}  // namespace semisup
