#pragma once

#include <semisup/context.hpp>
#include <stop_token>
#include <string>
#include <string_view>

namespace semisup::cli {

/// Since the program started.
double seconds_running();

/// To standard output. Throws DataError if it cannot be written.
void print_output(std::string_view text);

/// With spaces for control characters, so that a file's text cannot drive the terminal.
std::string harmless(std::string_view lines);

/// Such a line on standard error, in place of any progress.
void print_message(std::string_view line);

/// Shows a stage on one line of a terminal, once the run has taken long enough to need it.
void show_progress(const Progress& progress);
void clear_progress();

/// Set by Ctrl-C, SIGTERM or SIGHUP, so that unfinished files are removed. A second Ctrl-C or
/// SIGTERM removes them itself, and ends the run at once.
std::stop_token stop_on_signal();
/// Ends the process as that signal would have.
void raise_stop_signal();
/// Whether anything was written to a pipe whose reader had left. That alone stops nothing.
bool pipe_was_closed();
/// Ends the process as such a write usually does.
void raise_pipe_signal();

/// Breaks text into lines that start with `indent` spaces.
std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace semisup::cli
