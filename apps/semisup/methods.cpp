#include <fmt/format.h>

#include <algorithm>

#include "command.hpp"
#include "terminal.hpp"

namespace semisup::cli {
namespace {

std::string method_list() {
  std::vector<MethodInfo> all = methods();
  std::ranges::move(representations(), std::back_inserter(all));
  std::size_t width = 0;
  for (const MethodInfo& method : all) width = std::max(width, method.name.size());

  std::string text;
  std::string family;
  for (const MethodInfo& method : all) {
    if (std::exchange(family, method.family) != method.family) {
      text += fmt::format("{}{}{}\n", text.empty() ? "" : "\n", family,
                          family == "representation" ? " (for --represent)" : "");
    }
    text += fmt::format("  {:{}}  {}", method.name, width,
                        wrapped(method.help, width + 4).erase(0, width + 4));
  }
  return text + "\nFor a method's options:  semisup methods NAME\n";
}

std::string method_page(const MethodInfo& method) {
  std::string text = wrapped(fmt::format("{} ({}): {}.", method.name, method.family, method.help));
  if (!method.counterpart.empty())
    text += fmt::format("Supervised counterpart: {}\n", method.counterpart);
  text += method.options.empty() ? "\nIt has no options.\n" : "\nOptions, with their defaults:\n";
  for (const OptionInfo& option : method.options) {
    const std::string& value = option.default_value;
    const bool nested = value.empty() || value.find_first_of(":,") != std::string::npos;
    text += fmt::format("  {}={}\n", option.name, nested ? "(" + value + ")" : value);
    text += wrapped(fmt::format("{}. Takes {}.", option.help, option.values), 6);
  }
  return text;
}

}  // namespace

void methods_command(const Arguments& arguments) {
  CommandLine command("methods [NAME]", "Lists the methods, or the options of the one named.");
  const Arguments names = command.parse(arguments, 0, 1);
  print_output(names.empty() ? method_list() : method_page(method_info(names[0])));
}

}  // namespace semisup::cli
