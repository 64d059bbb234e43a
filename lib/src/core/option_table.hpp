#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <semisup/option_info.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/spec.hpp"

namespace semisup {

/// The numbers that an option allows: `above(0).below(1)`.
struct Range {
  double low = 0;
  bool excludes_low = false;
  double high = std::numeric_limits<double>::infinity();
  bool excludes_high = false;

  Range at_most(double limit) const { return {low, excludes_low, limit, false}; }
  Range below(double limit) const { return {low, excludes_low, limit, true}; }
};

inline Range at_least(double limit) { return {limit, false}; }
inline Range above(double limit) { return {limit, true}; }

/// The one description of an options struct, bound to an instance of it. It checks, parses, prints
/// and documents the options. An unset std::optional is spelled "auto".
class OptionTable {
 public:
  struct Field {
    std::string name;
    std::string values;
    std::string help;
    std::function<std::string()> get;
    /// Returns false if the text is not one of the allowed values.
    std::function<bool(std::string_view)> set;
    OptionType type;
    /// As OptionInfo::words.
    std::vector<std::string> words{};
  };

  /// `owner` names the method in specs and in errors.
  explicit OptionTable(std::string_view owner) : owner_(owner) {}

  void add(Field field);
  void add(const char* name, bool& value, const char* help);
  void add(const char* name, double& value, Range range, const char* help);
  void add(const char* name, std::size_t& value, Range range, const char* help);
  void add(const char* name, std::optional<double>& value, Range range, const char* help);
  void add(const char* name, std::optional<std::size_t>& value, Range range, const char* help);
  /// `if_empty` spells the empty list: "auto" or "none".
  void add(const char* name, std::vector<double>& values, Range range, const char* if_empty,
           const char* help);
  void add(const char* name, std::vector<std::size_t>& values, Range range, const char* if_empty,
           const char* help);

  /// `choices` spells the enumerators, in their order.
  template <class Enum>
    requires std::is_enum_v<Enum>
  void add(const char* name, Enum& value, const std::vector<std::string>& choices,
           const char* help) {
    add_choice(
        name, choices, help, [&value] { return static_cast<std::size_t>(value); },
        [&value](std::size_t index) { value = static_cast<Enum>(index); });
  }

  /// Reads `retired`, which stored specs may hold, as `value`, in the option that was added last.
  void read_as(const char* retired, const char* value);

  /// The option does nothing unless `met`, which `what` puts in words: "kernel=rbf".
  void needs(std::string name, const char* what, std::function<bool()> met);

  const std::vector<Field>& fields() const { return fields_; }

  /// Each throws OptionError, naming the option, the value and what is allowed.
  void set(const Spec& spec) const;
  void check() const;

  /// Throws OptionError for an option that lacks what it needs, unless it has the value that it has
  /// in `defaults`: a full spec names every option, and must read back.
  void check_needs(const OptionTable& defaults) const;

  Spec spec() const;

 private:
  struct Need {
    std::string option;
    const char* what;
    std::function<bool()> met;
  };

  std::string value_of(std::string_view name) const;
  void add_choice(const char* name, const std::vector<std::string>& choices, const char* help,
                  std::function<std::size_t()> get, std::function<void(std::size_t)> put);
  void assign(const Field& field, std::string_view text) const;

  std::string owner_;
  std::vector<Field> fields_;
  std::vector<Need> needs_;
};

}  // namespace semisup
