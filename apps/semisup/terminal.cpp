#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <semisup/error.hpp>
#include <system_error>
#include <utility>

namespace semisup::cli {
namespace {

std::stop_source stop_source;
volatile std::sig_atomic_t stop_signal = SIGINT;
bool progress_shown = false;
const auto start_time = std::chrono::steady_clock::now();

void on_signal(int signal) {
  stop_signal = signal;
  stop_source.request_stop();  // Only sets an atomic flag, since nothing registers a callback.
}

}  // namespace

double seconds_running() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
}

void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw DataError("cannot write standard output: " + std::generic_category().message(errno));
  }
}

void print_message(std::string_view line) {
  clear_progress();
  std::string text(line);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  std::fputs((text + '\n').c_str(), stderr);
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
  // A closing terminal may send SIGHUP twice, and nohup wants it ignored.
  for (const int signal : {SIGHUP, SIGPIPE}) {
    if (std::signal(signal, SIG_IGN) != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Past a file size limit, let the write fail as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  return stop_source.get_token();
}

void raise_stop_signal() {
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

bool pipe_was_closed() { return stop_signal == SIGPIPE; }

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
