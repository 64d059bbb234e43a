#pragma once

#include <string>
#include <vector>

#include "report/html.hpp"

namespace semisup::report {

struct Table {
  struct Entry {
    std::string text;
    bool bold = false;

    Entry(std::string words = {}, bool strong = false) : text(std::move(words)), bold(strong) {}
    Entry(const char* words) : text(words) {}
  };

  std::string title{};
  std::string caption{};
  /// A letter for each column: l for words, r for numbers. The last one goes for all further ones.
  std::string alignment = "lr";
  std::vector<std::string> header{};
  std::vector<std::vector<Entry>> rows{};

  bool holds_numbers(std::size_t column) const {
    return alignment[std::min(column, alignment.size() - 1)] == 'r';
  }
};

/// Aligned for a terminal, without the title and the caption.
std::string table_text(const Table& table);
/// A table with no rows is nothing.
std::string table_markdown(const Table& table);
Html table_html(const Table& table);

/// Text that Markdown shows as it is.
std::string markdown_text(std::string_view text);

}  // namespace semisup::report
