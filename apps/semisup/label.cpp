#include "command.hpp"

namespace semisup::cli {
namespace {

/// Reads CLASS=P. The class's name may itself hold =.
void read_share(const std::string& text, std::map<std::string, double>& shares) {
  const std::size_t sign = text.rfind('=');
  const auto share = sign == std::string::npos ? std::nullopt : parse_number(text.substr(sign + 1));
  if (!share || *share <= 0 || *share >= 1) {
    refuse("--share is '{}', but must be CLASS=P with P between 0 and 1, such as spam=0.2", text);
  }
  if (!shares.emplace(text.substr(0, sign), *share).second)
    refuse("--share names '{}' twice", text.substr(0, sign));
}

}  // namespace

void label_command(const Arguments& arguments) {
  LabelOptions options;
  Outputs& outputs = options.outputs;
  bool raw = false;
  bool no_predictions = false;

  CommandLine command("label DATA... [--method SPEC] [--out FILE] [--save MODEL]",
                      "Learns from the labeled and the unlabeled rows of DATA, and gives every row "
                      "a class. DATA is CSV or TSV with a header, .xlsx, JSON Lines, ARFF, "
                      "Parquet, LIBSVM text, .npy or IDX, "
                      "gzipped or not; - is standard input. Several files are joined in order.");
  command.section("Fitting");
  command.add("method", "SPEC", "name or name:option=value,...; see `semisup methods`",
              [&](const std::string& spec) { options.method = make_learner(spec); });
  command.add("labels-per-class", "N", options.labels_per_class,
              "A trial: hide all but N labels of each class");
  command.add(
      "share", "CLASS=P", "A class's known share of all rows; the others divide the remainder",
      [&](const std::string& text) { read_share(text, options.shares); }, true);
  command.add("rest", "NAME", options.rest,
              "Give this class to the rows that are of no labeled class");
  command.add_predictions(outputs, options.min_confidence);
  command.add("no-predictions", no_predictions, "Write none: only fit, as for --save");
  command.add("precision", "P", options.precision,
              "Give a class only to the surest rows, as many as can be shown to be this right");
  command.section("Other results");
  command.add("assess", options.assess, "Estimate how right the answers are; auto always does");
  command.add("save", "MODEL", outputs.model, "Save the model for `semisup predict`");
  command.add("keep-examples", outputs.keep_examples,
              "Keep labeled rows and their ids in it, for predict --explain");
  command.add("summary", "FILE", outputs.summary, "Write how the fit went, as JSON");
  command.add("report", "FILE", outputs.report,
              "Write a page with a map of the rows and advice, as HTML");
  command.add("suspects", outputs.suspects, "List the given labels that look wrong");
  command.section("Rows to label next");
  command.add("suggest", "N", outputs.suggest,
              "Pick the N most worth labeling; works with no labels too");
  command.add("audit", "N", outputs.audit,
              "Add N random rows to the sheet, for the estimates to rest on");
  command.add("sheet", "FILE", outputs.sheet,
              "Write them as .xlsx or CSV to fill in, for --label-file");
  command.add_preparation(options.scale, options.represent, options.calibrate);
  command.add("no-calibrate", raw,
              "Give a named method's own probabilities, as its formula has them");
  command.add_reading(options.reading);
  const Arguments files = command.parse(arguments, 1, arguments.size());

  if (command.has("precision") && (options.precision <= 0 || options.precision >= 1)) {
    refuse("--precision takes a number between 0 and 1, not '{}'", options.precision);
  }
  if (raw && command.has("calibrate")) refuse("--calibrate cannot go with --no-calibrate");
  options.calibrate = !raw;
  if (no_predictions) {
    if (outputs.predictions != "-" || outputs.append || options.min_confidence > 0) {
      refuse("--no-predictions cannot go with --out, --append or --min-confidence");
    }
    outputs.predictions.clear();
  }
  options.host = command.host();
  Context context = command.context();
  context.answers_only = true;  // unless an output needs the model
  const Labeling result = label_files({files.begin(), files.end()}, options, context);
  command.tell(result, result.describe_advice());
}

}  // namespace semisup::cli
