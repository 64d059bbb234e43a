#include "report/advice_view.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "report/figure.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"
#include "report/words.hpp"
#include "table/cell_text.hpp"

namespace semisup::report {
namespace {

template <class Item>
std::span<const Item> first_few(const std::vector<Item>& items, std::size_t most) {
  return {items.data(), std::min(most, items.size())};
}

Figure importance_figure(std::span<const Importance> shown) {
  std::vector<std::string> names;
  for (const Importance& column : shown) names.push_back(column.name);
  Plot plot({420, height_for_names(names.size())}, "Columns",
            linear_axis("Probability moved, points", {0, 100 * shown[0].value}), name_axis(names));
  for (std::size_t i = 0; i < shown.size(); ++i) {
    plot.line({plot.at(0, i), plot.at(100 * shown[i].value, i)}, nth_style(0), 14);
  }
  return {
      .name = "importance",
      .title = "What the answers rest on",
      .caption =
          "How far a row's probabilities move, on average, when its cell in that column is left "
          "blank. This shows what the model uses, and not what causes a class.",
      .panels = {plot}};
}

Table words_table(const Importance& column, const Schema& schema) {
  Table table{
      .title = "The weightiest words in " + column.name,
      .caption = "A word that ends in - stands for all that start so, and each # for a digit.",
      .alignment = "llr",
      .header = {"Word", "Speaks for", "Probability moved, points"}};
  for (const auto& [text, label, value] : column.words) {
    table.rows.push_back({text, schema.classes.at(label), fixed(100 * value, 2)});
  }
  return table;
}

}  // namespace

std::string learning_finding(const LearningCurve& curve) {
  const std::string labels = whole(2.0 * curve.points.back().labels);
  const long most = std::lround(std::ceil(100 * curve.forecast.high));
  if (!curve.next_gain) {
    return fmt::format("These labels cannot tell what twice as many, {}, would gain.", labels);
  }
  return fmt::format("Twice as many labels, {}, would likely gain {} (0 to {}).", labels,
                     *curve.next_gain < 0.01
                         ? "less than a point"
                         : "about " + count_of(std::lround(100 * *curve.next_gain), "point"),
                     most);
}

Html learning_html(const LearningCurve& curve) {
  std::vector<double> counts;
  std::vector<double> heights;
  for (const auto& [labels, accuracy] : curve.points) {
    counts.push_back(labels);
    heights.push_back(100 * accuracy);
  }
  // A range of at least five points, so that noise does not look like a steep curve.
  const double now = heights.back();
  std::vector<double> range = heights;
  range.push_back(std::max(0.0, now - 5));
  if (curve.next_gain) {
    counts.push_back(2 * counts.back());
    heights.push_back(now + 100 * *curve.next_gain);
    range.push_back(std::min(100.0, now + 100 * curve.forecast.high));
  }
  Plot plot({420, 280}, "Accuracy against labels", count_axis("Labels", counts, 0.08),
            linear_axis("Right, %", range));
  const Style measured = nth_style(0);
  const Style forecast{measured.color, measured.shape, true};
  if (curve.next_gain) {
    plot.area({plot.at(counts.back() / 2, now), plot.at(counts.back(), range.back()),
               plot.at(counts.back(), now)},
              measured.color, 0.15);
  }
  for (std::size_t i = counts.size(); i-- > 0;) {
    const Style& style = i == curve.points.size() ? forecast : measured;
    const Point point = plot.at(counts[i], heights[i]);
    if (i > 0) plot.line({plot.at(counts[i - 1], heights[i - 1]), point}, style, 1.8);
    plot.marker(point, style);
  }
  const auto& [gain, low, high] = curve.last_gain;
  Figure figure{.name = "learning",
                .title = "When to stop labeling",
                .caption = fmt::format("Going from {} labels to {} changed the accuracy by {} "
                                       "points (90% interval {} to {}). {}",
                                       whole(curve.points.at(curve.points.size() - 2).labels),
                                       whole(curve.points.back().labels), points(gain), points(low),
                                       points(high), learning_finding(curve)),
                .panels = {plot},
                .legend = {line_key("measured", measured)}};
  if (curve.next_gain) figure.legend.push_back(line_key("forecast", forecast));
  return figure_html(figure);
}

std::string importance_finding(const std::vector<Importance>& importance) {
  if (importance.empty()) return {};
  std::vector<std::string> names;
  for (const Importance& column : first_few(importance, 5)) {
    std::vector<std::string> words;
    for (const Importance::Word& word : first_few(column.words, 5))
      words.push_back(excerpt(word.text));
    names.push_back(excerpt(column.name) +
                    (words.empty() ? "" : " (above all " + list_of(words, "and") + ")"));
  }
  return fmt::format("The answers rest most on {}.", list_of(names, "and"));
}

Html importance_html(const std::vector<Importance>& importance, const Schema& schema) {
  if (importance.empty()) return {};
  const std::span<const Importance> shown = first_few(importance, 20);
  Html html = shown.size() > 1 ? figure_html(importance_figure(shown)) : Html();
  for (const Importance& column : shown) {
    if (!column.words.empty()) html += table_html(words_table(column, schema));
  }
  return html;
}

}  // namespace semisup::report
