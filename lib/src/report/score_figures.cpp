#include "report/score_figures.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/plot.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

constexpr Point chart_size{340, 262};

/// A mean as it is shown, at some x. Without an interval, it is its own.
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

enum class Plotted { score, over_counterpart, over_reference };

/// What one panel shows.
struct Chart {
  const Study& study;
  Plotted plotted;
  std::vector<Series> all{};

  bool is_gain() const { return plotted != Plotted::score; }
  std::string gain_heading() const {
    if (plotted == Plotted::over_counterpart) return "Gain over the supervised counterpart";
    return "Gain over " + study.manifest.methods[*study.manifest.reference].name;
  }
};

/// Of the given settings, for the methods that have something to show.
Chart chart_of(const Study& study, const std::vector<std::size_t>& settings, Plotted plotted,
               double Score::* x) {
  Chart chart{study, plotted};
  const double unit = study.measure().is_fraction() ? 100 : 1;
  for (std::size_t column = 0; column < study.data.methods.size(); ++column) {
    const std::size_t method = study.data.methods[column];
    Series series{&study.manifest.methods[method], method_style(study.manifest, method), {}};
    for (const std::size_t setting : settings) {
      const Cell& cell = study.cells[setting][column];
      const Gain gain = (plotted == Plotted::over_reference ? cell.over_reference : cell.score.gain)
                            .value_or(Gain{});
      const auto [value, low, high] = chart.is_gain() ? gain.amount : study.mean(cell);
      if (std::isnan(value) || std::isnan(cell.score.*x)) continue;
      series.marks.push_back({cell.score.*x, unit * value, unit * std::fmin(low, value),
                              unit * std::fmax(high, value), gain.verdict != Verdict::cannot_tell});
    }
    std::ranges::stable_sort(series.marks, {}, &Mark::x);
    if (!series.marks.empty()) chart.all.push_back(std::move(series));
  }
  return chart;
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

Axis measure_axis(const Chart& chart) {
  const MeasureInfo& measure = chart.study.measure();
  std::vector<double> values;
  if (chart.is_gain()) values.push_back(0);
  for (const Series& series : chart.all) {
    for (const Mark& mark : series.marks) values.insert(values.end(), {mark.low, mark.high});
  }
  Axis axis =
      linear_axis(chart.is_gain() ? fmt::format("Gain in {}, {}", measure.words, gain_unit(measure))
                                  : heading_of(measure) + unit_mark(measure),
                  values, measure.is_fraction() ? 0.5 : 0.005);
  for (Axis::Tick& tick : axis.ticks) {
    if (chart.is_gain() && tick.value > 0) tick.label = "+" + tick.label;
  }
  return axis;
}

/// A gain that is not clear is pale.
Style mark_style(Style style, const Mark& mark, const Chart& chart) {
  if (chart.is_gain() && !mark.clear) style.color = tint(style.color, 0.42);
  return style;
}

Drawing curve_panel(const Chart& chart, const std::string& title, const char* x_title) {
  const std::vector<Series>& all = chart.all;
  Plot plot(chart_size, title, count_axis(x_title, xs_of(all), 0.04), measure_axis(chart));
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

Drawing gain_panel(const Chart& chart, const char* x_title) {
  const std::vector<Series>& all = chart.all;
  const std::vector<double> xs = xs_of(all);
  Plot plot(chart_size, chart.gain_heading(), count_axis(x_title, xs, 0.4 / xs.size()),
            measure_axis(chart));
  plot.rule_at_y(0);
  // The methods stand side by side, so that their bars do not hide one another.
  const double spacing = std::min(8.0, 0.6 * plot.inner_width() / xs.size() / all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto at = [&](double x, double y) {
      return Point{plot.at(x, y).x + spacing * (i - (all.size() - 1) / 2.0), plot.at(x, y).y};
    };
    for (const Mark& mark : all[i].marks) {
      const Style style = mark_style(all[i].style, mark, chart);
      plot.line({at(mark.x, mark.low), at(mark.x, mark.high)}, style, 1.5);
      plot.marker(at(mark.x, mark.value), style, 2.8);
    }
  }
  return plot;
}

/// For a single setting: a line for each method.
Drawing forest_panel(const Chart& chart, const std::string& title) {
  const std::vector<Series>& all = chart.all;
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), [](const Series& s) { return s.method->name; });
  Plot plot({chart_size.x, std::max(chart_size.y, height_for_names(all.size()))}, title,
            measure_axis(chart), name_axis(names));
  if (chart.is_gain()) plot.rule_at_x(0);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Mark& mark = all[i].marks.front();
    const Style style = mark_style(all[i].style, mark, chart);
    plot.line({plot.at(mark.low, i), plot.at(mark.high, i)}, {style.color}, 1.6);
    plot.marker(plot.at(mark.value, i), style, 3.6);
  }
  return plot;
}

Drawing time_panel(const Chart& chart, const std::string& title) {
  const std::vector<Series>& all = chart.all;
  Plot plot(chart_size, title, time_axis("Median time of a fit", xs_of(all)), measure_axis(chart));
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
  const std::vector<std::size_t>& order = analysis.standings.order;
  const Manifest& manifest = analysis.manifest();
  std::vector<double> helped(manifest.methods.size()), hurt(manifest.methods.size());
  for (const Study& study : analysis.studies) {
    for (const std::vector<Cell>& row : study.cells) {
      for (const Cell& cell : row) {
        const Verdict verdict = tested_gain(manifest, cell).value_or(Gain{}).verdict;
        helped[cell.method] += verdict == Verdict::helped ? 1 : 0;
        hurt[cell.method] += verdict == Verdict::hurt ? 1 : 0;
      }
    }
  }
  Axis counts = linear_axis("Cases: clear losses left, clear gains right",
                            {-std::ranges::max(hurt) - 1, std::ranges::max(helped) + 1}, 1);
  for (Axis::Tick& tick : counts.ticks) tick.label = whole(std::abs(tick.value));
  Plot plot({chart_size.x, height_for_names(order.size())},
            manifest.reference ? "Against " + manifest.methods[*manifest.reference].name
                               : "Where unlabeled rows mattered",
            counts, name_axis(names));
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t m = order[i];
    plot.line({plot.at(0, i), plot.at(helped[m], i)}, {soft_ink}, 12);
    plot.line({plot.at(0, i), plot.at(-hurt[m], i)}, {rule_gray}, 12);
    const MethodRecord& method = manifest.methods[m];
    if (manifest.reference ? manifest.reference != m : method.counterpart.has_value()) continue;
    const bool leftwards = plot.at(0, i).x > 0.75 * chart_size.x;
    plot.text({plot.at(0, i).x + (leftwards ? -6 : 6), plot.at(0, i).y},
              manifest.reference ? "reference"
              : method.outside   ? "not tested"
                                 : "supervised",
              {.size = 10, .anchor = leftwards ? "end" : "start", .color = soft_ink, .halo = true});
  }
  plot.rule_at_x(0);
  return plot;
}

/// Sets of methods, none of which differ, such that every two which do not differ share a set.
std::vector<std::vector<std::size_t>> level_sets(const arma::umat& differ) {
  std::vector<std::vector<std::size_t>> sets;
  arma::umat shown = differ;
  for (std::size_t i = 0; i < differ.n_rows; ++i) {
    for (std::size_t j = i + 1; j < differ.n_rows; ++j) {
      if (shown(i, j) != 0) continue;
      std::vector<std::size_t> set{i, j};
      for (std::size_t k = 0; k < differ.n_rows; ++k) {
        if (std::ranges::none_of(set,
                                 [&](std::size_t it) { return it == k || differ(it, k) != 0; }))
          set.push_back(k);
      }
      std::ranges::sort(set);
      const arma::uvec members = arma::conv_to<arma::uvec>::from(set);
      shown(members, members).ones();
      sets.push_back(std::move(set));
    }
  }
  std::ranges::sort(sets);
  return sets;
}

/// The ranks to the left, and a bar for each set of methods that are level to the right.
Drawing ranks_panel(const Analysis& analysis, const std::vector<std::string>& names) {
  const experiment::Standings& standings = analysis.standings;
  const std::vector<std::vector<std::size_t>> sets = level_sets(standings.differ);
  const double spacing = std::min(11.0, 110.0 / std::max<std::size_t>(1, sets.size()));
  const Point size{chart_size.x, height_for_names(names.size())};
  const double edge = size.x - spacing * sets.size() - 4;
  Plot plot({edge, size.y}, "Mean rank", linear_axis("1 is the best", {1, 1.0 * names.size()}, 1),
            name_axis(names));
  for (std::size_t i = 0; i < names.size(); ++i) {
    plot.line({{edge - 12, plot.at(0, i).y}, {size.x, plot.at(0, i).y}}, {grid_gray});
    plot.marker(plot.at(standings.ranking.mean_ranks[i], i),
                method_style(analysis.manifest(), standings.order[i]), 3.8);
  }
  for (std::size_t n = 0; n < sets.size(); ++n) {
    std::vector<Point> members;
    for (const std::size_t i : sets[n])
      members.push_back({edge + spacing * (n + 0.3), plot.at(0, i).y});
    plot.line(members, {ink}, std::min(1.8, spacing / 4));
    plot.dots(members, ink, std::min(6.5, 0.8 * spacing), 1);
  }
  Drawing panel(size, "Mean rank");
  panel.place(plot, {});
  return panel;
}

}  // namespace

Figure curves_figure(const Study& study) {
  const std::vector<std::size_t> settings = settings_sharing(study, &Setting::unlabeled_limit);
  const Chart scores = chart_of(study, settings, Plotted::score, &Score::labels);
  if (scores.all.empty()) return {};
  const std::string labels = count_of(std::lround(study.featured().labels), "label");
  const std::string heading = heading_of(study.measure());
  Figure figure{.name = study.name + "-accuracy",
                .title = heading + " on " + study.data.name,
                .caption =
                    "Means with 95% intervals. A supervised counterpart is hollow, in the color of "
                    "its method. A gain is pale unless it is clear after correcting for the number "
                    "of comparisons. Times leave out the graphs, which fits share.",
                .legend = method_legend(scores.all)};
  const bool curve = settings.size() > 1;
  figure.panels.push_back(curve ? curve_panel(scores, "Learning curves", "Labeled rows")
                                : forest_panel(scores, heading + " with " + labels));
  for (const Plotted plotted : {Plotted::over_reference, Plotted::over_counterpart}) {
    const Chart gains = chart_of(study, settings, plotted, &Score::labels);
    if (gains.all.empty()) continue;
    figure.panels.push_back(curve ? gain_panel(gains, "Labeled rows")
                                  : forest_panel(gains, gains.gain_heading()));
  }
  const Chart times = chart_of(study, {study.data.featured}, Plotted::score, &Score::seconds);
  if (!times.all.empty())
    figure.panels.push_back(time_panel(times, heading + " against time, " + labels));
  return figure;
}

Figure unlabeled_figure(const Study& study) {
  const std::vector<std::size_t> settings = settings_sharing(study, &Setting::budget);
  const Chart scores = chart_of(study, settings, Plotted::score, &Score::unlabeled);
  if (settings.size() < 2 || scores.all.empty()) return {};
  const std::string labels = count_of(std::lround(study.featured().labels), "label");
  Figure figure{.name = study.name + "-unlabeled",
                .title = "What more unlabeled rows bring on " + study.data.name,
                .caption = "The same " + labels + ", with more and more rows beside them.",
                .panels = {curve_panel(scores, heading_of(study.measure()) + " with " + labels,
                                       "Unlabeled rows")},
                .legend = method_legend(scores.all)};
  for (const Plotted plotted : {Plotted::over_reference, Plotted::over_counterpart}) {
    const Chart gains = chart_of(study, settings, plotted, &Score::unlabeled);
    if (!gains.all.empty()) figure.panels.push_back(gain_panel(gains, "Unlabeled rows"));
  }
  return figure;
}

Figure ranks_figure(const Analysis& analysis) {
  std::vector<std::string> names;
  names.reserve(analysis.standings.order.size());
  for (const std::size_t m : analysis.standings.order)
    names.push_back(analysis.manifest().methods[m].name);
  if (names.empty()) return {};
  Drawing bar({30, 14}, "");
  bar.line({{4, 7}, {26, 7}}, {ink}, 1.8);
  bar.dots({{4, 7}, {26, 7}}, ink, 6.5, 1);
  return {
      .name = "ranks",
      .title = "All data sets",
      .caption =
          fmt::format("Methods are ranked on each data set by their mean {} over its budgets. "
                      "A case is one budget on one data set.",
                      analysis.measure().words),
      .panels = {ranks_panel(analysis, names), verdict_panel(analysis, names)},
      .legend = {
          {"Methods with a dot on one bar cannot be told apart (Wilcoxon, with Holm's correction)",
           bar}}};
}

}  // namespace semisup::report
