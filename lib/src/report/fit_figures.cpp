#include "report/fit_figures.hpp"

#include <algorithm>

#include "report/confusion.hpp"
#include "report/plot.hpp"
#include "report/sentences.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

constexpr std::size_t max_panels = 20;
constexpr double small_panel = 196;
constexpr double title_height = 22;

/// The cell's fit on the first split; null if it failed or is missing.
const Run* first_run(const Cell& cell) {
  if (cell.runs.empty()) return nullptr;
  const Run* run = cell.runs.front();
  return run->job.split == 0 && run->metrics ? run : nullptr;
}

void draw_dots(Drawing& drawing, const DataRecord& data,
               const std::function<Point(std::size_t, std::size_t)>& at) {
  const std::size_t classes = data.classes.size();
  std::vector<std::vector<Point>> hidden(classes + 1);
  for (const experiment::Dot& dot : data.dots) {
    if (!dot.given) hidden[dot.label.value_or(classes)].push_back(at(dot.x, dot.y));
  }
  drawing.dots(hidden[classes], soft_ink, 2.2, 0.6);
  for (std::size_t k = 0; k < classes; ++k) drawing.dots(hidden[k], nth_style(k).color, 2.4, 0.85);
  const bool few = std::ranges::count(data.dots, true, &experiment::Dot::given) <= 40;
  for (const experiment::Dot& dot : data.dots) {
    if (!dot.given || !dot.label) continue;
    drawing.marker(at(dot.x, dot.y), nth_style(*dot.label), few ? 4 : 2.2, ink);
  }
}

Drawing regions_panel(const DataRecord& data, const std::string& method, const Run& run) {
  constexpr Point corner{0.5, title_height};
  constexpr Point frame{small_panel - 1, 164};
  const auto at = [&](std::size_t x, std::size_t y) {
    return Point{corner.x + frame.x * x / experiment::plane_size,
                 corner.y + frame.y - frame.y * y / experiment::plane_size};
  };
  Drawing drawing({small_panel, corner.y + frame.y + 1}, "Decision regions of " + method);
  drawing.text({0, 10}, method, {.size = 12.5, .bold = true, .room = small_panel - 48});
  drawing.text({small_panel, 10}, percent(run.metrics->accuracy) + "%",
               {.size = 12, .anchor = "end", .color = soft_ink});
  for (std::size_t k = 0; k < run.regions.size(); ++k) {
    Html path;
    for (const std::vector<std::size_t>& outline : run.regions[k]) {
      for (std::size_t i = 0; i + 1 < outline.size(); i += 2) {
        const auto [x, y] = at(outline[i], outline[i + 1]);
        path +=
            Html("{}{:.1f} {:.1f}{}", i == 0 ? "M" : " ", x, y, i + 3 < outline.size() ? "" : "Z");
      }
    }
    drawing.add(
        Html(R"(<path d="{}" fill="{}" fill-rule="evenodd" stroke="{}" stroke-width=".7"/>)", path,
             tint(nth_style(k).color, 0.16), soft_ink));
  }
  drawing.box(corner, frame, "none", rule_gray);
  draw_dots(drawing, data, at);
  return drawing;
}

/// Each true class's answers over all splits, as shares. The last column is for no answer.
arma::mat confusion_shares(const Cell& cell, std::size_t classes) {
  arma::mat counts(classes, classes + 1);
  for (const Run* run : cell.runs) {
    for (std::size_t k = 0; k < run->confusion.size(); ++k) {
      counts.row(k) += arma::conv_to<arma::rowvec>::from(run->confusion[k]);
    }
  }
  return arma::normalise(counts, 1, 1);
}

Drawing objective_panel(const std::string& method, const Style& style,
                        const std::vector<double>& trace) {
  Plot plot({250, 180}, method, linear_axis("Iteration", {0, trace.size() - 1.0}, 1),
            linear_axis("Objective", trace));
  std::vector<Point> curve;
  curve.reserve(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) curve.push_back(plot.at(i, trace[i]));
  plot.line(curve, style, 1.6);
  if (curve.size() > 25) return plot;
  for (const Point& point : curve) plot.marker(point, style, 2);
  return plot;
}

}  // namespace

Figure regions_figure(const Study& study) {
  const DataRecord& data = study.data;
  if (data.dots.empty()) return {};
  Figure figure{.name = study.name + "-regions",
                .title = "Decision regions on " + data.name,
                .caption = fmt::format("The first split with {}, and each method's accuracy on it. "
                                       "Across is {}, and up is {}.",
                                       labels_of(study.featured()), data.axes[0], data.axes[1])};
  for (const Cell& cell : study.featured_cells()) {
    const Run* run = first_run(cell);
    if (run == nullptr || run->regions.empty() || figure.panels.size() == max_panels) continue;
    figure.panels.push_back(regions_panel(data, cell.score.method, *run));
  }
  for (std::size_t k = 0; k < data.classes.size(); ++k) {
    figure.legend.push_back(marker_key("labeled " + data.classes[k], nth_style(k), 4, ink));
  }
  const bool known = data.labeled == data.rows;
  figure.legend.push_back(
      marker_key(known ? "unlabeled, in the color of its true class" : "unlabeled", {soft_ink}, 1));
  return figure;
}

Figure confusion_figure(const Study& study) {
  const std::vector<std::string>& classes = study.data.classes;
  if (classes.size() < 2 || classes.size() > experiment::max_pictured_classes) return {};
  const double width = classes.size() <= 4 ? small_panel : classes.size() <= 12 ? 250 : 340;
  Figure figure{.name = study.name + "-confusions",
                .title = "Confusions on " + study.data.name,
                .caption = fmt::format("The percentage of each true class that got each answer, "
                                       "over all splits with {}.",
                                       labels_of(study.featured()))};
  for (const Cell& cell : study.featured_cells()) {
    if (study.method(cell).added || cell.score.runs == 0 || figure.panels.size() == max_panels)
      continue;
    figure.panels.push_back(
        confusion_panel(classes, cell.score.method, confusion_shares(cell, classes.size()), width));
  }
  return figure;
}

Figure objective_figure(const Study& study) {
  Figure figure{
      .name = study.name + "-objective",
      .title = "Objectives on " + study.data.name,
      .caption = fmt::format("What each iterative method optimizes, on the first split with "
                             "{}. EM raises a log-likelihood; most others lower a loss.",
                             labels_of(study.featured()))};
  for (const Cell& cell : study.featured_cells()) {
    const Run* run = first_run(cell);
    if (run == nullptr || run->objective.size() < 2 || study.method(cell).added) continue;
    figure.panels.push_back(objective_panel(
        cell.score.method, method_style(study.manifest, cell.method), run->objective));
    if (figure.panels.size() == max_panels) break;
  }
  return figure;
}

}  // namespace semisup::report
