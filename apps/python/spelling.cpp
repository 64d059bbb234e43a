#include "spelling.hpp"

#include <map>

namespace semisup::python {
namespace {

using Words = std::map<std::string, std::string>;

std::string translated(const Words& words, const std::string& word, const std::string& otherwise) {
  return words.contains(word) ? words.at(word) : otherwise;
}

std::string as_parameter(const Setting& setting) {
  static const Words switches{
      {"header", "header=False"}, {"force", "force=True"}, {"assess", "assess=True"}};
  static const Words names{{"label_files", "label_file"}, {"shares", "share"}, {"votes", "vote"}};
  static const Words marks{{"comma", ","}, {"point", "."}};
  const auto& [option, value] = setting;
  const std::string name = translated(names, option, option);
  if (value.empty() || switches.contains(option))
    return translated(switches, option, "the parameter " + name);
  if (option == "first_line") return name + '=' + value;
  return name + "=\"" + (option == "decimal" ? translated(marks, value, value) : value) + '"';
}

std::string for_frames(const Setting& setting) {
  static const Words ways{{"categorical", "astype(\"category\")"},
                          {"id", "set_index()"},
                          {"ignore", "drop()"},
                          {"group", "the parameter groups"},
                          {"label_files", "read_sheets()"}};
  const auto& [option, value] = setting;
  if (option == "missing") return "replace(" + (value.empty() ? "..." : value) + ", None)";
  if (option == "decimal") return "read_csv(" + as_parameter(setting) + ')';
  return translated(ways, option, as_parameter(setting));
}

}  // namespace

Spelling spelling_for(bool of_files) { return of_files ? as_parameter : for_frames; }

}  // namespace semisup::python
