#pragma once

#include <semisup/export.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// What an option's value is. `spec` is that of another method, or of a representation.
enum class OptionType { boolean, integer, number, integers, numbers, choice, spec };

struct OptionInfo {
  std::string name;
  /// As a spec writes it, less any parentheses; "auto" if it comes from the data.
  std::string default_value;
  /// The allowed values, in words.
  std::string values;
  std::string help;
  OptionType type = OptionType::number;
  /// The words that it takes: every value of a choice, or else such as "auto" and "none".
  std::vector<std::string> words{};
};

}  // namespace semisup
