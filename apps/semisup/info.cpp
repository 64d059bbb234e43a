#include <semisup/report.hpp>

#include "command.hpp"
#include "terminal.hpp"

namespace semisup::cli {

void info_command(const Arguments& arguments) {
  CommandLine command(
      "info MODEL",
      "Says what a saved model was fitted on, what it holds of single rows, and how "
      "right it was estimated to be. For em and lda, it gives the parameters too.");
  print_output(harmless(describe(read_model(command.parse(arguments, 1, 1).front()))) + '\n');
}

}  // namespace semisup::cli
