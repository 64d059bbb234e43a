#include "report/mixture_tables.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "explanation/mixture_names.hpp"
#include "report/words.hpp"
#include "table/cell_text.hpp"

namespace semisup::report {
namespace {

// Beyond these nobody reads a table, and the summary has the rest.
constexpr std::size_t most_tabled_components = 40;
constexpr std::size_t most_tabled_lines = 64;
constexpr std::size_t most_tabled_cells = 400;

/// Four digits, or as many as reach the second digit of `error`.
std::string significant(double value, double error = 0) {
  const double scale = error > 0 ? error : std::abs(value) / 100;
  if (scale == 0) return "0";
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(scale)));
  return decimals > 9 || std::abs(value) > 1e12 ? fmt::format("{:.4g}", value)
                                                : fixed(value, std::max(decimals, 0));
}

/// "setosa", or "setosa 2" if the class has several.
std::vector<std::string> component_titles(const GaussianModel& model, const Schema& schema) {
  const std::vector<std::string> classes = component_classes(model, schema);
  std::vector<std::string> titles = classes;
  for (std::size_t c = 0; c < titles.size(); ++c) {
    if (std::ranges::count(classes, classes[c]) > 1)
      titles[c] +=
          fmt::format(" {}", std::count(classes.begin(), classes.begin() + c + 1, classes[c]));
  }
  return titles;
}

/// A table of `lines` by `columns`, cut into several that are at most `across` wide.
void add_banded(std::vector<Table>& tables, const Table& frame,
                const std::vector<std::string>& lines, const std::vector<std::string>& columns,
                std::size_t across,
                const std::function<std::string(std::size_t, std::size_t)>& cell) {
  const std::size_t shown = std::min(lines.size(), most_tabled_lines);
  const Blocks bands{
      lines.empty() ? 0
                    : std::min(columns.size(), across * (most_tabled_cells / (shown * across) + 1)),
      across};
  for (std::size_t b = 0; b < bands.count(); ++b) {
    Table& table = tables.emplace_back(frame);
    if (b > 0) std::tie(table.title, table.caption) = std::pair(frame.title + ", continued", "");
    if (b == 0 && (shown < lines.size() || bands.total < columns.size()))
      table.caption += " Only the first are shown; the summary has all.";
    table.header.insert(table.header.end(), &columns[bands[b].begin],
                        &columns[bands[b].last()] + 1);
    for (std::size_t line = 0; line < shown; ++line) {
      auto& row = table.rows.emplace_back(1, lines[line]);
      for (std::size_t column = bands[b].begin; column < bands[b].end; ++column)
        row.emplace_back(cell(line, column));
    }
  }
}

void add_numbers(std::vector<Table>& tables, const GaussianModel& model, const Schema& schema,
                 std::size_t across) {
  const arma::uvec numbers = model.numbers();
  const arma::uvec mapped = model.mapped();
  std::vector<std::string> names = number_names(model, schema);
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (std::ranges::binary_search(mapped, numbers[j])) names[j] += " *";
  }
  const std::vector<std::string> titles = component_titles(model, schema);
  const arma::mat means = model.means();
  const arma::mat errors = model.summary().value_or(MixtureSummary{}).mean_errors;
  std::string caption = errors.empty() ? "There are no standard errors."
                                       : "With their standard errors, if the model holds.";
  if (!mapped.empty())
    caption +=
        " * Skewed, and mapped to normal scores of the same mean and variance: this is its median.";
  add_banded(tables, {.title = "Means", .caption = caption, .header = {"Column"}}, names, titles,
             across, [&](std::size_t j, std::size_t c) {
               const double error = errors.empty() ? 0 : errors(numbers[j], c);
               return significant(means(numbers[j], c), error) +
                      (error > 0 ? " ± " + significant(error, error) : "");
             });
  if (names.size() > 256) return;

  const std::size_t run = titles.size() / model.covariances();
  const std::vector<std::string> owners = model.covariances() == 1
                                              ? std::vector<std::string>{"every class"}
                                          : run == 1 ? titles
                                                     : component_classes(model, schema);
  const bool whole = model.covariances() * names.size() * names.size() <= most_tabled_cells;
  std::vector<std::string> heads;
  arma::mat deviations(names.size(), 0);
  for (std::size_t g = 0; g < std::min(model.covariances(), most_tabled_components); ++g) {
    const arma::mat covariance = model.covariance(g * run);
    heads.push_back(owners[std::min(g * run, owners.size() - 1)]);
    deviations.insert_cols(g, arma::sqrt(covariance.diag()));
    if (!whole || covariance.is_diagmat()) continue;
    add_banded(tables,
               {.title = "Covariance within " + heads.back(),
                .caption = "After shrinkage.",
                .header = {"Column"}},
               names, names, across,
               [&](std::size_t i, std::size_t j) { return significant(covariance(i, j)); });
  }
  add_banded(tables,
             {.title = "Standard deviations",
              .caption = fmt::format(
                  "Within a class, and drawn toward the prior by the method's shrinkage.{}",
                  whole ? "" : " The summary has the covariances."),
              .header = {"Column"}},
             names, heads, across,
             [&](std::size_t j, std::size_t g) { return significant(deviations(j, g)); });
}

Table words_table(const Levels& words, const arma::vec& priors,
                  const std::vector<std::string>& titles) {
  Table table{.title = "Words of " + words.column,
              .caption = "Those that set each class apart, with their probabilities in %.",
              .alignment = "l",
              .header = {"Class", "Words"}};
  for (std::size_t c = 0; c < std::min(titles.size(), most_tabled_components); ++c) {
    std::string list;
    for (const std::size_t word : telling_levels(words, priors, c, 6))
      list += fmt::format("{}{} {}", list.empty() ? "" : ", ", excerpt(words.names[word]),
                          fixed(100 * words.probabilities(word, c), 2));
    table.rows.push_back({titles[c], list});
  }
  return table;
}

}  // namespace

std::string mixture_finding(const GaussianModel& model) {
  std::string text =
      fmt::format("The model has {} and {}, over {}.", count_of(model.priors().n_elem, "component"),
                  model.covariances() == 1 ? "one shared covariance"
                                           : count_of(model.covariances(), "covariance"),
                  count_of(model.numbers().n_elem, "number"));
  if (const std::optional<MixtureSummary> summary = model.summary()) {
    text += fmt::format(" Its log-likelihood is {}, with {}, and its BIC {}.",
                        fixed(summary->log_likelihood, 2),
                        count_of(summary->parameters, "parameter"), fixed(summary->bic(), 2));
  }
  return text;
}

std::string unlabeled_finding(const GaussianModel& model, const Schema& schema) {
  const std::optional<MixtureSummary> summary = model.summary();
  if (!summary || (summary->changed() == 0 && summary->moved.is_zero())) return {};
  std::string text = "The unlabeled rows changed " + count_of(summary->changed(), "answer");
  if (const std::size_t k = summary->moved.index_max(); summary->moved[k] > 0) {
    text += fmt::format(", and moved {} the most, by {} standard deviations",
                        excerpt(class_name(schema, k)), fixed(summary->moved[k], 1));
  }
  if (!summary->worth) return text + ".";
  // Two digits are all that such an estimate has.
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(*summary->worth + 1)) - 1));
  return text +
         fmt::format(". If the model holds, they were worth about {}.",
                     count_of(std::llround(std::round(*summary->worth / step) * step), "label"));
}

std::vector<Table> overview_tables(const GaussianModel& model, const Schema& schema) {
  const MixtureSummary summary = model.summary().value_or(MixtureSummary{});
  const bool refined = !unlabeled_finding(model, schema).empty();
  std::vector<Table> tables{
      {.title = "Components",
       .caption = "A share is the model's prior: by default, that among the labels.",
       .header = {"Class", "Share, %"}}};
  if (refined) {
    tables[0].header.insert(tables[0].header.end(), {"Rows gained", "Rows lost", "Moved"});
    tables[0].caption +=
        " Against the labels alone: the unlabeled rows that each class gained and lost, and how "
        "far "
        "its mean moved, in standard deviations.";
  }
  const arma::urowvec classes = arma::index_max(model.votes(), 0);
  const arma::vec priors = model.priors();
  for (std::size_t c = 0; const std::string& title : component_titles(model, schema)) {
    auto& row = tables[0].rows.emplace_back(std::vector<Table::Entry>{title, percent(priors[c])});
    if (const std::size_t k = classes[c]; refined && (c == 0 || classes[c - 1] != k))
      row.insert(row.end(),
                 {whole(summary.gained[k]), whole(summary.lost[k]), fixed(summary.moved[k], 2)});
    row.resize(tables[0].header.size());
    if (++c == 5 * most_tabled_components) break;
  }
  if (summary.tried.empty()) return tables;
  Table& tried =
      tables.emplace_back(Table{.title = "Structures tried",
                                .caption = "Lower is better. BIC judges the density of all rows, "
                                           "and the log loss on held-out labels the classes.",
                                .alignment = "lrrl",
                                .header = {"Structure", "BIC", "Held-out loss", ""}});
  for (const auto& [spec, bic, loss] : summary.tried) {
    const bool chosen = std::abs(bic - summary.bic()) <= 1e-9 * std::abs(bic);
    tried.rows.push_back({{spec, chosen},
                          fixed(bic, 1),
                          fixed(loss.value_or(arma::datum::nan), 3),
                          chosen ? "chosen" : ""});
  }
  return tables;
}

std::vector<Table> parameter_tables(const GaussianModel& model, const Schema& schema,
                                    std::size_t across) {
  std::vector<Table> tables;
  add_numbers(tables, model, schema, across);
  const std::vector<std::string> titles = component_titles(model, schema);
  std::vector<std::string> lines;
  arma::mat probabilities;
  std::vector<Table> texts;
  for (const Levels& levels : levels_of(model, schema)) {
    if (levels.is_text) {
      texts.push_back(words_table(levels, model.priors(), titles));
      continue;
    }
    for (const std::string& name : levels.names)
      lines.push_back(levels.column + ": " + (name.empty() ? "empty" : name));
    probabilities = arma::join_cols(probabilities, levels.probabilities);
  }
  add_banded(tables,
             {.title = "Categories",
              .caption = "The probability of each within a class, in %.",
              .header = {"Column"}},
             lines, titles, across,
             [&](std::size_t line, std::size_t c) { return percent(probabilities(line, c)); });
  tables.insert(tables.end(), texts.begin(), texts.end());
  return tables;
}

std::string mixture_text(const GaussianModel& model, const Schema& schema, bool parameters) {
  std::string text = mixture_finding(model) + '\n';
  if (const std::string more = unlabeled_finding(model, schema); !more.empty()) text += more + '\n';
  std::vector<Table> tables = overview_tables(model, schema);
  if (parameters) std::ranges::move(parameter_tables(model, schema, 6), std::back_inserter(tables));
  for (const Table& table : tables)
    text += fmt::format("\n{}\n{}", trim(printable(table.title + ". " + table.caption)),
                        table_text(table));
  return text;
}

}  // namespace semisup::report
