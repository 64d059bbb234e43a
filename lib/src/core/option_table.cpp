#include "core/option_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup {
namespace {

using Field = OptionTable::Field;

template <class Number>
constexpr OptionType single_type =
    std::is_integral_v<Number> ? OptionType::integer : OptionType::number;

template <class Number>
std::string in_words(Range range) {
  std::string words =
      fmt::format("{} {} {}", std::is_integral_v<Number> ? "an integer" : "a number",
                  range.excludes_low ? ">" : ">=", range.low);
  if (std::isinf(range.high)) return words;
  return fmt::format("{} and {} {}", words, range.excludes_high ? "<" : "<=", range.high);
}

template <class Number>
std::optional<Number> parse_within(std::string_view text, Range range) {
  const std::optional<double> x = parse_number(text);
  if (!x || *x < range.low || *x > range.high) return {};
  if ((range.excludes_low && *x == range.low) || (range.excludes_high && *x == range.high))
    return {};
  if (std::is_integral_v<Number> && (*x != std::floor(*x) || *x > 0x1p53)) return {};
  return static_cast<Number>(*x);
}

template <class Number>
Field number_field(const char* name, Number& value, Range range, const char* help) {
  return {name,
          in_words<Number>(range),
          help,
          [&value] { return fmt::format("{}", value); },
          [&value, range](std::string_view text) {
            const auto number = parse_within<Number>(text, range);
            value = number.value_or(value);
            return number.has_value();
          },
          single_type<Number>};
}

template <class Number>
Field optional_field(const char* name, std::optional<Number>& value, Range range,
                     const char* help) {
  return {name,
          "auto or " + in_words<Number>(range),
          help,
          [&value] { return value ? fmt::format("{}", *value) : "auto"; },
          [&value, range](std::string_view text) {
            value = parse_within<Number>(text, range);
            return value || text == "auto";
          },
          single_type<Number>,
          {"auto"}};
}

template <class Number>
Field list_field(const char* name, std::vector<Number>& values, Range range, const char* if_empty,
                 const char* help) {
  return {name,
          fmt::format("{} or a list (a,b,...), each {}", if_empty, in_words<Number>(range)),
          help,
          [&values, if_empty] {
            return values.empty() ? if_empty : fmt::format("{}", fmt::join(values, ","));
          },
          [&values, range, if_empty](std::string_view text) {
            values.clear();
            if (text == if_empty) return true;
            for (const std::string_view piece : split_list(text)) {
              const auto number = parse_within<Number>(piece, range);
              if (!number) return false;
              values.push_back(*number);
            }
            return true;
          },
          std::is_integral_v<Number> ? OptionType::integers : OptionType::numbers,
          {if_empty}};
}

}  // namespace

void OptionTable::add(Field field) { fields_.push_back(std::move(field)); }

void OptionTable::add(const char* name, bool& value, const char* help) {
  add({name, "true or false", help, [&value] { return value ? "true" : "false"; },
       [&value](std::string_view text) {
         value = text == "true" || text == "on";
         return value || text == "false" || text == "off";
       },
       OptionType::boolean});
}

void OptionTable::add(const char* name, double& value, Range range, const char* help) {
  add(number_field(name, value, range, help));
}

void OptionTable::add(const char* name, std::size_t& value, Range range, const char* help) {
  add(number_field(name, value, range, help));
}

void OptionTable::add(const char* name, std::optional<double>& value, Range range,
                      const char* help) {
  add(optional_field(name, value, range, help));
}

void OptionTable::add(const char* name, std::optional<std::size_t>& value, Range range,
                      const char* help) {
  add(optional_field(name, value, range, help));
}

void OptionTable::add(const char* name, std::vector<double>& values, Range range,
                      const char* if_empty, const char* help) {
  add(list_field(name, values, range, if_empty, help));
}

void OptionTable::add(const char* name, std::vector<std::size_t>& values, Range range,
                      const char* if_empty, const char* help) {
  add(list_field(name, values, range, if_empty, help));
}

void OptionTable::add_choice(const char* name, const std::vector<std::string>& choices,
                             const char* help, std::function<std::size_t()> get,
                             std::function<void(std::size_t)> put) {
  add({name, list_of(choices, "or"), help,
       [choices, get = std::move(get)] {
         return get() < choices.size() ? choices[get()] : std::to_string(get());
       },
       [choices, put = std::move(put)](std::string_view text) {
         const auto found = std::ranges::find(choices, text);
         if (found != choices.end()) put(found - choices.begin());
         return found != choices.end();
       },
       OptionType::choice, choices});
}

void OptionTable::read_as(const char* retired, const char* value) {
  fields_.back().set = [=, set = fields_.back().set](std::string_view text) {
    return set(text == retired ? value : text);
  };
}

void OptionTable::needs(std::string name, const char* what, std::function<bool()> met) {
  needs_.push_back({std::move(name), what, std::move(met)});
}

std::string OptionTable::value_of(std::string_view name) const {
  return fields_.at(std::ranges::find(fields_, name, &Field::name) - fields_.begin()).get();
}

void OptionTable::assign(const Field& field, std::string_view text) const {
  if (!field.set(text)) {
    fail<OptionError>("{}: {} is '{}', but must be {}", owner_, field.name, text, field.values);
  }
}

void OptionTable::set(const Spec& spec) const {
  std::vector<std::string> names(fields_.size());
  std::ranges::transform(fields_, names.begin(), &Field::name);
  for (const auto& [name, value] : spec.settings) {
    const auto field = std::ranges::find(fields_, name, &Field::name);
    if (field == fields_.end()) fail_unknown(spec.name + " option", name, names);
    assign(*field, value);
  }
}

// A value is allowed exactly if its own spelling is, so one rule serves structs and specs.
void OptionTable::check() const {
  for (const Field& field : fields_) assign(field, field.get());
}

void OptionTable::check_needs(const OptionTable& defaults) const {
  for (const auto& [option, what, met] : needs_) {
    const std::string value = value_of(option);
    if (met() || value == defaults.value_of(option)) continue;
    fail<OptionError>("{}: {} has no effect; it needs {}", owner_, setting_text(option, value),
                      what);
  }
}

Spec OptionTable::spec() const {
  Spec result{owner_, {}};
  for (const Field& field : fields_) result.settings.emplace_back(field.name, field.get());
  return result;
}

}  // namespace semisup
