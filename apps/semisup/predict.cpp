#include "command.hpp"

namespace semisup::cli {

void predict_command(const Arguments& arguments) {
  PredictOptions options;
  CommandLine command("predict MODEL DATA... [--out FILE]",
                      "Classifies the rows of DATA with a model that `semisup label --save` wrote. "
                      "Columns are matched by name, in any order; others are ignored. If DATA has "
                      "labels, the answers are scored on them.");
  command.add_predictions(options.outputs, options.min_confidence);
  command.add_file_form(options.reading);
  const Arguments operands = command.parse(arguments, 2, arguments.size());
  std::error_code absent;
  if (std::filesystem::equivalent(options.outputs.predictions, operands[0], absent)) {
    refuse("writing {} would replace the model; choose another name", operands[0]);
  }
  options.host = command.host();
  command.tell(predict_files(read_model(operands[0]), {operands.begin() + 1, operands.end()},
                             options, command.context()));
}

}  // namespace semisup::cli
