#include "table/cell_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "core/text.hpp"

namespace semisup {
namespace {

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// A space, a no-break space and a narrow one.
constexpr std::array<std::string_view, 3> number_spaces{" ", "\u00A0", "\u202F"};

/// Takes the digits before the decimal mark off the text, without the marks between thousands.
std::string take_whole_part(std::string_view& text, char group) {
  std::string digits(text.substr(0, leading_digits(text)));
  text.remove_prefix(digits.size());
  if (digits.empty() || digits.size() > 3 || digits.starts_with('0')) return digits;
  for (std::string_view rest = text;; text = rest) {
    const auto drop = [&](std::string_view mark) { return drop_prefix(rest, mark); };
    const bool marked = drop({&group, 1}) || drop("'") || std::ranges::any_of(number_spaces, drop);
    if (!marked || leading_digits(rest) != 3) return digits;
    digits += rest.substr(0, 3);
    rest.remove_prefix(3);
  }
}

/// Accounts write a negative amount as (153.03) or 153.03-. But 2- is a grade.
bool drop_debit_marks(std::string_view& text) {
  if (text.size() < 3) return false;
  if (text.ends_with(')') && drop_prefix(text, "(")) return drop_suffix(text, ")");
  return drop_suffix(text, "-");
}

/// The inside of "np.float64(1.5)" or "array([1, 2], dtype=float32)"; otherwise the whole text.
std::string_view without_python_type(std::string_view text) {
  const bool typed =
      text.starts_with("np.") || text.starts_with("array(") || text.starts_with("tensor(");
  const std::size_t open = typed ? text.find('(') : std::string_view::npos;
  if (open == std::string_view::npos || !drop_suffix(text, ")")) return text;
  text.remove_prefix(open + 1);
  return text.starts_with('[') ? text.substr(0, text.rfind(']') + 1) : text;
}

/// What is between the brackets of a list, or of a matrix of one row.
std::optional<std::string_view> list_items(std::string_view text) {
  text = without_python_type(text);
  if (!drop_prefix(text, "[") || !drop_suffix(text, "]")) return {};
  if (text.ends_with(']') && drop_prefix(text, "[")) text.remove_suffix(1);
  return text;
}

bool read_items(std::string_view text, std::vector<double>& numbers) {
  const std::string_view marks = text.find(',') != std::string_view::npos ? "," : " \n";
  while (text = trim(text), !text.empty()) {
    const std::string_view item = trim(text.substr(0, text.find_first_of(marks)));
    const std::string_view bare = without_python_type(item);
    const std::optional<double> number = parse_number(bare);
    if (!number && bare != "nan" && bare != "None" && bare != "null") return false;
    numbers.push_back(number.value_or(NAN));
    text = trim(text.substr(item.size()));
    drop_prefix(text, ",");
  }
  return true;
}

}  // namespace

std::string canonical(std::string_view text) {
  if (!is_ascii_text(text)) return composed(text);
  std::string plain(text);
  if (plain.ends_with(",0") || plain.ends_with(",00")) std::ranges::replace(plain, ',', '.');
  const std::optional<double> number = parse_number(plain);
  const bool padded = text.starts_with('0') && leading_digits(text) > 1;
  if (!number || padded || *number != std::floor(*number) || std::abs(*number) >= 1e15) {
    return std::string(text);
  }
  return std::to_string(static_cast<long long>(*number));
}

std::string loose_spelling(std::string_view text) {
  const std::string lower = in_one_form(folded(canonical(text)));
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string key;
  bool spaced = false;
  for (const char letter : lower) {
    const bool follows_space =
        std::exchange(spaced, letter == ' ' || letter == '_' || letter == '\t' || letter == '\n');
    if (spaced) continue;
    // 1_11 is not 11_1.
    if (follows_space && is_digit(letter) && !key.empty() && is_digit(key.back())) key += ' ';
    key += letter;
  }
  if (key.ends_with('.')) key.pop_back();
  return key.empty() ? lower : key;
}

bool case_matters(const std::vector<std::string>& values) {
  std::set<std::string> spellings;
  std::set<std::string> meanings;
  for (const std::string& value : values) {
    const auto starts_letter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
    if (std::ranges::count_if(value, starts_letter) > 2) return false;
    if (value.empty()) continue;
    spellings.insert(canonical(value));
    meanings.insert(loose_spelling(value));
  }
  // People type these initials either way.
  static const std::set<std::set<std::string>> initials{{"n", "y"}, {"f", "t"}, {"f", "m"}};
  return meanings.size() < spellings.size() && !initials.contains(meanings);
}

std::optional<double> read_number(std::string_view text, char decimal) {
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) return {};
  if (decimal == '.') {
    if (const std::optional<double> plain = parse_number(text)) return plain;
  }
  const auto drop_minus = [&] { return drop_prefix(text, "-") || drop_prefix(text, "\u2212"); };
  bool negative = drop_minus() || drop_debit_marks(text);
  const bool percent = drop_suffix(text, "%");
  for (const std::string_view sign : {"$", "€", "£", "¥"}) {
    if (drop_prefix(text, sign) || drop_suffix(text, sign)) break;
  }
  for (const std::string_view space : number_spaces) {
    drop_prefix(text, space);
    drop_suffix(text, space);
  }
  negative = negative || (!drop_prefix(text, "+") && (drop_minus() || drop_debit_marks(text)));

  std::string plain = take_whole_part(text, decimal == '.' ? ',' : '.');
  if (drop_prefix(text, {&decimal, 1})) plain += '.';
  if (plain.empty() || text.find('.') != std::string_view::npos) return {};
  const std::optional<double> size = parse_number(plain.append(text));
  if (!size) return {};
  return (negative ? -*size : *size) / (percent ? 100 : 1);
}

bool read_list(std::string_view text, std::vector<double>& numbers) {
  const std::optional<std::string_view> items = list_items(text);
  numbers.clear();
  return items && read_items(*items, numbers);
}

bool is_cut_list(std::string_view text) {
  // NumPy leaves out the middle, and pandas the end.
  const std::string_view start = without_python_type(text);
  const std::size_t cut = start.starts_with('[') ? start.find("...") : std::string_view::npos;
  if (cut == std::string_view::npos) return false;
  const std::size_t first = start.find_first_not_of('[');
  const std::string_view before = start.substr(first, cut - first);
  std::vector<double> numbers;
  return read_items(before.substr(0, before.find_last_of(", ")), numbers) && numbers.size() > 1;
}

std::string_view unit_of(std::string_view text) {
  constexpr std::size_t longest_unit = 12;
  const std::size_t end = text.find_first_not_of("0123456789+-., ");
  if (end == std::string_view::npos || text.size() - end > longest_unit) return {};
  const std::string_view number = trim(text.substr(0, end));
  // Only the last letter of a unit may be a digit, as in m2.
  const bool is_unit = text.find_first_of("0123456789", end) >= text.size() - 1 &&
                       (read_number(number, '.') || read_number(number, ','));
  return is_unit ? text.substr(end) : std::string_view();
}

bool same_unit(std::string_view a, std::string_view b) {
  // Short units are symbols, in which m and ms, or mW and MW, are different things.
  constexpr std::size_t longest_symbol = 2;
  if (a == b || std::max(a.size(), b.size()) <= longest_symbol) return a == b;
  drop_suffix(a, "s");
  drop_suffix(b, "s");
  return folded(a) == folded(b);
}

std::string_view without_unit(std::string_view text, std::string_view unit) {
  const std::string_view own = unit_of(text);
  return same_unit(own, unit) ? trim(text.substr(0, text.size() - own.size())) : text;
}

Blanks::Blanks(const std::vector<std::string>& own, std::vector<std::string> literal)
    : literal_(std::move(literal)) {
  for (const std::string& text : own) {
    own_.push_back(canonical(trim(text)));
    if (const std::optional<double> number = parse_number(own_.back()))
      own_numbers_.push_back(*number);
  }
}

bool Blanks::is_usual(std::string_view text) const {
  static constexpr std::array<std::string_view, 9> usual{"?",    "NA",  "N/A", "n/a", "#N/A",
                                                         "<NA>", "NaN", "nan", "NULL"};
  if (text.size() > 4) return false;
  return text.empty() ||
         (std::ranges::count(usual, text) > 0 && std::ranges::count(literal_, text) == 0);
}

bool Blanks::find_own(std::string_view text) const {
  return std::ranges::find(own_, canonical(text)) != own_.end();
}

}  // namespace semisup
