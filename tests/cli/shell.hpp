#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include "io/reading.hpp"

namespace semisup::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  /// Passes if the run ended with this status, and standard error holds the words.
  boost::test_tools::predicate_result ended(int expected, std::string_view words = "") const {
    boost::test_tools::predicate_result result(status == expected &&
                                               err.find(words) != std::string::npos);
    result.message() << "status " << status << ": " << err;
    return result;
  }
};

/// Runs shell commands in a folder of their own, where `semisup` is the program that was built
/// with this test and `datasets` is the project's.
class Shell : public Scratch {
 public:
  Shell() {
    std::filesystem::create_directory_symlink(std::filesystem::absolute("datasets"),
                                              path("datasets"));
  }

  Outcome run(std::string_view commands) const {
    // The test is <build>/tests/test_cli.
    const std::filesystem::path build =
        std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
    put(".script", commands);
    const std::string line =
        fmt::format("cd '{}' && PATH='{}':$PATH bash .script </dev/null >.out 2>.err",
                    folder().string(), build.string());
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), text(".out"), text(".err")};
  }

  /// One column of a CSV file that has no quotes, below the header.
  Names column(std::string_view file, std::size_t index) const {
    Names cells;
    for (const Names& row : read_cells(path(file))) cells.push_back(row.at(index));
    return cells;
  }
};

}  // namespace semisup::testing
