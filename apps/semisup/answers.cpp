#include "answers.hpp"

#include <algorithm>
#include <set>

#include "findings.hpp"
#include "launch.hpp"
#include "words.hpp"

namespace semisup::cli {

void AnswerFlags::add_to(CommandLine& command, ReadOptions& reading) {
  command.section("Predictions");
  command.add("out", "FILE", out, "Where they go, as CSV or .parquet (default: standard output)");
  command.add("append", reading.keep_cells, "Start each line with all the input's columns");
  command.add("explain", explain, "Add the column reason, and rank the input's columns");
  command.add("min-confidence", "P", "Give no class to rows that are less sure than this",
              [this](const std::string& text) {
                min_confidence = to_number(text).value_or(-1);
                if (min_confidence < 0 || min_confidence > 1) {
                  refuse("--min-confidence takes a number from 0 to 1, not '{}'", text);
                }
              });
}

void AnswerFlags::turn_off(const ReadOptions& reading) {
  if (out != "-" || reading.keep_cells || min_confidence > 0) {
    refuse("--no-predictions cannot go with --out, --append or --min-confidence");
  }
  wanted = false;
  out.clear();
}

void AnswerFlags::stream(const CommandLine& command, const Shards& shards,
                         const Model& model) const {
  PredictionWriter writer(out, shards.description(), command.context(), team(), shards.first_row());
  Tally tally;
  const auto take = [&](const Predictions& block) {
    tally.add(block);
    writer.write(block);
  };
  shards.predict(model, take, min_confidence, command.context());
  writer.commit();
  tell(command, tally.of(team(), model.classes()), shards.description());
}

void AnswerFlags::stream(const CommandLine& command,
                         const std::function<void(const LargeData::Take&)>& answer) const {
  // Each block may repeat a warning in slightly other words.
  constexpr std::size_t most_warnings = 10;
  Dataset description;
  std::optional<PredictionWriter> writer;
  std::set<std::string> warned;
  Tally tally;
  answer([&](const Predictions& answers, const Dataset& block) {
    if (!writer) {
      description = {.schema = block.schema, .header = block.header};
      writer.emplace(out, description, command.context());
    }
    for (const std::string warning : block.warnings) {
      if (warned.size() < most_warnings && warned.insert(warning).second) command.warn(warning);
    }
    tally.add(answers);
    writer->write(answers, block);
  });
  if (writer) writer->commit();
  tell(command, tally, description);
}

void check_append(const ReadOptions& reading, const Dataset& data) {
  if (reading.keep_cells && data.header.empty()) {
    refuse("--append needs a table; this data has no columns to repeat");
  }
}

}  // namespace semisup::cli
