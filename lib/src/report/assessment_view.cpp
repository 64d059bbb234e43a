#include "report/assessment_view.hpp"

#include <algorithm>
#include <numeric>

#include "assessment/intervals.hpp"
#include "core/text.hpp"
#include "report/confusion.hpp"
#include "report/figure.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"
#include "report/words.hpp"
#include "validation/metrics.hpp"

namespace semisup::report {
namespace {

std::string name_of_class(const Schema& schema, std::size_t k) {
  return k < schema.classes.size() ? printable(schema.classes[k]) : std::to_string(k);
}

/// A whole percentage, which is 100 or 0 only if it is exactly so.
std::string rounded_percent(double fraction) {
  return whole(fraction > 0 && fraction < 1 ? std::clamp(100 * fraction, 1.0, 99.0)
                                            : 100 * fraction);
}

std::string range_of(const Estimate& estimate) {
  return fmt::format("{} to {}", rounded_percent(estimate.low), rounded_percent(estimate.high));
}

std::string with_range(const std::optional<Estimate>& estimate) {
  return estimate ? fmt::format("{} ({})", rounded_percent(estimate->value), range_of(*estimate))
                  : "–";
}

bool has_details(const Assessment& assessment) {
  return assessment.accuracy && assessment.guessing && !assessment.classes.empty();
}

/// The classes by their recall, the lowest first; those without one come last.
std::vector<std::size_t> weakest_first(const Assessment& assessment) {
  std::vector<std::size_t> order(assessment.classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) {
    return assessment.classes[k].recall.value_or(Estimate{2}).value;
  });
  return order;
}

Table classes_table(const Assessment& assessment, const Schema& schema, std::size_t most) {
  Table table{.title = "Classes, the weakest first",
              .caption =
                  "In percent, with 90% intervals. Recall is how much of the class is "
                  "found, and precision is how many of the rows given it are right. AUC is "
                  "how well its rows are ranked above the others; 50 is chance.",
              .header = {"Class", "Share of rows", "Recall", "Precision", "AUC"}};
  for (const std::size_t k : weakest_first(assessment)) {
    if (table.rows.size() == most) {
      table.title = fmt::format("The {} weakest of {} classes", most, assessment.classes.size());
      table.caption += " The summary file has all classes.";
      break;
    }
    const auto& [share, recall, precision, auc] = assessment.classes[k];
    table.rows.push_back({name_of_class(schema, k), with_range(share), with_range(recall),
                          with_range(precision), with_range(auc)});
  }
  return table;
}

arma::umat confusions_of(const Trials& trials) {
  const std::size_t classes = trials.probabilities.n_rows;
  return confusion_matrix(answers(trials.probabilities), trials.classes, classes);
}

Table confusion_table(const arma::umat& counts, const Schema& schema) {
  Table table{.title = "Held-out labels, by the answer that they got", .header = {"Label"}};
  for (std::size_t k = 0; k < counts.n_rows; ++k) {
    table.header.push_back("as " + name_of_class(schema, k));
    auto& line = table.rows.emplace_back(1, name_of_class(schema, k));
    for (std::size_t j = 0; j < counts.n_rows; ++j) line.emplace_back(whole(counts(k, j)));
  }
  return table;
}

/// For more classes than a matrix can show.
Table commonest_mistakes(const arma::umat& counts, const Schema& schema, std::size_t most) {
  Table table{.title = "The commonest mistakes on held-out labels",
              .alignment = "llr",
              .header = {"Label", "Taken for", "Rows"}};
  arma::umat wrong = counts.head_cols(counts.n_rows);
  wrong.diag().zeros();
  for (std::size_t at = wrong.index_max(); wrong[at] > 0 && table.rows.size() < most;
       at = wrong.index_max()) {
    const std::size_t label = at % wrong.n_rows;
    table.rows.push_back({name_of_class(schema, label), name_of_class(schema, at / wrong.n_rows),
                          fmt::format("{} of {}", wrong[at], arma::accu(counts.row(label)))});
    wrong[at] = 0;
  }
  return table;
}

/// How right the surest `share` of the unlabeled rows are, and how sure the last of them is.
struct SurestRows {
  double share;
  double confidence;
  std::optional<Estimate> precision;
};

std::vector<SurestRows> surest_rows(const WeightedTrials& evidence, const Estimate& accuracy,
                                    std::size_t steps) {
  const arma::vec sorted = arma::sort(evidence.unlabeled_confidence, "descend");
  std::vector<SurestRows> curve;
  for (std::size_t step = 1; step <= steps; ++step) {
    const double least = sorted[(sorted.n_elem * step - 1) / steps];
    const double share = 1.0 * arma::accu(sorted >= least) / sorted.n_elem;
    if (!curve.empty() && curve.back().share == share) continue;
    curve.push_back({share, least, share < 1 ? precision_above(evidence, least) : accuracy});
  }
  std::erase_if(curve, [](const SurestRows& rows) { return !rows.precision; });
  return curve;
}

Drawing precision_panel(const std::vector<SurestRows>& curve, const Assessment& assessment) {
  std::vector<double> heights{100, 100 * *assessment.guessing};
  for (const SurestRows& rows : curve) heights.push_back(100 * rows.precision->low);
  Plot plot({420, 300}, "Precision against rows accepted",
            linear_axis("Rows accepted, the surest first, %", {0, 100}),
            linear_axis("Right, %", heights));
  std::vector<Point> middle;
  std::vector<Point> band;
  for (const auto& [share, confidence, precision] : curve) {
    middle.push_back(plot.at(100 * share, 100 * precision->value));
    band.push_back(plot.at(100 * share, 100 * precision->high));
    band.insert(band.begin(), plot.at(100 * share, 100 * precision->low));
  }
  const Style style = nth_style(0);
  plot.area(band, style.color, 0.15);
  plot.rule_at_y(100 * *assessment.guessing);
  const Point rule = plot.at(1, 100 * *assessment.guessing);
  plot.text({rule.x, rule.y - 8}, "guessing", {.color = soft_ink, .halo = true});
  plot.line(middle, style, 1.8);
  for (const Point& point : middle) plot.marker(point, style, 2);
  if (const auto& accepted = assessment.accepted; accepted && accepted->precision) {
    plot.marker(plot.at(100 * accepted->share, 100 * accepted->precision->value), {ink, 0, true},
                6);
  }
  return plot;
}

Table candidates_table(const Assessment& assessment) {
  Table table{.title = "Candidates",
              .caption =
                  "The answer is their weighted mean. They are scored on held-out labels; a "
                  "lower Brier score is better.",
              .header = {"Method", "Weight, %", "Accuracy, %", "Brier score"}};
  for (const auto& [name, weight, accuracy, brier_score, skipped] : assessment.candidates) {
    if (!skipped.empty()) continue;
    table.rows.push_back({name, percent(weight), percent(accuracy.value_or(std::nan(""))),
                          fixed(brier_score.value_or(std::nan("")), 3)});
  }
  return table;
}

std::vector<std::string> skipped_candidates(const Assessment& assessment) {
  std::vector<std::string> lines;
  for (const Candidate& candidate : assessment.candidates) {
    if (candidate.skipped.empty()) continue;
    lines.push_back(fmt::format("{} was left out: {}", candidate.name, candidate.skipped));
  }
  return lines;
}

}  // namespace

std::vector<std::string> accuracy_findings(const Assessment& assessment, const Schema& schema) {
  if (!assessment.accuracy) return {"The accuracy cannot be estimated: no label can be held out."};
  const Estimate& accuracy = *assessment.accuracy;
  std::vector<std::string> lines{fmt::format("Estimated accuracy: {}% (90% interval {}%).",
                                             rounded_percent(accuracy.value), range_of(accuracy))};
  if (!has_details(assessment)) return lines;
  lines[0] += fmt::format(" Always guessing the commonest class gets {}%.",
                          rounded_percent(*assessment.guessing));
  if (!assessment.beats_guessing) {
    lines.emplace_back("These labels do not show that the features tell the classes apart at all.");
  } else if (accuracy.low <= *assessment.guessing) {
    lines.emplace_back(
        "The features do tell something, but the accuracy is not clearly above guessing.");
  }
  const std::size_t weakest = weakest_first(assessment).front();
  if (const auto& recall = assessment.classes[weakest].recall;
      recall && recall->value < accuracy.value) {
    lines.push_back(fmt::format("The weakest class is '{}': about {}% of its rows are found ({}%).",
                                name_of_class(schema, weakest), rounded_percent(recall->value),
                                range_of(*recall)));
  }
  if (const auto& accepted = assessment.accepted; accepted && accepted->precision) {
    lines.push_back(
        fmt::format("Accepted the surest {}% of the unlabeled rows, those from a confidence of "
                    "{:.3f} up. About "
                    "{}% of them are right.",
                    rounded_percent(accepted->share), *accepted->threshold,
                    rounded_percent(accepted->precision->value)));
  }
  return lines;
}

std::string verdict_finding(const Assessment& assessment) {
  const std::string finding = assessment.verdict == Verdict::helped ? "The unlabeled rows helped"
                              : assessment.verdict == Verdict::hurt
                                  ? "The unlabeled rows hurt"
                                  : "Cannot tell whether the unlabeled rows helped";
  if (!assessment.gain) return finding + ".";
  const auto [value, low, high] = *assessment.gain;
  return fmt::format("{}: {} points against a supervised fit (90% interval {} to {}).", finding,
                     points(value), points(low), points(high));
}

Html assessment_html(const Dataset& data, const Fit& fit) {
  const Assessment& assessment = *fit.summary.assessment;
  if (!has_details(assessment) || fit.held_out.empty()) return {};
  const WeightedTrials evidence = weigh_trials(data.problem, fit);
  const arma::umat counts = confusions_of(evidence.trials);
  const bool pictured = counts.n_rows <= 20;
  Figure figure{.name = "held-out",
                .title = "How right the answers are",
                .caption =
                    "From the labeled rows, each answered by a fit that did not see its "
                    "label. The band is a 90% interval."};
  if (pictured) {
    std::vector<std::string> names(counts.n_rows);
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = name_of_class(data.schema, k);
    const arma::mat shares = arma::normalise(arma::conv_to<arma::mat>::from(counts), 1, 1);
    figure.panels.push_back(confusion_panel(names, "held-out labels, in %", shares, 420));
  }
  figure.panels.push_back(
      precision_panel(surest_rows(evidence, *assessment.accuracy, 20), assessment));

  Html html = table_html(classes_table(assessment, data.schema, 20));
  if (const Table mistakes = commonest_mistakes(counts, data.schema, 10);
      !pictured && !mistakes.rows.empty()) {
    html += table_html(mistakes);
  }
  return html += figure_html(figure);
}

Html candidates_html(const Assessment& assessment) {
  if (assessment.candidates.empty()) return {};
  return Html(R"({}<div class="aside">{}</div>)", table_html(candidates_table(assessment)),
              bullets(skipped_candidates(assessment)));
}

std::string assessment_tables(const Assessment& assessment, const Schema& schema,
                              const WeightedTrials* evidence) {
  constexpr std::size_t most = 6;
  std::string text;
  const auto add = [&](const Table& table) {
    if (!table.rows.empty()) text += fmt::format("\n{}\n{}", table.title, table_text(table));
  };
  if (has_details(assessment)) {
    Table classes = classes_table(assessment, schema, most);
    classes.title += ", in % with 90% intervals";
    add(classes);
  }
  if (evidence != nullptr) {
    const arma::umat counts = confusions_of(evidence->trials);
    add(counts.n_rows <= most ? confusion_table(counts, schema)
                              : commonest_mistakes(counts, schema, most));
    Table surest{.title = "Precision against rows accepted, the surest first",
                 .alignment = "r",
                 .header = {"Accepted, %", "Least confidence", "Right, %"}};
    for (const auto& [share, confidence, precision] :
         surest_rows(*evidence, *assessment.accuracy, 4)) {
      surest.rows.push_back({rounded_percent(share), fixed(confidence, 3), with_range(precision)});
    }
    add(surest);
  }
  Assessment members = assessment;
  std::erase_if(members.candidates, [](const Candidate& it) { return it.weight == 0; });
  Table blended = candidates_table(members);
  blended.title =
      fmt::format("The blend, from {}", count_of(assessment.candidates.size(), "candidate"));
  add(blended);
  return text;
}

std::string assessment_text(const Assessment& assessment, const Schema& schema) {
  std::string text;
  for (const std::string& line : accuracy_findings(assessment, schema)) text += line + '\n';
  if (assessment.gain) text += verdict_finding(assessment) + '\n';
  return text;
}

}  // namespace semisup::report
