#include "report/table.hpp"

#include <algorithm>

#include "report/words.hpp"

namespace semisup::report {

std::string table_text(const Table& table) {
  std::vector<std::vector<Table::Entry>> rows{{table.header.begin(), table.header.end()}};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.header.size());
  for (auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      row[c].text = printable(row[c].text);
      widths[c] = std::max(widths[c], columns_of(row[c].text));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string gap(widths[c] - columns_of(row[c].text), ' ');
      text += (table.holds_numbers(c) ? gap + row[c].text : row[c].text + gap) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string markdown_text(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&#~$").find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

std::string table_markdown(const Table& table) {
  if (table.rows.empty()) return "";
  std::string text =
      fmt::format("**{}.** {}\n\n|", markdown_text(table.title), markdown_text(table.caption));
  for (const std::string& name : table.header) text += " " + markdown_text(name) + " |";
  text += "\n|";
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    text += table.holds_numbers(c) ? "--:|" : "---|";
  }
  for (const auto& row : table.rows) {
    text += "\n|";
    for (const Table::Entry& entry : row) {
      text += fmt::format(" {0}{1}{0} |", entry.bold ? "**" : "", markdown_text(entry.text));
    }
  }
  return text + "\n\n";
}

Html table_html(const Table& table) {
  if (table.rows.empty()) return {};
  const auto style = [&](std::size_t column) {
    return table.holds_numbers(column) ? Html(R"( class="number")") : Html();
  };
  Html head;
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    head += Html("<th{}>{}</th>", style(c), table.header[c]);
  }
  Html body;
  for (const auto& row : table.rows) {
    Html cells;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const Html words = row[c].bold ? Html("<b>{}</b>", row[c].text) : Html("{}", row[c].text);
      cells += Html("<td{}>{}</td>", style(c), words);
    }
    body += Html("<tr>{}</tr>\n", cells);
  }
  return Html(R"(<figure><figcaption><b>{}.</b> {}</figcaption><div class="scroll"><table>
<thead><tr>{}</tr></thead><tbody>
{}</tbody></table></div></figure>
)",
              table.title, table.caption, head, body);
}

}  // namespace semisup::report
