#pragma once

#include <fmt/format.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <semisup/job.hpp>
#include <semisup/words.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup::cli {

/// What follows the command's name.
using Arguments = std::vector<std::string>;

/// Thrown once --help or --version has been answered.
struct Answered {};

/// For a command that is wrong whatever the data.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw OptionError(fmt::format(message, std::forward<Values>(values)...));
}

/// A setting as a flag, or else as an option in a method's spec.
std::string as_flag(const Setting& setting);

/// One command's flags. Each is bound to a variable, which keeps its value if the flag is absent.
/// Every mistake throws OptionError.
class CommandLine {
 public:
  /// `usage` follows "semisup " in the help, and `about` is the paragraph below it.
  CommandLine(std::string usage, std::string about);

  /// Starts a group of flags in the help.
  void section(const char* title);

  void add(const char* name, bool& present, const char* help);
  void add(const char* name, const char* value_name, const char* help,
           std::function<void(const std::string&)> take, bool repeatable = false);
  template <class Value>
  void add(const char* name, const char* value_name, Value& value, const char* help) {
    add(name, value_name, help, [=, &value](const std::string& text) { read(name, text, value); });
  }
  template <class Value>
  void add(const char* name, const char* value_name, std::vector<Value>& values, const char* help) {
    const auto take = [=, &values](const std::string& text) {
      read(name, text, values.emplace_back());
    };
    add(name, value_name, help, take, true);
  }

  /// --scale, --represent and --calibrate.
  void add_preparation(Scale& scale, std::string& represent, bool& calibrate);
  /// --out, --force, and the flags that shape the predictions.
  void add_predictions(Outputs& outputs, double& min_confidence);
  void add_force(bool& force);
  /// --label, --ignore, --graph and the other flags that say what a file's contents mean.
  void add_reading(ReadOptions& options);
  /// Only --id, --missing and the flags that say how a file is written. Part of add_reading().
  void add_file_form(ReadOptions& options);

  /// Adds --seed, --threads, --quiet, --verbose, --help and --version, sets the variables, and
  /// returns the arguments that belong to no flag: at least `least` and at most `most`.
  Arguments parse(const Arguments& arguments, std::size_t least, std::size_t most);

  bool has(const char* name) const { return given_.contains(name); }

  /// After parse(): the seed and the threads, a stop on Ctrl-C, and progress on a terminal.
  const Context& context() const { return context_; }

  /// A line on standard error. --quiet silences say(), but not warn().
  void say(std::string_view line) const;
  void warn(const Remark& warning) const;

  /// For a job that speaks in flags, works with mpirun's team, and tells what it has read.
  Host host() const;
  /// What was read, with the reader's notes and warnings.
  void tell(const Input& input) const;
  /// What came of the job. Advice was asked for, so --quiet does not silence it.
  void tell(const Answers& answers, const std::string& advice = {}) const;

 private:
  static void read(const char* name, const std::string& text, std::string& value);
  static void read(const char* name, const std::string& text, std::filesystem::path& value);
  static void read(const char* name, const std::string& text, std::size_t& value);
  static void read(const char* name, const std::string& text, double& value);
  template <class Value>
  static void read(const char* name, const std::string& text, std::optional<Value>& value) {
    read(name, text, value.emplace());
  }

  std::string usage_;
  std::string about_;
  std::vector<boost::program_options::options_description> sections_;
  boost::program_options::variables_map given_;
  Context context_;
  bool quiet_ = false;
  bool verbose_ = false;
};

// The commands, one file each. main.cpp lists them.
void label_command(const Arguments& arguments);
void predict_command(const Arguments& arguments);
void info_command(const Arguments& arguments);
void generate_command(const Arguments& arguments);
void methods_command(const Arguments& arguments);
void compare_command(const Arguments& arguments);
void run_command(const Arguments& arguments);
void report_command(const Arguments& arguments);

}  // namespace semisup::cli
