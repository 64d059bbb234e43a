#include <fmt/format.h>

#include <array>
#include <semisup/error.hpp>
#include <semisup/version.hpp>

#include "command.hpp"
#include "launch.hpp"
#include "terminal.hpp"

namespace semisup::cli {
namespace {

struct Command {
  const char* name;
  const char* help;
  void (*run)(const Arguments&);
};

constexpr std::array commands{
    Command{"label", "Give every row of partly labeled data a class", label_command},
    Command{"predict", "Classify new rows with a saved model", predict_command},
    Command{"info", "Say what a saved model holds, and how right it is", info_command},
    Command{"compare", "Compare methods on the same splits of labeled data", compare_command},
    Command{"run", "Run an experiment file, or check a results folder", run_command},
    Command{"report", "Write a results folder's report again, or add a method to it",
            report_command},
    Command{"generate", "Write artificial data to try methods on", generate_command},
    Command{"methods", "List the methods, or one method's options", methods_command},
};

std::string overview() {
  std::string text =
      "semisup classifies rows from a few labeled and many unlabeled ones.\n\n"
      "Usage: semisup COMMAND ...\n\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:10}{}\n", command.name, command.help);
  }
  return text +
         "\nStart with:  semisup label DATA.csv --out labeled.csv\n"
         "For a command's flags:  semisup COMMAND --help\n";
}

void dispatch(const Arguments& arguments) {
  const std::string& name = arguments[0];
  if (name == "help" && arguments.size() > 1) return dispatch({arguments[1], "--help"});
  if (name == "--help" || name == "-h" || name == "help") return print_output(overview());
  if (name == "--version") return print_output(fmt::format("semisup {}\n", version()));
  check_launch(name == "label" || name == "predict" || name == "compare" || name == "run");
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (name == command.name) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  fail_unknown("command", name, names);
}

int exit_status(const Arguments& arguments) {
  const auto failure = [](std::string_view message, int status) {
    if (pipe_was_closed()) raise_pipe_signal();
    const std::string member = team().size() > 1 ? fmt::format(" (rank {})", team().rank()) : "";
    print_message(fmt::format("semisup{}: {}", member, message));
    return status;
  };
  if (arguments.empty()) return failure("a command is needed\n\n" + overview(), 2);
  try {
    dispatch(arguments);
    clear_progress();
    return 0;
  } catch (const Answered&) {
    return 0;
  } catch (const OptionError& error) {
    return failure(error.message().text(as_flag), 2);
  } catch (const Cancelled&) {
    print_message("semisup: stopped");
    raise_stop_signal();
    return 1;
  } catch (const Error& error) {
    return failure(error.message().text(as_flag), 1);
  } catch (const std::bad_alloc&) {
    return failure("out of memory; try fewer rows or features", 1);
  } catch (const std::exception& error) {
    return failure(error.what(), 1);
  }
}

}  // namespace
}  // namespace semisup::cli

int main(int count, char** arguments) {
  const int status = semisup::cli::exit_status({arguments + 1, arguments + count});
  semisup::cli::leave_team(status);
  return status;
}
