#include "command.hpp"

#include <algorithm>
#include <boost/program_options.hpp>
#include <map>
#include <semisup/version.hpp>
#include <set>
#include <span>
#include <sstream>

#include "launch.hpp"
#include "terminal.hpp"

namespace semisup::cli {
namespace {

namespace po = boost::program_options;

/// Those of the running command.
std::set<std::string> known_flags;

template <class Value>
Value choose(const char* flag, const std::string& word,
             const std::vector<std::pair<std::string, Value>>& choices) {
  std::vector<std::string> words;
  for (const auto& [name, value] : choices) {
    if (name == word) return value;
    words.push_back(name);
  }
  fail_unknown(flag, word, words);
}

char mark_named(const char* flag, const std::string& word,
                const std::vector<std::pair<std::string, char>>& names) {
  if (word == "\\t") return '\t';
  return word.size() == 1 ? word[0] : choose(flag, word, names);
}

/// Boost would take the --append of "--missing --append" as the value.
void check_value_is_no_flag(const po::option& flag, const po::options_description& all) {
  if (flag.original_tokens.size() < 2) return;
  const std::string& value = flag.original_tokens[1];
  if (value.size() > 2 && value.starts_with("--") &&
      all.find_nothrow(value.substr(2, value.find('=') - 2), false) != nullptr) {
    refuse("--{0} needs a value before {1}; if that is the value, write --{0}={1}", flag.string_key,
           value);
  }
}

}  // namespace

std::string as_flag(const Setting& setting) {
  static const std::map<std::string, std::string> flags{{"label_files", "label-file"},
                                                        {"votes", "vote"},
                                                        {"predictions", "out"},
                                                        {"model", "save"},
                                                        {"header", "no-header"}};
  std::string name = flags.contains(setting.option) ? flags.at(setting.option) : setting.option;
  std::ranges::replace(name, '_', '-');
  const auto has_option = [&](const MethodInfo& method) {
    return std::ranges::count(method.options, name, &OptionInfo::name) > 0;
  };
  const bool in_spec = !known_flags.contains(name) && std::ranges::any_of(methods(), has_option);
  const bool bare = setting.value.empty() || setting.option == "header";
  return fmt::format("{}{}{}", in_spec ? "" : "--", name, bare ? "" : "=" + setting.value);
}

CommandLine::CommandLine(std::string usage, std::string about)
    : usage_(std::move(usage)), about_(std::move(about)) {}

void CommandLine::section(const char* title) { sections_.emplace_back(title, 100, 60); }

void CommandLine::add(const char* name, bool& present, const char* help) {
  if (sections_.empty()) section("Options");
  const auto take = [&present](bool given) { present = present || given; };
  sections_.back().add_options()(name, po::bool_switch()->notifier(take), help);
}

void CommandLine::add(const char* name, const char* value_name, const char* help,
                      std::function<void(const std::string&)> take, bool repeatable) {
  if (sections_.empty()) section("Options");
  const auto take_all = [=, take = std::move(take)](const Arguments& values) {
    if (!repeatable && values.size() > 1) refuse("--{} is given more than once", name);
    std::ranges::for_each(values, take);
  };
  sections_.back().add_options()(
      name, po::value<Arguments>()->value_name(value_name)->notifier(take_all), help);
}

void CommandLine::add_preparation(Scale& scale, std::string& represent, bool& calibrate) {
  section("Preparing the features");
  add("scale", "HOW", "auto (the default), none or standard", [&scale](const std::string& word) {
    scale = choose<Scale>(
        "--scale", word,
        {{"auto", Scale::automatic}, {"none", Scale::none}, {"standard", Scale::standard}});
  });
  add("represent", "SPEC", represent, "Learn features from all rows first, such as pca");
  add("calibrate", calibrate, "Match the probabilities to held-out accuracy");
}

void CommandLine::add_predictions(Outputs& outputs, double& min_confidence) {
  outputs.predictions = "-";
  section("Predictions");
  add("out", "FILE", outputs.predictions,
      "Where they go: CSV, .tsv, .xlsx, .jsonl or .parquet (default: standard output)");
  add("append", outputs.append, "Start each line with all the input's columns");
  add("explain", outputs.explain, "Add the column reason, and rank the input's columns");
  add("top", "N", "Write the N likeliest classes, in place of all the p_ columns",
      [&outputs](const std::string& text) {
        read("top", text, outputs.top);
        if (outputs.top == 0) refuse("--top must be at least 1");
      });
  add("min-confidence", "P", min_confidence, "Give no class to rows that are less sure than this");
  add_force(outputs.force);
}

void CommandLine::add_force(bool& force) {
  add("force", force, "Replace a file even if it is not semisup's own untouched output");
}

void CommandLine::add_reading(ReadOptions& options) {
  section("What the data means");
  add("label", "COLUMN", options.label, "The labels (default: label, class or target)");
  add("label-file", "FILE", options.label_files,
      "More labels, joined by a key or in order; repeatable");
  add("vote", "COLUMN", options.votes,
      "Guesses at the class, by a model, a rule or a person; repeatable, and * is any text");
  add("unlabeled", "VALUE", options.unlabeled, "Means no label, like an empty cell; repeatable");
  add("ignore", "COLUMN", options.ignore, "Leave a column out; repeatable");
  add("numeric", "COLUMN", options.numeric, "Take a column as numbers or dates; repeatable");
  add("categorical", "COLUMN", options.categorical, "Take a column as categories; repeatable");
  add("text", "COLUMN", options.text, "Take a column as free text; repeatable");
  add("weight", "COLUMN", options.weight, "How much each row counts");
  add("literal", "VALUE", options.literal, "Take NA or the like as a real value; repeatable");
  add("group", "COLUMN", options.group,
      "Rows of one source, such as a patient, are held out together");
  add("graph", "EDGES", options.graph, "Links between rows: source,target and optional weight");
  add_file_form(options);
}

void CommandLine::add_file_form(ReadOptions& options) {
  section("How the file is written (guessed unless given)");
  add("id", "COLUMN", options.id, "The column that names the rows");
  add("missing", "VALUE", options.missing, "Means no value, like an empty cell; repeatable");
  add("format", "NAME", "table, xlsx, jsonl, arff, parquet, libsvm, npy or idx",
      [&options](const std::string& word) {
        options.format = choose<Format>("--format", word,
                                        {{"table", Format::table},
                                         {"xlsx", Format::xlsx},
                                         {"jsonl", Format::json_lines},
                                         {"arff", Format::arff},
                                         {"parquet", Format::parquet},
                                         {"libsvm", Format::libsvm},
                                         {"npy", Format::npy},
                                         {"idx", Format::idx}});
      });
  add("encoding", "NAME", options.encoding,
      "Of the text files, such as windows-1252 (default: UTF-8)");
  add("tab", "NAME", options.tab, "The worksheet of an .xlsx file (default: the first)");
  add("delimiter", "MARK", "comma, semicolon, tab, space or any one character",
      [&options](const std::string& word) {
        options.delimiter =
            mark_named("--delimiter", word,
                       {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}});
      });
  add("decimal", "MARK", "point or comma", [&options](const std::string& word) {
    options.decimal = mark_named("--decimal", word, {{"point", '.'}, {"comma", ','}});
  });
  add("first-line", "N", options.first_line, "The line where the table starts, from 1");
  const auto take = [&options](bool absent) { options.header = options.header && !absent; };
  sections_.back().add_options()("no-header", po::bool_switch()->notifier(take),
                                 "There is no header; columns are called 1, 2, 3 ...");
}

Arguments CommandLine::parse(const Arguments& arguments, std::size_t least, std::size_t most) {
  section("General");
  add("seed", "N", context_.seed, "The seed of all random choices (default: 0)");
  add("threads", "N", context_.threads, "Default: one for each core; results do not depend on it");
  add("quiet", quiet_, "Print only warnings and errors");
  add("verbose", verbose_, "Print the tables too, and all that the fit decided");
  sections_.back().add_options()("help,h", "Show this text")("version", "Show the version");
  po::options_description all(100, 60);
  for (const po::options_description& flags : sections_) all.add(flags);

  for (const auto& flag : all.options()) known_flags.insert(flag->long_name());

  Arguments operands;
  try {
    // No abbreviations: a flag added later would break the scripts that used one.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(arguments).options(all).style(style).run();
    for (const po::option& flag : parsed.options) check_value_is_no_flag(flag, all);
    po::store(parsed, given_);
    operands = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> flags;
    for (const auto& flag : all.options()) flags.push_back("--" + flag->long_name());
    const std::string flag = error.get_option_name();
    refuse("unknown flag '{}'; did you mean '{}'? --help lists them all", flag,
           nearest_name(flag.substr(0, flag.find('=')), flags));
  } catch (const po::error& error) {
    throw OptionError(error.what());
  }
  if (has("help") || has("version")) {
    std::ostringstream help;
    help << "Usage: semisup " << usage_ << "\n\n" << wrapped(about_) << all;
    print_output(has("help") ? help.str() : fmt::format("semisup {}\n", version()));
    throw Answered{};
  }
  po::notify(given_);
  std::erase_if(given_, [](const auto& flag) { return flag.second.defaulted(); });

  if (operands.size() < least) refuse("too few arguments; usage: semisup {}", usage_);
  if (operands.size() > most) {
    refuse("unexpected argument '{}'; usage: semisup {}", operands[most], usage_);
  }
  if (context_.threads == 0) refuse("--threads must be at least 1");
  if (quiet_ && verbose_) refuse("--quiet cannot go with --verbose");
  quiet_ = quiet_ || !leads_team();
  context_.stop = stop_on_signal();
  if (!quiet_) context_.progress = show_progress;
  return operands;
}

void CommandLine::say(std::string_view line) const {
  if (!quiet_ && !line.empty()) print_message(line);
}

void CommandLine::warn(const Remark& warning) const {
  if (leads_team()) print_message("warning: " + warning.text(as_flag));
}

Host CommandLine::host() const {
  return {.team = &team(), .spelling = as_flag, .after_reading = [this](const Input& input) {
            tell(input);
          }};
}

void CommandLine::tell(const Input& input) const {
  say(describe(input, as_flag));
  for (const Remark& warning : input.data.warnings) warn(warning);
}

void CommandLine::tell(const Answers& answers, const std::string& advice) const {
  say(answers.describe(verbose_));
  const Remarks warnings = answers.warnings();
  for (const Remark& warning : std::span(warnings).subspan(answers.input().data.warnings.size()))
    warn(warning);
  if (leads_team() && !advice.empty()) print_message(advice);
  if (answers.cut_short()) raise_pipe_signal();
}

void CommandLine::read(const char* /*name*/, const std::string& text, std::string& value) {
  value = text;
}

void CommandLine::read(const char* name, const std::string& text, std::filesystem::path& value) {
  if (text.empty() || text.starts_with("--")) refuse("--{} needs a file's name", name);
  value = text;
}

void CommandLine::read(const char* name, const std::string& text, std::size_t& value) {
  const std::optional<std::size_t> count = parse_count(text);
  if (!count) refuse("--{} takes a whole number that is not negative, not '{}'", name, text);
  value = *count;
}

void CommandLine::read(const char* name, const std::string& text, double& value) {
  const std::optional<double> number = parse_number(text);
  if (!number) refuse("--{} takes a number, not '{}'", name, text);
  value = *number;
}

}  // namespace semisup::cli
