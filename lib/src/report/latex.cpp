#include "report/latex.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <map>

#include "core/parallel.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

/// Signs that are commands, or that the default fonts draw as something else or join to the next.
const std::map<char32_t, std::string_view> latex_signs{{'\\', "\\textbackslash{}"},
                                                       {'{', "\\{"},
                                                       {'}', "\\}"},
                                                       {'$', "\\$"},
                                                       {'&', "\\&"},
                                                       {'#', "\\#"},
                                                       {'%', "\\%"},
                                                       {'_', "\\_"},
                                                       {'^', "\\textasciicircum{}"},
                                                       {'~', "\\textasciitilde{}"},
                                                       {'<', "\\textless{}"},
                                                       {'>', "\\textgreater{}"},
                                                       {'|', "\\textbar{}"},
                                                       {'"', "\\texttt{\\char34}"},
                                                       {'`', "\\textasciigrave{}"},
                                                       {'[', "{[}"},
                                                       {']', "{]}"},
                                                       {'*', "{*}"},
                                                       {U'±', "$\\pm$"},
                                                       {U'−', "$-$"},
                                                       {U'–', "--"},
                                                       {U'↑', "$\\uparrow$"},
                                                       {U'↓', "$\\downarrow$"},
                                                       {U'≤', "$\\le$"},
                                                       {U'≥', "$\\ge$"},
                                                       {U'α', "$\\alpha$"},
                                                       {U'β', "$\\beta$"},
                                                       {U'γ', "$\\gamma$"},
                                                       {U'δ', "$\\delta$"},
                                                       {U'ε', "$\\varepsilon$"},
                                                       {U'η', "$\\eta$"},
                                                       {U'θ', "$\\theta$"},
                                                       {U'λ', "$\\lambda$"},
                                                       {U'μ', "$\\mu$"},
                                                       {U'ν', "$\\nu$"},
                                                       {U'π', "$\\pi$"},
                                                       {U'ρ', "$\\rho$"},
                                                       {U'σ', "$\\sigma$"},
                                                       {U'τ', "$\\tau$"},
                                                       {U'χ', "$\\chi$"},
                                                       {U'Π', "$\\Pi$"},
                                                       {U'Γ', "$\\Gamma$"},
                                                       {U'Δ', "$\\Delta$"},
                                                       {U'Σ', "$\\Sigma$"}};

/// ASCII, and the Latin letters and punctuation that the default fonts have.
bool pdflatex_has(char32_t letter) {
  constexpr std::u32string_view lacking = U"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
  constexpr std::u32string_view signs = U"§©°²³µ·—‘’“”…€";
  return letter < 0x7F || signs.find(letter) != signs.npos ||
         (letter >= U'À' && letter <= U'ſ' && lacking.find(letter) == lacking.npos);
}

/// The rows, with the columns that name them and then as many from `next` on as fit a page.
std::string tabular(const Table& table, Block rows, std::size_t& next) {
  constexpr std::size_t page_columns = 76;
  const auto width = [&](std::size_t c) {
    std::size_t widest = columns_of(table.header[c]);
    for (std::size_t r = rows.begin; r < rows.end; ++r)
      widest = std::max(widest, columns_of(table.rows[r][c].text));
    return widest + 2;
  };
  std::vector<std::size_t> columns;
  std::size_t used = 0;
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (table.holds_numbers(c) && c < next) continue;
    used += width(c);
    if (table.holds_numbers(c) && c > next && used > page_columns) break;
    columns.push_back(c);
  }
  next = columns.back() + 1;

  const auto line = [&](const auto& entries) {
    std::string text;
    for (const std::size_t c : columns) {
      const Table::Entry& entry = entries[c];
      text += fmt::format(fmt::runtime(entry.bold ? "{}\\textbf{{\\boldmath {}}}" : "{}{}"),
                          c == 0 ? "" : " & ", latex_text(entry.text));
    }
    return text + " \\\\\n";
  };
  std::string text = "\\begin{tabular}{";
  for (const std::size_t c : columns) text += table.holds_numbers(c) ? 'r' : 'l';
  text += "}\n\\toprule\n" + line(table.header) + "\\midrule\n";
  for (std::size_t r = rows.begin; r < rows.end; ++r) text += line(table.rows[r]);
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace

std::string latex_text(std::string_view text) {
  const std::string plain = printable(text);
  std::string result;
  for (std::string_view rest = plain; !rest.empty();) {
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                       rest.size(), &letter);
    const std::string_view bytes = size > 0 ? rest.substr(0, size) : "?";
    rest.remove_prefix(bytes.size());
    if (const auto sign = latex_signs.find(letter); sign != latex_signs.end()) {
      result += sign->second;
    } else if (size < 0 || pdflatex_has(letter)) {
      result += bytes;
    } else {
      // XeLaTeX and LuaLaTeX have \Umathchar, and take any letter.
      result += fmt::format("\\ifdefined\\Umathchar {}\\else{{[U+{:04X}]}}\\fi{{}}", bytes, letter);
    }
    // -- would be a dash, and '' a quotation mark.
    if ((letter == '-' || letter == '\'') && rest.starts_with(bytes)) result += "{}";
  }
  return result;
}

std::string table_latex(const Table& table) {
  constexpr std::size_t page_rows = 36;
  const Blocks pages{table.rows.size(), page_rows};
  std::vector<std::string> floats;
  std::size_t filled = page_rows;
  for (std::size_t p = 0; p < pages.count(); ++p) {
    for (std::size_t next = table.alignment.find('r'); next < table.header.size();) {
      if (filled + pages[p].size() > page_rows) {
        floats.emplace_back();
        filled = 0;
      }
      floats.back() += (filled > 0 ? "\\par\\medskip\n" : "") + tabular(table, pages[p], next);
      filled += pages[p].size() + 3;
    }
  }
  std::string text;
  for (const std::string& body : floats) {
    text += fmt::format(
        "\\begin{{table}}[tbp]\n\\centering\\small\n\\caption{{{}. "
        "{}}}\n\\smallskip\n{}\\end{{table}}\n\n",
        latex_text(table.title), text.empty() ? latex_text(table.caption) : "Continued.", body);
  }
  return text;
}

}  // namespace semisup::report
