#include "report/mixture_view.hpp"

#include "explanation/mixture_names.hpp"
#include "report/mixture_plane.hpp"
#include "report/mixture_tables.hpp"
#include "report/plot.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

constexpr double axis_panel_width = 340;
constexpr std::size_t listed_rows = 10;

/// Each number's weight in a discriminant, for one standard deviation of it within a class.
std::vector<Drawing> axis_panels(const TableMixture& model, const Schema& schema) {
  const MixtureModel& own = model.own();
  const Mixture& mixture = own.mixture();
  if (mixture.means.n_rows < 2) return {};
  const arma::vec deviations = arma::sqrt(arma::sum(
      arma::square(own.along_numbers(arma::chol(mixture.pooled_covariance(), "lower"))), 1));
  const arma::mat weights =
      own.along_numbers(discriminant_axes(mixture, 2)).each_col() % deviations;
  const std::vector<std::string> names = number_names(model, schema);
  std::vector<Drawing> panels;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(weights.n_cols, mixture.components() - 1);
       ++axis) {
    const arma::uvec ranked = arma::stable_sort_index(arma::abs(weights.col(axis)), "descend");
    std::vector<std::string> shown;
    for (const std::size_t j : ranked.head(std::min<std::size_t>(8, ranked.n_elem)).eval())
      shown.push_back(names[j]);
    Plot plot({axis_panel_width, std::max(200.0, height_for_names(shown.size()))},
              axis == 0 ? "First discriminant" : "Second discriminant",
              linear_axis("Weight", {0, weights.col(axis).min(), weights.col(axis).max()}),
              name_axis(shown));
    for (std::size_t i = 0; i < shown.size(); ++i)
      plot.line({plot.at(0, i), plot.at(weights(ranked[i], axis), i)}, {soft_ink}, 12);
    plot.rule_at_x(0);
    panels.push_back(plot);
  }
  return panels;
}

Figure axes_figure(const TableMixture& model, const Schema& schema,
                   const std::vector<double>& objective) {
  Figure figure{.name = "axes", .title = "How it came about", .panels = axis_panels(model, schema)};
  if (!figure.panels.empty())
    figure.caption =
        "A column's weight is how far one standard deviation of it moves a row along the axis. ";
  if (objective.size() < 2) return figure;
  std::vector<double> gains = objective;
  for (double& gain : gains) gain -= objective.front();
  Plot plot({axis_panel_width, figure.panels.empty() ? 220 : figure.panels.front().size().y},
            "The likelihood's climb", linear_axis("Iteration", {0, gains.size() - 1.0}, 1),
            linear_axis("Gain", gains));
  std::vector<Point> curve(gains.size());
  for (std::size_t i = 0; i < gains.size(); ++i) curve[i] = plot.at(i, gains[i]);
  plot.line(curve, {}, 1.6);
  figure.panels.push_back(plot);
  figure.caption += "What climbs is the log-likelihood with the fit's weights and priors.";
  return figure;
}

Table least_likely_table(const TableMixture& model, const Dataset& data, const Fit& fit,
                         const Context& context) {
  Table table{.title = "Least likely rows",
              .caption =
                  "The model finds these hardest to explain: look for typing errors and new "
                  "classes. Rows count from 0.",
              .alignment = "rlr",
              .header = {"Row", "Nearest class", "Log density, less the median row's"}};
  const arma::vec densities = model.log_densities(data.problem.features, context);
  const double median = arma::median(densities);
  const arma::uvec ranked = arma::stable_sort_index(densities);
  for (const std::size_t row :
       ranked.head(std::min<std::size_t>(listed_rows, ranked.n_elem / 2)).eval()) {
    table.rows.push_back({std::to_string(data.row_number(row)),
                          class_name(data.schema, fit.probabilities.col(row).index_max()),
                          fixed(densities[row] - median, 1)});
  }
  return table;
}

/// The unlabeled rows whose answers differ from those of the labels alone, by pair of classes.
Table changes_table(const TableMixture& model, const Dataset& data, const Context& context) {
  Table table{.title = "Answers that the unlabeled rows changed",
              .alignment = "llrl",
              .header = {"From", "To", "Rows", "Such as"}};
  const auto alone = model.labels_alone();
  if (!alone) return table;
  const arma::urowvec before = arma::index_max(alone->predict(data.problem.features, context), 0);
  const arma::urowvec after = arma::index_max(model.predict(data.problem.features, context), 0);
  using Change = std::pair<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>>;
  std::map<Change::first_type, Change::second_type> by_pair;
  for (const std::size_t row : data.problem.labels.unlabeled_rows()) {
    if (before[row] != after[row])
      by_pair[{before[row], after[row]}].push_back(data.row_number(row));
  }
  std::vector<Change> changes(by_pair.begin(), by_pair.end());
  std::ranges::stable_sort(changes, std::greater{},
                           [](const Change& change) { return change.second.size(); });
  if (changes.size() > listed_rows) table.caption = "The commonest changes.";
  for (const auto& [pair, rows] : std::span(changes).first(std::min(changes.size(), listed_rows))) {
    table.rows.push_back(
        {class_name(data.schema, pair.first), class_name(data.schema, pair.second),
         whole(rows.size()),
         fmt::to_string(
             fmt::join(std::span(rows).first(std::min<std::size_t>(rows.size(), 8)), ", "))});
  }
  return table;
}

}  // namespace

Html mixture_html(const Dataset& data, const Fit& fit, const Context& context) {
  const auto model = TableMixture::of(fit.model, data.schema);
  if (!model) return {};
  Html body("<h2>The Gaussian model</h2>\n<p>{} {}</p>\n", mixture_finding(*model),
            unlabeled_finding(*model, data.schema));
  body += figure_html(plane_figure(*model, data, context));
  body += figure_html(axes_figure(*model, data.schema, fit.summary.objective));
  std::vector<Table> tables = overview_tables(*model, data.schema);
  tables.push_back(changes_table(*model, data, context));
  tables.push_back(least_likely_table(*model, data, fit, context));
  for (const Table& table : tables) {
    if (!table.rows.empty()) body += table_html(table);
  }
  Html parameters;
  for (const Table& table : parameter_tables(*model, data.schema, 8))
    parameters += table_html(table);
  return body += Html(
             "<details><summary>The parameters, in the table's own units</summary>\n{}</details>\n",
             parameters);
}

}  // namespace semisup::report
