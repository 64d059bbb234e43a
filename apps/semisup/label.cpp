#include <semisup/known_classes.hpp>
#include <semisup/model_file.hpp>
#include <semisup/outputs.hpp>
#include <semisup/report.hpp>
#include <semisup/summary_file.hpp>

#include "answers.hpp"
#include "findings.hpp"
#include "launch.hpp"
#include "round.hpp"
#include "terminal.hpp"
#include "words.hpp"

namespace semisup::cli {
namespace {

/// How well the predictions match the labels that --labels-per-class hid.
void tell_hidden_accuracy(const CommandLine& command, const Predictions& predictions,
                          const Labels& truth) {
  std::size_t hidden = 0;
  std::size_t right = 0;
  for (const std::size_t row : truth.labeled_rows()) {
    if (predictions.status[row] == Status::given) continue;
    ++hidden;
    right += predictions.predicted[row] == truth[row] ? 1 : 0;
  }
  if (hidden == 0) return;
  command.say(fmt::format("Right on {} of the {} hidden labels: {:.2f}%.", right, hidden,
                          100.0 * right / hidden));
}

/// Reads CLASS=P. The class's name may itself hold =.
void read_share(const std::string& text, std::map<std::string, double>& shares) {
  const std::size_t sign = text.rfind('=');
  const auto share = sign == std::string::npos ? std::nullopt : to_number(text.substr(sign + 1));
  if (!share || *share <= 0 || *share >= 1) {
    refuse("--share is '{}', but must be CLASS=P with P between 0 and 1, such as spam=0.2", text);
  }
  if (!shares.emplace(text.substr(0, sign), *share).second)
    refuse("--share names '{}' twice", text.substr(0, sign));
}

struct LabelOutputs {
  const AnswerFlags& answers;
  const std::filesystem::path& model_file;
  const std::filesystem::path& summary_file;
  OutputGroup& written;

  /// Writes the predictions, which come last, and puts all files in place.
  void finish(const Context& context, const std::function<void()>& write_answers) const {
    try {
      if (answers.wanted) write_answers();
    } catch (const Error&) {
      // A reader such as `head` has seen enough, which spoils no other output.
      if (pipe_was_closed()) written.commit();
      throw;
    }
    if (context.stop.stop_requested()) throw Cancelled();
    written.commit();
  }
};

void label_shards(const CommandLine& command, const Shards& shards, const Pipeline& learner,
                  const LabelOutputs& outputs, double read_seconds) {
  const auto& [answers, model_file, summary_file, written] = outputs;
  tell(command, shards);
  const Fit fit = shards.fit(learner, command.context(), team());
  tell(command, learner, fit.summary);
  const Dataset& data = shards.description();
  if (leads_team() && !model_file.empty())
    write_model(model_file, {fit.model, data.schema, fit.summary.method});
  if (leads_team() && !summary_file.empty()) {
    write_summary(summary_file, fit.summary, data,
                  {read_seconds, shards.rows(), arma::accu(shards.label_counts())});
  }
  outputs.finish(command.context(), [&] { outputs.answers.stream(command, shards, *fit.model); });
}

/// A round before there are two classes to tell apart.
void pick_first_rows(const CommandLine& command, const Dataset& data, const RoundFlags& round,
                     const LabelOutputs& outputs, const std::filesystem::path& report_file,
                     SummaryExtras& extras) {
  const std::string cause =
      data.schema.classes.empty() ? "no row is labeled" : "only one class is labeled";
  const Summary summary{.stop_reason = cause, .notes = {cause + ", so nothing is fitted yet"}};
  command.say("  " + summary.notes[0]);
  for (const std::filesystem::path& file : {outputs.answers.out, outputs.model_file, report_file}) {
    if (!file.empty() && file != "-")
      command.warn(fmt::format("{} is not written, since {}", file.string(), cause));
  }
  round.pick(command, data, {}, extras);
  if (!outputs.summary_file.empty()) write_summary(outputs.summary_file, summary, data, extras);
  outputs.written.commit();
}

}  // namespace

void label_command(const Arguments& arguments) {
  ReadOptions reading;
  PipelineOptions pipeline;
  AnswerFlags answers;
  std::filesystem::path model_file;
  std::filesystem::path summary_file;
  std::filesystem::path report_file;
  std::optional<std::size_t> per_class;
  std::map<std::string, double> shares;
  std::optional<std::string> rest;
  RoundFlags round;
  bool find_suspects = false;
  bool no_predictions = false;

  CommandLine command(
      "label DATA... [--method SPEC] [--out FILE] [--save MODEL]",
      "Learns from the labeled and the unlabeled rows of DATA, and gives every row "
      "a class. DATA is CSV or TSV with a header, ARFF, Parquet, LIBSVM text, .npy or IDX, "
      "gzipped or not; - is standard input. Several files are joined in order.");
  command.section("Fitting");
  command.add("method", "SPEC", "name or name:option=value,...; see `semisup methods`",
              [&](const std::string& spec) { pipeline.method = make_learner(spec); });
  command.add("labels-per-class", "N", per_class, "A trial: hide all but N labels of each class");
  command.add(
      "share", "CLASS=P", "A class's known share of all rows; the others divide the remainder",
      [&](const std::string& text) { read_share(text, shares); }, true);
  command.add("rest", "NAME", rest, "Give this class to the rows that are of no labeled class");
  answers.add_to(command, reading);
  command.add("no-predictions", no_predictions, "Write none: only fit, as for --save");
  command.add("precision", "P",
              "Give a class only to the surest rows, as many as can be shown to be this right",
              [&](const std::string& text) {
                pipeline.precision = to_number(text).value_or(0);
                if (pipeline.precision <= 0 || pipeline.precision >= 1) {
                  refuse("--precision takes a number between 0 and 1, not '{}'", text);
                }
              });
  command.section("Other results");
  command.add("assess", pipeline.assess, "Estimate how right the answers are; auto always does");
  command.add("save", "MODEL", model_file, "Save the model for `semisup predict`");
  command.add("summary", "FILE", summary_file, "Write how the fit went, as JSON");
  command.add("report", "FILE", report_file,
              "Write a page with a map of the rows and advice, as HTML");
  command.add("suspects", find_suspects, "List the given labels that look wrong");
  round.add_to(command);
  command.add_preparation(pipeline);
  command.add_reading(reading);
  const Arguments operands = command.parse(arguments, 1, arguments.size());
  const Context& context = command.context();
  // A page has room for a curve; a sheet needs only its last step.
  const std::size_t halvings = !report_file.empty() ? 2 : round.sheet.empty() ? 0 : 1;
  pipeline.assess = pipeline.assess || halvings > 0;
  const Pipeline learner(pipeline);
  if (per_class == 0) refuse("--labels-per-class must be at least 1");
  if (no_predictions) answers.turn_off(reading);

  const std::vector<std::filesystem::path> files(operands.begin(), operands.end());
  std::vector<std::filesystem::path> inputs = files;
  inputs.insert(inputs.end(), reading.label_files.begin(), reading.label_files.end());
  inputs.push_back(reading.graph.value_or(""));
  if (leads_team()) {
    round.check();
    check_outputs({answers.out, model_file, summary_file, report_file, round.sheet}, inputs);
  }

  OutputGroup written;
  const LabelOutputs outputs{answers, model_file, summary_file, written};
  const bool needs_all_rows =
      per_class || round.wanted() || answers.explain || find_suspects || !report_file.empty();
  if (!needs_all_rows && !rest && shares.empty() && Shards::can_follow(reading) &&
      Shards::can_fit(files, learner)) {
    const Shards shards(files, reading, context, team());
    return label_shards(command, shards, learner, outputs, seconds_running());
  }
  if (team().size() > 1) {
    refuse(
        "under mpirun, label fits only em or lda, from uncompressed .npy files in C order, and "
        "with no flag that needs all rows in memory");
  }
  ReadOptions for_round = reading;
  for_round.labels_optional = round.wanted();
  for_round.keep_cells = reading.keep_cells || !round.sheet.empty();
  std::optional<LargeData> large =
      needs_all_rows ? std::nullopt : LargeData::open(files, reading, context);
  Dataset data = large ? large->read_sample() : read_datasets(files, for_round, context);
  SummaryExtras extras{.read_seconds = seconds_running()};
  if (large) extras.rows = large->rows();
  check_append(reading, data);
  Labels truth;
  if (per_class) {
    truth = data.problem.labels;
    data.problem.labels = keep_per_class(truth, *per_class, context.seed);
  }
  tell(command, data);
  if (round.wanted() && data.schema.classes.size() < (rest ? 1 : 2)) {
    return pick_first_rows(command, data, round, outputs, report_file, extras);
  }
  if (rest) add_rest_class(data, *rest);
  set_shares(data, shares);

  Fit fit = learner.fit(data.problem, context);
  mark_unfamiliar(data.problem, fit, context);
  tell(command, learner, fit.summary);
  Predictions predictions = decide(fit, data.problem.labels, answers.min_confidence);
  if (!large) tell(command, Tally{}.add(predictions), data, true);
  tell_hidden_accuracy(command, predictions, truth);
  if (fit.summary.assessment) command.say(describe(data, fit));
  if (halvings > 0) {
    extras.learning_curve = learning_curve(data.problem, fit, learner, halvings, context);
    if (extras.learning_curve) command.say(describe(*extras.learning_curve));
  }
  const Examples examples = answers.explain || !model_file.empty() ? examples_of(data) : Examples{};
  if (answers.explain) {
    Explanation explanation = explain(*fit.model, data, predictions, examples, context);
    predictions.reasons = std::move(explanation.reasons);
    extras.importance = std::move(explanation.importance);
    command.say(describe(extras.importance));
  }
  round.pick(command, data, fit, extras);
  if (find_suspects) {
    extras.suspects = suspects(data.problem, fit, learner, context);
    tell(extras.suspects, data);
  }

  if (!report_file.empty()) {
    FitReportOptions page{.title = files.front() == "-" ? "" : files.front().filename().string(),
                          .learner = std::make_shared<Pipeline>(learner),
                          .learning_curve = extras.learning_curve,
                          .importance = extras.importance};
    if (round.suggest > 0) page.suggestions = extras.suggestions;
    if (find_suspects) page.suspects = extras.suspects;
    write_fit_report(report_file, data, fit, page, context);
  }

  if (!model_file.empty())
    write_model(model_file, {fit.model, data.schema, fit.summary.method, examples});
  if (!summary_file.empty()) write_summary(summary_file, fit.summary, data, extras);
  if (!reading.keep_cells) data.header.clear();  // the cells were only for the sheet
  outputs.finish(context, [&] {
    if (!large) return write_predictions(answers.out, predictions, data, context);
    answers.stream(command, [&](const LargeData::Take& take) {
      large->label(data, fit, answers.min_confidence, take);
    });
  });
}

}  // namespace semisup::cli
