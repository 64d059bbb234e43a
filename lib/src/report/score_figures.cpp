#include "report/score_figures.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/plot.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

constexpr Point chart_size{340, 262};
constexpr const char* accuracy_title = "Accuracy, %";
constexpr const char* gain_title = "Gain in accuracy, points";
constexpr const char* gain_heading = "Gain over the supervised counterpart";

/// A mean in percent, at some x. Without an interval, it is its own.
struct Mark {
  double x, value, low, high;
  bool clear;
};

/// One method's marks.
struct Series {
  const MethodRecord* method;
  Style style;
  std::vector<Mark> marks;
};

enum class Measure { accuracy, gain };

/// Of the given settings, for the methods that have the measure.
std::vector<Series> series_of(const Study& study, const std::vector<std::size_t>& settings,
                              Measure measure, const std::function<double(const Score&)>& x_of) {
  std::vector<Series> all;
  for (std::size_t column = 0; column < study.data.methods.size(); ++column) {
    const std::size_t method = study.data.methods[column];
    Series series{&study.manifest.methods[method], method_style(study.manifest, method), {}};
    for (const std::size_t setting : settings) {
      const Score& score = study.cells[setting][column].score;
      const Gain gain = score.gain.value_or(Gain{});
      const auto [value, low, high] = measure == Measure::gain ? gain.accuracy : score.accuracy;
      if (std::isnan(value)) continue;
      series.marks.push_back({x_of(score), 100 * value, 100 * std::fmin(low, value),
                              100 * std::fmax(high, value), gain.verdict != Verdict::cannot_tell});
    }
    std::ranges::stable_sort(series.marks, {}, &Mark::x);
    if (!series.marks.empty()) all.push_back(std::move(series));
  }
  return all;
}

std::vector<double> xs_of(const std::vector<Series>& all) {
  std::vector<double> xs;
  for (const Series& series : all) {
    for (const Mark& mark : series.marks) xs.push_back(mark.x);
  }
  std::ranges::sort(xs);
  xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
  return xs;
}

Axis measure_axis(const std::vector<Series>& all, Measure measure) {
  std::vector<double> values;
  if (measure == Measure::gain) values.push_back(0);
  for (const Series& series : all) {
    for (const Mark& mark : series.marks) values.insert(values.end(), {mark.low, mark.high});
  }
  Axis axis = linear_axis(measure == Measure::gain ? gain_title : accuracy_title, values, 0.5);
  for (Axis::Tick& tick : axis.ticks) {
    if (measure == Measure::gain && tick.value > 0) tick.label = "+" + tick.label;
  }
  return axis;
}

/// A gain that is not clear is pale.
Style mark_style(Style style, const Mark& mark, Measure measure) {
  if (measure == Measure::gain && !mark.clear) style.color = tint(style.color, 0.42);
  return style;
}

Drawing curve_panel(const std::vector<Series>& all, const std::string& title, const char* x_title) {
  Plot plot(chart_size, title, count_axis(x_title, xs_of(all), 0.04),
            measure_axis(all, Measure::accuracy));
  for (const auto& [method, style, marks] : all) {
    std::vector<Point> band;
    for (const Mark& mark : marks) {
      band.insert(band.begin(), plot.at(mark.x, mark.low));
      band.push_back(plot.at(mark.x, mark.high));
    }
    plot.area(band, style.color, method->added ? 0.06 : 0.16);
  }
  // The first method is drawn last, on top.
  for (std::size_t i = all.size(); i-- > 0;) {
    const auto& [method, style, marks] = all[i];
    std::vector<Point> curve;
    curve.reserve(marks.size());
    for (const Mark& mark : marks) curve.push_back(plot.at(mark.x, mark.value));
    plot.line(curve, style, style.hollow ? 1.2 : 1.8);
    for (const Point& point : curve) plot.marker(point, style, 2.8);
  }
  return plot;
}

Drawing gain_panel(const std::vector<Series>& all, const char* x_title) {
  const std::vector<double> xs = xs_of(all);
  Plot plot(chart_size, gain_heading, count_axis(x_title, xs, 0.4 / xs.size()),
            measure_axis(all, Measure::gain));
  plot.rule_at_y(0);
  // The methods stand side by side, so that their bars do not hide one another.
  const double spacing = std::min(8.0, 0.6 * plot.inner_width() / xs.size() / all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto at = [&](double x, double y) {
      return Point{plot.at(x, y).x + spacing * (i - (all.size() - 1) / 2.0), plot.at(x, y).y};
    };
    for (const Mark& mark : all[i].marks) {
      const Style style = mark_style(all[i].style, mark, Measure::gain);
      plot.line({at(mark.x, mark.low), at(mark.x, mark.high)}, style, 1.5);
      plot.marker(at(mark.x, mark.value), style, 2.8);
    }
  }
  return plot;
}

/// For a single setting: a line for each method.
Drawing forest_panel(const std::vector<Series>& all, const std::string& title, Measure measure) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), [](const Series& s) { return s.method->name; });
  Plot plot({chart_size.x, std::max(chart_size.y, height_for_names(all.size()))}, title,
            measure_axis(all, measure), name_axis(names));
  if (measure == Measure::gain) plot.rule_at_x(0);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Mark& mark = all[i].marks.front();
    const Style style = mark_style(all[i].style, mark, measure);
    plot.line({plot.at(mark.low, i), plot.at(mark.high, i)}, {style.color}, 1.6);
    plot.marker(plot.at(mark.value, i), style, 3.6);
  }
  return plot;
}

Drawing time_panel(const std::vector<Series>& all, const std::string& title) {
  Plot plot(chart_size, title, time_axis("Median time of a fit", xs_of(all)),
            measure_axis(all, Measure::accuracy));
  for (const auto& [method, style, marks] : all) {
    const Mark& mark = marks.front();
    plot.line({plot.at(mark.x, mark.low), plot.at(mark.x, mark.high)}, {style.color}, 1.2);
    plot.marker(plot.at(mark.x, mark.value), style, 3.6);
  }
  return plot;
}

/// The settings that agree with the featured one in a member.
template <class Member>
std::vector<std::size_t> settings_sharing(const Study& study, Member Setting::* member) {
  std::vector<std::size_t> places;
  for (std::size_t s = 0; s < study.data.settings.size(); ++s) {
    if (study.data.settings[s].*member == study.featured().*member) places.push_back(s);
  }
  return places;
}

std::vector<Key> method_legend(const std::vector<Series>& all) {
  std::vector<Key> legend;
  legend.reserve(all.size());
  for (const Series& series : all) legend.push_back(line_key(series.method->name, series.style));
  return legend;
}

/// Losses to the left of 0, gains to the right.
Drawing verdict_panel(const Analysis& analysis, const std::vector<std::string>& names) {
  const std::vector<std::size_t> order = analysis.ranked();
  std::vector<double> helped(order.size()), hurt(order.size());
  for (const Study& study : analysis.studies) {
    for (const std::vector<Cell>& row : study.cells) {
      for (const Cell& cell : row) {
        const Verdict verdict = cell.score.gain.value_or(Gain{}).verdict;
        helped[cell.method] += verdict == Verdict::helped ? 1 : 0;
        hurt[cell.method] += verdict == Verdict::hurt ? 1 : 0;
      }
    }
  }
  Axis counts = linear_axis("Cases: clear losses left, clear gains right",
                            {-std::ranges::max(hurt) - 1, std::ranges::max(helped) + 1}, 1);
  for (Axis::Tick& tick : counts.ticks) tick.label = whole(std::abs(tick.value));
  Plot plot({chart_size.x, height_for_names(order.size())}, "Where unlabeled rows mattered", counts,
            name_axis(names));
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t m = order[i];
    plot.line({plot.at(0, i), plot.at(helped[m], i)}, {soft_ink}, 12);
    plot.line({plot.at(0, i), plot.at(-hurt[m], i)}, {rule_gray}, 12);
    if (analysis.manifest().methods[m].counterpart) continue;
    plot.text({plot.at(0, i).x + 6, plot.at(0, i).y}, "supervised",
              {.size = 10, .color = soft_ink, .halo = true});
  }
  plot.rule_at_x(0);
  return plot;
}

}  // namespace

Figure curves_figure(const Study& study) {
  const std::vector<std::size_t> settings = settings_sharing(study, &Setting::unlabeled_limit);
  const auto accuracies = series_of(study, settings, Measure::accuracy, &Score::labels);
  const auto gains = series_of(study, settings, Measure::gain, &Score::labels);
  const auto times = series_of(study, {study.data.featured}, Measure::accuracy, &Score::seconds);
  if (accuracies.empty()) return {};
  const std::string labels = count_of(std::lround(study.featured().labels), "label");
  Figure figure{.name = study.name + "-accuracy",
                .title = "Accuracy on " + study.data.name,
                .caption =
                    "Means with 95% intervals. A supervised counterpart is hollow, in the color of "
                    "its method. A gain is pale unless it is clear after correcting for the number "
                    "of comparisons. Times leave out the graphs, which fits share.",
                .legend = method_legend(accuracies)};
  const bool curve = settings.size() > 1;
  figure.panels.push_back(
      curve ? curve_panel(accuracies, "Learning curves", "Labeled rows")
            : forest_panel(accuracies, "Accuracy with " + labels, Measure::accuracy));
  if (!gains.empty()) {
    figure.panels.push_back(curve ? gain_panel(gains, "Labeled rows")
                                  : forest_panel(gains, gain_heading, Measure::gain));
  }
  if (!times.empty())
    figure.panels.push_back(time_panel(times, "Accuracy against time, " + labels));
  return figure;
}

Figure unlabeled_figure(const Study& study) {
  const std::vector<std::size_t> settings = settings_sharing(study, &Setting::budget);
  const auto accuracies = series_of(study, settings, Measure::accuracy, &Score::unlabeled);
  const auto gains = series_of(study, settings, Measure::gain, &Score::unlabeled);
  if (settings.size() < 2 || accuracies.empty()) return {};
  const std::string labels = count_of(std::lround(study.featured().labels), "label");
  Figure figure{.name = study.name + "-unlabeled",
                .title = "What more unlabeled rows bring on " + study.data.name,
                .caption = "The same " + labels + ", with more and more rows beside them.",
                .panels = {curve_panel(accuracies, "Accuracy with " + labels, "Unlabeled rows")},
                .legend = method_legend(accuracies)};
  if (!gains.empty()) figure.panels.push_back(gain_panel(gains, "Unlabeled rows"));
  return figure;
}

Figure ranks_figure(const Analysis& analysis) {
  const std::vector<std::size_t> order = analysis.ranked();
  if (order.size() < 2) return {};
  std::vector<std::string> names;
  names.reserve(order.size());
  for (const std::size_t m : order) names.push_back(analysis.manifest().methods[m].name);
  Plot plot({chart_size.x, height_for_names(order.size())}, "Mean rank",
            linear_axis("Rank by accuracy, 1 is the best", {1, 1.0 * order.size()}, 1),
            name_axis(names));
  for (std::size_t i = 0; i < order.size(); ++i) {
    plot.marker(plot.at(analysis.ranking.mean_ranks[order[i]], i),
                method_style(analysis.manifest(), order[i]), 3.8);
  }
  return {.name = "ranks",
          .title = "All data sets",
          .caption =
              "Methods are ranked on each data set by their mean accuracy over its budgets. "
              "A case is one budget on one data set.",
          .panels = {plot, verdict_panel(analysis, names)}};
}

}  // namespace semisup::report
