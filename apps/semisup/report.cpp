#include "comparison.hpp"

namespace semisup::cli {
namespace {

/// Both the name and the file's may hold an equals sign.
PredictionFile named_file(const std::string& text) {
  const std::size_t last = text.rfind('=');
  if (last == std::string::npos || last + 1 == text.size())
    refuse("--add takes NAME=FILE, not '{}'", text);
  std::size_t sign = text.find('=');
  for (std::error_code absent;
       sign < last && !std::filesystem::exists(text.substr(sign + 1), absent);) {
    sign = text.find('=', sign + 1);
  }
  return {text.substr(0, sign), text.substr(sign + 1)};
}

}  // namespace

void report_command(const Arguments& arguments) {
  Revision revision;
  CommandLine command("report DIR [--add NAME=FILE]...",
                      "Writes the tables, the figures and the page of a results folder again, from "
                      "the fits that it holds so far.");
  command.add(
      "add", "NAME=FILE",
      "Score another program's predictions as one more method. The columns are data, "
      "budget, split, row, predicted and perhaps p_<class>; repeatable",
      [&](const std::string& text) { revision.add.push_back(named_file(text)); }, true);
  command.add("force", revision.force, "Replace an added method of the same name");
  add_data_places(command, revision);
  add_judging(command, revision);
  const std::filesystem::path folder = command.parse(arguments, 1, 1).front();
  tell(command, report_experiment(folder, revision, command.context()), folder);
}

}  // namespace semisup::cli
