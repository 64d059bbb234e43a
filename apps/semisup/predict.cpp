#include <semisup/model_file.hpp>

#include "answers.hpp"
#include "findings.hpp"
#include "launch.hpp"
#include "words.hpp"

namespace semisup::cli {

void predict_command(const Arguments& arguments) {
  ReadOptions reading;
  AnswerFlags answers;
  CommandLine command("predict MODEL DATA... [--out FILE]",
                      "Classifies the rows of DATA with a model that `semisup label --save` wrote. "
                      "Columns are matched by name, in any order; others are ignored.");
  answers.add_to(command, reading);
  command.add_file_form(reading);
  const Arguments operands = command.parse(arguments, 2, arguments.size());
  const Context& context = command.context();
  if (leads_team()) check_outputs({answers.out}, {operands.begin(), operands.end()});

  const SavedModel saved = read_model(operands[0]);
  const std::vector<std::filesystem::path> files(operands.begin() + 1, operands.end());
  if (!answers.explain && Shards::can_follow(reading) && Shards::can_read(files)) {
    const Shards shards = Shards::of_new_rows(files, saved.schema, team());
    tell(command, shards);
    return answers.stream(command, shards, *saved.model);
  }
  if (team().size() > 1) {
    refuse("under mpirun, predict reads only uncompressed .npy files in C order");
  }
  if (auto large = answers.explain ? std::nullopt : LargeData::open(files, reading, context)) {
    command.say("The rows would not fit in memory, so they are streamed a block at a time.");
    return answers.stream(command, [&](const LargeData::Take& take) {
      large->predict(saved.schema, *saved.model, answers.min_confidence, take);
    });
  }
  const Dataset data = read_new_rows(files, saved.schema, reading, context);
  check_append(reading, data);
  tell(command, data);
  Predictions predictions =
      predict(*saved.model, data.problem.features, answers.min_confidence, context);
  tell(command, Tally{}.add(predictions), data);
  if (answers.explain) {
    predictions.reasons = explain(*saved.model, data, predictions, saved.examples, context).reasons;
  }
  write_predictions(answers.out, predictions, data, context);
}

}  // namespace semisup::cli
