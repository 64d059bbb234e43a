#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <semisup/error.hpp>
#include <semisup/outputs.hpp>
#include <system_error>
#include <utility>

namespace semisup::cli {
namespace {

std::stop_source stop_source;
volatile std::sig_atomic_t stop_signal = SIGINT;
volatile std::sig_atomic_t pipe_closed = 0;
bool progress_shown = false;
const auto start_time = std::chrono::steady_clock::now();

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  // A closing terminal may send SIGHUP twice.
  if (stop_source.stop_requested() && signal != SIGHUP && abandon_outputs()) end_by(signal);
  stop_signal = signal;
  stop_source.request_stop();  // Only sets an atomic flag, since nothing registers a callback.
}

void on_closed_pipe(int /*signal*/) { pipe_closed = 1; }

}  // namespace

double seconds_running() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
}

void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw DataError("cannot write standard output: " + std::generic_category().message(errno));
  }
}

std::string harmless(std::string_view lines) {
  std::string text(lines);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return text;
}

void print_message(std::string_view line) {
  clear_progress();
  std::fputs((harmless(line) + '\n').c_str(), stderr);
}

void show_progress(const Progress& progress) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  static double next_time = 0.5;
  if (!is_terminal || seconds_running() < next_time) return;
  next_time = seconds_running() + 0.1;
  const std::string line = fmt::format("\r{}: {} of {} ({:.0f} s)\033[K", progress.stage,
                                       progress.done, progress.total, seconds_running());
  std::fputs(line.c_str(), stderr);
  progress_shown = true;
}

void clear_progress() {
  if (std::exchange(progress_shown, false)) std::fputs("\r\033[K", stderr);
}

std::stop_token stop_on_signal() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // nohup wants it ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, on_closed_pipe);
  // Past a file size limit, let the write fail as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  return stop_source.get_token();
}

void raise_stop_signal() { end_by(stop_signal); }
bool pipe_was_closed() { return pipe_closed != 0; }
void raise_pipe_signal() { end_by(SIGPIPE); }

std::string wrapped(std::string_view text, std::size_t indent) {
  const std::size_t width = 100 - indent;
  std::string lines;
  while (!text.empty()) {
    std::size_t end = std::min(text.find('\n'), text.size());
    if (end > width) end = std::min(end, text.rfind(' ', width));
    lines.append(indent, ' ').append(text.substr(0, end)) += '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace semisup::cli
