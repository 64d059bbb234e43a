#include "report/mixture_plane.hpp"

#include <array>
#include <numbers>

#include "core/random.hpp"
#include "core/text.hpp"
#include "explanation/mixture_names.hpp"
#include "numeric/softmax.hpp"
#include "report/plot.hpp"

namespace semisup::report {
namespace {

constexpr Point plane_panel{510, 420};
constexpr std::size_t most_keyed_classes = 30;

/// A mixture of the places in the picture.
struct PlaneModel {
  Mixture mixture;
  /// classes × components.
  arma::mat votes;
  /// The class that the whole model gives each row.
  arma::urowvec answers;

  /// log π f, classes × points.
  arma::mat scores(const arma::mat& points) const {
    const Densities densities = densities_of(mixture).value();
    arma::mat own = MixtureScores(densities, points, {}).whole(densities);
    const arma::rowvec totals = softmax_in_place(own);
    return arma::log(votes * own + 1e-300).eval().each_row() + totals;
  }
};

/// Some rows, placed on one or two axes.
struct PlaneScene {
  std::array<std::string, 2> titles;
  Labels labels;
  arma::mat places{};
  /// The axes, and the least and the greatest place on each.
  std::vector<Axis> axes{};
  arma::mat window{};

  void show(const arma::mat& wanted) {
    window = wanted;
    for (std::size_t i = 0; i < window.n_rows; ++i) {
      const Axis& axis = axes.emplace_back(linear_axis(titles[i], {wanted(i, 0), wanted(i, 1)}));
      const double start = axis.share(wanted(i, 0));
      const double length = (wanted(i, 1) - wanted(i, 0)) / (axis.share(wanted(i, 1)) - start);
      window.row(i) = wanted(i, 0) + length * arma::rowvec{-start, 1 - start};
    }
  }
};

/// Draws into a plot, cut off at the scene's window.
void clip_into(Plot& plot, const arma::mat& window, const Drawing& content) {
  const Point corner = plot.at(window(0, 0), window(1, 1));
  const Point end = plot.at(window(0, 1), window(1, 0));
  plot.add(
      Html(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">{4}</svg>)",
           corner.x, corner.y, end.x - corner.x, end.y - corner.y, content.svg()));
}

/// Marching squares: a border crosses a cell's side where the two ends' classes are equally likely.
void draw_borders(Drawing& drawing, const Plot& plot, const PlaneScene& scene,
                  const PlaneModel& model) {
  constexpr std::size_t side = 121;
  const arma::rowvec across =
      arma::linspace<arma::rowvec>(scene.window(0, 0), scene.window(0, 1), side);
  const arma::rowvec up =
      arma::linspace<arma::rowvec>(scene.window(1, 0), scene.window(1, 1), side);
  const arma::mat grid = arma::join_cols(arma::repmat(across, 1, side), arma::repelem(up, 1, side));
  const arma::mat scores = model.scores(grid);
  const arma::urowvec best = arma::index_max(scores, 0);
  Html path;
  for (std::size_t cell = 0; cell + side + 1 < grid.n_cols; ++cell) {
    if (cell % side == side - 1) continue;
    const std::array corners{cell, cell + 1, cell + side + 1, cell + side, cell};
    arma::mat crossings(2, 0);
    for (std::size_t i = 0; i < 4; ++i) {
      const auto [from, to] = std::pair(corners[i], corners[i + 1]);
      if (best[from] == best[to]) continue;
      const double before = scores(best[from], from) - scores(best[to], from);
      const double after = scores(best[to], to) - scores(best[from], to);
      crossings.insert_cols(0, grid.col(from) + (grid.col(to) - grid.col(from)) *
                                                    (before / (before + after + 1e-300)));
    }
    for (std::size_t i = 0; i < crossings.n_cols; ++i) {
      const Point from = plot.at(crossings(0, i), crossings(1, i));
      const Point middle = plot.at(arma::mean(crossings.row(0)), arma::mean(crossings.row(1)));
      path += Html("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, middle.x, middle.y);
    }
  }
  drawing.add(
      Html(R"(<path d="{}" fill="none" stroke="{}" stroke-linecap="round"/>)", path, soft_ink));
}

/// Each holds 90% of a Gaussian.
void draw_ellipses(Drawing& drawing, const Plot& plot, const PlaneModel& model) {
  const Mixture& mixture = model.mixture;
  const arma::rowvec angles = arma::linspace<arma::rowvec>(0, 2 * std::numbers::pi, 61);
  const arma::mat circle =
      std::sqrt(-2 * std::log(0.1)) * arma::join_cols(arma::cos(angles), arma::sin(angles));
  for (std::size_t c = 0; c < mixture.components(); ++c) {
    const arma::mat ellipse =
        (arma::chol(mixture.covariances[c / mixture.run_length()], "lower") * circle)
            .eval()
            .each_col() +
        mixture.means.col(c);
    std::vector<Point> around;
    ellipse.each_col(
        [&](const arma::vec& point) { around.push_back(plot.at(point[0], point[1])); });
    drawing.line(around, nth_style(model.votes.col(c).index_max()), 1.8);
  }
}

/// `other` is the answers to compare with; a row that differs gets a ring.
void draw_rows(Drawing& drawing, const PlaneScene& scene, const arma::urowvec& answers,
               const arma::urowvec& other, const std::function<Point(std::size_t)>& at) {
  const double size = std::clamp(110 / std::sqrt(answers.n_elem), 2.4, 4.5);
  std::vector<std::vector<Point>> by_class(scene.labels.classes());
  std::vector<Point> changed;
  for (const std::size_t i : scene.labels.unlabeled_rows()) {
    by_class[answers[i]].push_back(at(i));
    if (answers[i] != other[i]) changed.push_back(at(i));
  }
  drawing.dots(changed, ink, size + 2.2, 0.85);
  for (std::size_t k = 0; k < by_class.size(); ++k)
    drawing.dots(by_class[k], tint(nth_style(k).color, 0.7), size, 1);
  const arma::uvec labeled = scene.labels.labeled_rows();
  for (const std::size_t i : labeled)
    drawing.marker(at(i), nth_style(*scene.labels[i]), labeled.n_elem <= 60 ? 3.8 : 2.4, ink);
}

Drawing ellipses_panel(const std::string& title, const PlaneScene& scene, const PlaneModel& shown,
                       const PlaneModel& other) {
  Plot plot(plane_panel, title, scene.axes[0], scene.axes[1]);
  Drawing content(plane_panel, "");
  draw_rows(content, scene, shown.answers, other.answers,
            [&](std::size_t i) { return plot.at(scene.places(0, i), scene.places(1, i)); });
  draw_borders(content, plot, scene, shown);
  draw_ellipses(content, plot, shown);
  clip_into(plot, scene.window, content);
  return plot;
}

/// For one number: each class's density, with the rows strewn below it.
Drawing densities_panel(const std::string& title, const PlaneScene& scene, const PlaneModel& shown,
                        const PlaneModel& other) {
  const arma::rowvec grid =
      arma::linspace<arma::rowvec>(scene.window(0, 0), scene.window(0, 1), 400);
  const arma::mat scores = shown.scores(grid);
  const arma::mat heights = arma::exp(scores - scores.max());
  Plot plot({plane_panel.x, 300}, title, scene.axes[0],
            {"Density, and the rows", {}, [](double y) { return (y + 0.35) / 1.4; }});
  Drawing content(plane_panel, "");
  for (std::size_t k = 0; k < heights.n_rows; ++k) {
    std::vector<Point> curve(grid.n_elem);
    for (std::size_t i = 0; i < grid.n_elem; ++i) curve[i] = plot.at(grid[i], heights(k, i));
    if (arma::any(shown.votes.row(k))) content.line(curve, nth_style(k), 1.8);
  }
  const arma::urowvec best = arma::index_max(scores, 0);
  for (const std::size_t i : arma::find(arma::diff(best)).eval())
    plot.rule_at_x((grid[i] + grid[i + 1]) / 2);
  draw_rows(content, scene, shown.answers, other.answers, [&](std::size_t i) {
    return plot.at(scene.places[i], -0.06 - 0.24 * std::fmod(i * std::numbers::phi, 1.0));
  });
  clip_into(plot, arma::join_cols(scene.window, arma::rowvec{-0.35, 1.05}), content);
  return plot;
}

/// All the rows, but for those that are so far out that they would leave the classes no room.
arma::mat window_for(const arma::mat& places, const Mixture& mixture) {
  arma::vec reach(places.n_rows);
  for (const arma::mat& covariance : mixture.covariances)
    reach = arma::max(reach, arma::sqrt(covariance.diag()));
  const arma::vec low = arma::min(mixture.means, 1);
  const arma::vec high = arma::max(mixture.means, 1);
  return arma::join_rows(
      arma::max(arma::min(arma::min(places, 1) - reach / 4, low - 2.5 * reach), low - 6 * reach),
      arma::min(arma::max(arma::max(places, 1) + reach / 4, high + 2.5 * reach), high + 6 * reach));
}

arma::uvec plane_rows(const Labels& labels) {
  const auto some = [](const arma::uvec& rows, std::size_t most) -> arma::uvec {
    return rows(Random(0, "plane").sample(rows.n_elem, most));
  };
  return arma::join_cols(some(labels.labeled_rows(), 300), some(labels.unlabeled_rows(), 3000));
}

}  // namespace

Figure plane_figure(const TableMixture& model, const Dataset& data, const Context& context) {
  const MixtureModel& own = model.own();
  const Mixture& fitted = own.mixture();
  if (fitted.means.n_rows == 0) return {};
  const arma::uvec rows = plane_rows(data.problem.labels);
  const Features features = model.prepared(data.problem.features.select(rows), context);
  PlaneScene scene{{"First discriminant",
                    fitted.components() > 2 ? "Second discriminant" : "Widest other direction"},
                   data.problem.labels.select(rows)};
  arma::mat axes = discriminant_axes(fitted, 2);
  arma::vec offset = -axes.t() * (fitted.means * fitted.priors);
  if (fitted.means.n_rows == 1 && own.parts().subspace() == nullptr) {
    const std::size_t j = own.along_numbers(arma::ones(1)).index_max();
    scene.titles[0] =
        number_names(model, data.schema)[j] + (model.mapped().empty() ? "" : ", as normal scores");
    axes = model.units()[j];
    offset = model.origins()[j] + axes * (own.mean_scores()(j, 0) - fitted.means[0]);
  }
  scene.places = (axes.t() * own.coordinates(features)).eval().each_col() + offset;

  const auto in_plane = [&](const TableMixture& fit) {
    PlaneModel result{fit.own().mixture().along(axes), fit.votes(),
                      arma::index_max(fit.votes() * fit.own().posteriors(features), 0)};
    result.mixture.means.each_col() += offset;
    return result;
  };
  const PlaneModel after = in_plane(model);
  scene.show(window_for(scene.places, after.mixture));
  const auto panel = axes.n_cols == 1 ? densities_panel : ellipses_panel;
  Figure figure{
      .name = "plane",
      .title = "The classes as the model sees them",
      .caption =
          axes.n_cols == 1
              ? "A curve is a class's density times its share, and upright lines are the borders."
              : "The axes are the directions that part the classes best, in standard deviations "
                "within a class. "
                "An ellipse holds 90% of a class, and gray lines are the borders."};
  if (fitted.means.n_rows > axes.n_cols || own.parts().levels() > 0) {
    const bool exact =
        own.densities().is_linear() && fitted.components() <= 3 && own.parts().levels() == 0;
    if (!exact)
      figure.caption += " The model sees more than this, so a row may lie across a border.";
  }
  if (const auto alone = model.without_unlabeled()) {
    const PlaneModel before = in_plane(*alone);
    figure.panels = {panel("From the labels alone", scene, before, before),
                     panel("After EM", scene, after, before)};
    figure.legend.push_back(marker_key("answer changed by EM", {ink, 0, true}, 2.4));
  } else {
    figure.panels = {panel("From the labeled rows", scene, after, after)};
  }
  for (std::size_t k = 0; k < model.classes() && model.classes() <= most_keyed_classes; ++k) {
    figure.legend.insert(figure.legend.begin() + k,
                         marker_key(class_name(data.schema, k), nth_style(k), 3.8, ink));
  }
  figure.caption += " Outlined marks are the given labels.";
  if (rows.n_elem < data.problem.labels.rows())
    figure.caption += fmt::format(" A sample of {} is shown.", count_of(rows.n_elem, "row"));
  return figure;
}

}  // namespace semisup::report
