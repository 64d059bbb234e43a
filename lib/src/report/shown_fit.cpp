#include "report/shown_fit.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "core/text.hpp"
#include "report/plot.hpp"
#include "report/row_map.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

constexpr std::size_t max_named_classes = 30;
constexpr double map_side = 420;

/// The labeled rows, or a sample of them, and the rows of the advice.
arma::uvec marked_rows(const ShownFit& labeling) {
  const arma::uvec labeled = labeling.labels().labeled_rows();
  auto rows = arma::conv_to<std::vector<arma::uword>>::from(
      labeled(Random(0, "marks").sample(labeled.n_elem, 300)).eval());
  for (const Suggestion& suggestion : labeling.suggestions) rows.push_back(suggestion.row);
  for (const Suspect& suspect : labeling.suspects.value_or(std::vector<Suspect>{})) {
    rows.push_back(suspect.row);
  }
  return rows;
}

/// Draws the rows of a map.
class MapPainter {
 public:
  MapPainter(const ShownFit& labeling, const RowMap& map) : labeling_(labeling), map_(map) {}

  Drawing classes() const {
    Drawing drawing = frame("Classes");
    const std::size_t count = labeling_.classes();
    std::vector<std::vector<Point>> inferred(count + 1);
    std::vector<std::size_t> given;
    for (const std::size_t row : map_.rows) {
      inferred[labeling_.answered[row]].push_back(at(row));
      if (labeling_.labels()[row]) given.push_back(row);
    }
    for (std::size_t k = 0; k <= count; ++k) {
      drawing.dots(inferred[k], k < count ? nth_style(k).color : rule_gray, dot_size(), 0.7);
    }
    for (const std::size_t row : given) {
      drawing.marker(at(row), nth_style(labeling_.answered[row]), given.size() <= 60 ? 3.8 : 2.4,
                     ink);
    }
    return drawing;
  }

  Drawing doubts() const {
    Drawing drawing = frame("Doubt, and what to do about it");
    std::vector<std::vector<Point>> shades(5);
    for (const std::size_t row : map_.rows) {
      const double confidence = labeling_.fit.probabilities.col(row).max();
      const double doubt = labeling_.labels()[row] ? 0 : std::clamp(1 - confidence, 0.0, 0.49);
      shades[static_cast<std::size_t>(10 * doubt)].push_back(at(row));
    }
    for (std::size_t i = 0; i < shades.size(); ++i)
      drawing.dots(shades[i], shade(i), dot_size(), 1);
    for (const Suspect& suspect : labeling_.suspects.value_or(std::vector<Suspect>{})) {
      drawing.marker(at(suspect.row), suspect_style(), 4.5, ink);
    }
    for (std::size_t i = labeling_.suggestions.size(); i-- > 0;) {
      const Point point = at(labeling_.suggestions[i].row);
      drawing.marker(point, {ink, 0, true}, 7.5);
      drawing.text(point, std::to_string(i + 1), {.size = 9.5, .anchor = "middle", .bold = true});
    }
    return drawing;
  }

  static std::string shade(std::size_t level) { return tint("#332288", 0.14 + 0.2 * level); }
  static Style suspect_style() { return {"#f0e442", 3}; }

 private:
  static constexpr double top = 22;
  static constexpr double inset = 14;

  static Drawing frame(const std::string& title) {
    Drawing drawing({map_side, map_side - 39}, title);
    draw_title(drawing, 0, title);
    drawing.box({0.5, top}, {map_side - 1, map_side - 40 - top}, "none", rule_gray);
    return drawing;
  }

  Point at(std::size_t row) const {
    const std::size_t i = std::ranges::lower_bound(map_.rows, row) - map_.rows.begin();
    return {std::lerp(inset, map_side - inset, map_.places(0, i)),
            std::lerp(map_side - 40 - inset, top + inset, map_.places(1, i))};
  }

  double dot_size() const { return std::clamp(110 / std::sqrt(map_.rows.n_elem), 2.4, 5.0); }

  const ShownFit& labeling_;
  const RowMap& map_;
};

std::string map_caption(const ShownFit& labeling, const RowMap& map) {
  const auto& columns = labeling.data.schema.columns;
  std::string text =
      labeling.data.problem.graph ? "Linked rows lie together" : "Similar rows lie together";
  text += "; the axes, and the gaps between clusters, mean nothing.";
  if (map.literal) {
    const bool named = columns.size() == 2;
    text = fmt::format("Across is {}, and up is {}.", named ? columns[0].name : "the first feature",
                       named ? columns[1].name : "the second");
  }
  text += " Outlined marks are the given labels. Darker rows on the second map are less sure.";
  if (map.rows.n_elem == labeling.labels().rows()) return text;
  return text + fmt::format(" A sample of {} is shown.", count_of(map.rows.n_elem, "row"));
}

Drawing confidence_panel(const arma::vec& confidences, double height) {
  constexpr std::size_t bins = 20;
  std::vector<double> counts(bins);
  for (const double confidence : confidences) {
    ++counts[static_cast<std::size_t>(std::clamp(confidence * bins, 0.0, bins - 1.0))];
  }
  Plot plot({map_side, height}, "Confidence",
            linear_axis("Probability of the predicted class, %", {0, 100}),
            linear_axis("Inferred rows", {0, std::ranges::max(counts)}, 1));
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const Point corner = plot.at(100.0 * bin / bins, counts[bin]);
    const Point end = plot.at(100.0 * (bin + 1) / bins, 0);
    plot.box(corner, {end.x - corner.x - 1, end.y - corner.y}, soft_ink);
  }
  return plot;
}

Drawing sizes_panel(const ShownFit& labeling, const arma::uvec& shown, double height) {
  const arma::vec given = arma::conv_to<arma::vec>::from(labeling.labels().counts());
  const arma::vec inferred = labeling.inferred_counts();
  std::vector<std::string> names;
  for (const std::size_t k : shown) names.push_back(labeling.class_name(k));
  const double largest = arma::max(given + inferred);
  Plot plot({map_side, height}, "Rows in each class: given + inferred",
            linear_axis("Rows", {0, 1.32 * largest}, 1), name_axis(names));
  for (std::size_t i = 0; i < shown.n_elem; ++i) {
    const std::size_t k = shown[i];
    const Point end = plot.at(given[k] + inferred[k], i);
    plot.line({plot.at(0, i), end}, {tint(nth_style(k).color, 0.6)}, 14);
    plot.line({plot.at(0, i), plot.at(given[k], i)}, {ink}, 14);
    plot.text({end.x + 5, end.y}, whole(given[k]) + " + " + whole(inferred[k]),
              {.size = 10.5, .color = soft_ink, .halo = true});
  }
  return plot;
}

}  // namespace

std::string ShownFit::class_name(std::size_t k) const {
  if (k >= classes()) return "none";
  return k < data.schema.classes.size() ? data.schema.classes[k] : std::to_string(k);
}

arma::vec ShownFit::confidences() const {
  std::vector<double> values;
  for (const std::size_t row : labels().unlabeled_rows()) {
    if (answered[row] < classes()) values.push_back(fit.probabilities(answered[row], row));
  }
  return values;
}

arma::vec ShownFit::inferred_counts() const {
  arma::vec counts(classes() + 1);
  for (const std::size_t row : labels().unlabeled_rows()) ++counts[answered[row]];
  return counts.head(classes());
}

Figure map_figure(const ShownFit& labeling, const Context& context) {
  const RowMap map = map_rows(labeling.data.problem, marked_rows(labeling), context);
  const MapPainter painter(labeling, map);
  Figure figure{.name = "map",
                .title = "Map of the rows",
                .caption = map_caption(labeling, map),
                .panels = {painter.classes(), painter.doubts()}};
  for (std::size_t k = 0; k < labeling.classes() && labeling.classes() <= max_named_classes; ++k) {
    figure.legend.push_back(marker_key(labeling.class_name(k), nth_style(k), 3.8, ink));
  }
  if (!labeling.fit.unreached.empty())
    figure.legend.push_back(marker_key("unreached", {rule_gray}, 2));
  if (!labeling.suggestions.empty())
    figure.legend.push_back(marker_key("label next", {ink, 0, true}, 5.5));
  if (labeling.suspects && !labeling.suspects->empty()) {
    figure.legend.push_back(marker_key("doubtful label", MapPainter::suspect_style(), 4.2, ink));
  }
  return figure;
}

Figure answers_figure(const ShownFit& labeling) {
  const arma::vec sizes = labeling.inferred_counts() + labeling.labels().counts();
  const arma::uvec by_size = arma::stable_sort_index(sizes, "descend");
  const arma::uvec shown =
      arma::sort(by_size.head(std::min(labeling.classes(), max_named_classes)));
  const double height = std::max(220.0, height_for_names(shown.n_elem));
  Figure figure{.name = "answers", .title = "The answers"};
  if (const arma::vec confidences = labeling.confidences(); !confidences.empty()) {
    figure.panels.push_back(confidence_panel(confidences, std::min(height, 290.0)));
  }
  figure.panels.push_back(sizes_panel(labeling, shown, height));
  figure.caption = "A class that is far larger or smaller than you expect is a sign of a poor fit.";
  if (shown.n_elem < labeling.classes()) {
    figure.caption += fmt::format(" The {} largest classes are shown.", shown.n_elem);
  }
  return figure;
}

}  // namespace semisup::report
