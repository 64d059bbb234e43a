#include "experiment/files.hpp"

#include <locale>
#include <system_error>

#include "bytes/input_file.hpp"
#include "core/fail.hpp"

namespace semisup::experiment {

std::string read_text(const std::filesystem::path& file, std::size_t limit) {
  std::string text = InputFile(file).start(limit + 1);
  if (text.size() > limit) fail("{} is over the limit of {} MB", file.string(), limit >> 20);
  return text;
}

bool is_there(const std::filesystem::path& path) {
  std::error_code unreadable;
  return exists(path, unreadable);
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) fail("cannot make the folder {}: {}", folder.string(), error.message());
}

std::string slug(std::string_view name) {
  std::string result;
  for (const char letter : name.substr(0, 60)) {
    if (std::isalnum(letter, std::locale::classic())) {
      result += std::tolower(letter, std::locale::classic());
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  return result.substr(0, result.find_last_not_of('-') + 1);
}

std::string study_name(std::size_t place, std::string_view data) {
  return slug(fmt::format("{} {}", place + 1, data));
}

}  // namespace semisup::experiment
