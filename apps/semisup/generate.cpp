#include <fmt/ranges.h>

#include <semisup/generate.hpp>

#include "command.hpp"

namespace semisup::cli {

void generate_command(const Arguments& arguments) {
  GenerateOptions options;
  std::filesystem::path out = "-";
  bool force = false;
  CommandLine command(
      "generate NAME [--rows N] [--labels-per-class N] [--out FILE]",
      fmt::format("Writes artificial data as CSV. NAME is one of {}.", fmt::join(shapes(), ", ")));
  command.section("The data");
  command.add("rows", "N", options.rows, "Default: 1000");
  command.add("labels-per-class", "N", options.labels_per_class, "Default: every row is labeled");
  command.add("dimensions", "N", options.dimensions,
              "Default: 2; a flat shape gets noise in the rest");
  command.add("classes", "N", options.classes, "For gaussians only");
  command.add("out", "FILE", out, "CSV, .tsv, .xlsx or .jsonl (default: standard output)");
  command.add_force(force);
  const Arguments operands = command.parse(arguments, 1, 1);
  options.seed = command.context().seed;
  check_output(out, Output::table, force);

  const Problem problem = generate(operands[0], options);
  write_table(out, problem, command.context());
  command.say(fmt::format("Wrote {} of {}, {} of them labeled.",
                          count_of(problem.labels.rows(), "row"), operands[0],
                          problem.labels.labeled_rows().n_elem));
}

}  // namespace semisup::cli
