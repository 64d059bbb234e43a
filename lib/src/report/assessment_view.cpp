#include "report/assessment_view.hpp"

#include <algorithm>
#include <numeric>

#include "assessment/intervals.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "report/confusion.hpp"
#include "report/figure.hpp"
#include "report/plot.hpp"
#include "report/table.hpp"
#include "report/votes_view.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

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

/// For each label, the shares of its held-out answers, weighted as the recalls are. A last column,
/// for no answer, stays empty.
arma::mat confusions_of(const WeightedTrials& evidence) {
  const Trials& trials = evidence.trials;
  const arma::uvec answers = answers_in(trials.probabilities);
  arma::mat sums(trials.probabilities.n_rows, trials.probabilities.n_rows + 1);
  for (std::size_t i = 0; i < trials.size(); ++i)
    sums(trials.classes[i], answers[i]) += evidence.weights[i] * evidence.met[i];
  return arma::normalise(sums, 1, 1);
}

Table confusion_table(const arma::mat& shares, const Schema& schema) {
  Table table{.title = "Held-out labels, by the answer that they got, in %", .header = {"Label"}};
  for (std::size_t k = 0; k < shares.n_rows; ++k) {
    table.header.push_back("as " + name_of_class(schema, k));
    auto& line = table.rows.emplace_back(1, name_of_class(schema, k));
    for (std::size_t j = 0; j < shares.n_rows; ++j)
      line.emplace_back(shares.row(k).is_zero() ? "–" : rounded_percent(shares(k, j)));
  }
  return table;
}

/// For more classes than a matrix can show.
Table commonest_mistakes(arma::mat shares, const Schema& schema, std::size_t most) {
  Table table{.title = "The commonest mistakes on held-out labels",
              .alignment = "llr",
              .header = {"Label", "Taken for", "% of its rows"}};
  shares.diag().zeros();
  for (std::size_t at = shares.index_max(); shares[at] > 0 && table.rows.size() < most;
       at = shares.index_max()) {
    table.rows.push_back({name_of_class(schema, at % shares.n_rows),
                          name_of_class(schema, at / shares.n_rows), rounded_percent(shares[at])});
    shares[at] = 0;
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

/// What follows "The figures rest on".
std::string grounds_of(const Basis& basis) {
  if (basis.sampling == Sampling::audit)
    return count_of(basis.labels, "audited row") + ", drawn at random";
  const std::string labels = fmt::format(
      "{}, each checked by a fit that did not see it{}", count_of(basis.labels, "label"),
      basis.audited > 0 ? fmt::format(" ({} from an audit)", whole(basis.audited)) : "");
  switch (basis.sampling) {
    case Sampling::by_class:
      return labels + ", and weighted by their classes' shares";
    case Sampling::picked:
      return labels + ", and weighted for having been picked as hard";
    case Sampling::shifted:
      return labels + ", and weighted for differing a little from the other rows";
    default:
      return labels + "; they look like a random sample";
  }
}

}  // namespace

std::string name_of_class(const Schema& schema, std::size_t k) {
  return k < schema.classes.size() ? printable(schema.classes[k]) : std::to_string(k);
}

std::string rounded_percent(double fraction) {
  return whole(fraction > 0 && fraction < 1 ? std::clamp(100 * fraction, 1.0, 99.0)
                                            : 100 * fraction);
}

std::string range_of(const Estimate& estimate) {
  // Outward, so that the words promise no more than the numbers.
  return fmt::format("{} to {}", whole(std::floor(100 * estimate.low + 1e-6)),
                     whole(std::ceil(100 * estimate.high - 1e-6)));
}

std::string with_range(const std::optional<Estimate>& estimate) {
  return estimate ? fmt::format("{} ({})", rounded_percent(estimate->value), range_of(*estimate))
                  : "–";
}

bool needs_audit(const Fit& fit) {
  const std::optional<Assessment>& assessment = fit.summary.assessment;
  return assessment && !assessment->accuracy && assessment->basis &&
         assessment->basis->audit_needed > 0;
}

std::string audit_options() { return option("audit", "30") + " " + option("sheet", "audit.csv"); }

std::string plain_accuracy(const Assessment& assessment) {
  if (!assessment.accuracy) return "How many are right is not known.";
  if (const auto& accepted = assessment.accepted) {
    if (!accepted->precision) return "None could be shown to be right often enough.";
    return fmt::format("About {}% of them are right.", rounded_percent(accepted->precision->value));
  }
  const bool all = !assessment.basis || assessment.basis->covers > 0.99;
  return fmt::format("About {}% of {} are right.", rounded_percent(assessment.accuracy->value),
                     all ? "the answers" : "the answers for familiar rows");
}

AccuracyFindings accuracy_findings(const Assessment& assessment, const Schema& schema) {
  AccuracyFindings found;
  if (!assessment.accuracy) {
    found.accuracy = "The accuracy is not estimated. " + (assessment.withheld.empty()
                                                              ? "No label could be held out."
                                                              : printable(assessment.withheld));
    return found;
  }
  const Estimate& accuracy = *assessment.accuracy;
  const std::optional<Basis>& basis = assessment.basis;
  found.accuracy = fmt::format("Estimated accuracy: {}% (90% interval {}%){}.",
                               rounded_percent(accuracy.value), range_of(accuracy),
                               basis && basis->covers < 1 ? ", without the unfamiliar rows" : "");
  if (basis) {
    found.basis = fmt::format("The figures rest on {}.", grounds_of(*basis));
    if (basis->audit_needed > 0) {
      found.audit = fmt::format("About {} would give the accuracy to ±5 points.",
                                count_of(basis->audit_needed, "more audited row"));
    }
  }
  if (!has_details(assessment)) return found;
  found.accuracy += fmt::format(" Always guessing the commonest class gets {}%.",
                                rounded_percent(*assessment.guessing));
  if (!assessment.beats_guessing) {
    found.doubt = "These labels do not show that the features tell the classes apart at all.";
  } else if (accuracy.low <= *assessment.guessing) {
    found.doubt = "The features do tell something, but the accuracy is not clearly above guessing.";
  }
  const std::size_t weakest = weakest_first(assessment).front();
  if (const auto& recall = assessment.classes[weakest].recall;
      recall && recall->value < accuracy.value) {
    found.weakest = fmt::format("The weakest class is '{}': about {}% of its rows are found ({}%).",
                                name_of_class(schema, weakest), rounded_percent(recall->value),
                                range_of(*recall));
  }
  if (const auto& accepted = assessment.accepted; accepted && accepted->precision) {
    found.accepted = fmt::format(
        "Accepted the surest {}% of the unlabeled rows, those from a confidence of {:.3f} up. "
        "About {}% of them are right.",
        rounded_percent(accepted->share), *accepted->threshold,
        rounded_percent(accepted->precision->value));
  }
  return found;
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
  Html sources =
      assessment.votes.empty() ? Html() : table_html(sources_table(assessment, data.schema, 30));
  if (!fit.evidence) return sources;
  const WeightedTrials& evidence = *fit.evidence;
  const arma::mat shares = confusions_of(evidence);
  const bool pictured = shares.n_rows <= 20;
  Figure figure{.name = "held-out",
                .title = "How right the answers are",
                .caption =
                    "From the labeled rows, each answered by a fit that did not see its "
                    "label. The band is a 90% interval."};
  if (pictured) {
    std::vector<std::string> names(shares.n_rows);
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = name_of_class(data.schema, k);
    figure.panels.push_back(confusion_panel(names, "held-out labels, in %", shares, 420));
  }
  figure.panels.push_back(
      precision_panel(surest_rows(evidence, *assessment.accuracy, 20), assessment));

  Html html = table_html(classes_table(assessment, data.schema, 20));
  if (const Table mistakes = commonest_mistakes(shares, data.schema, 10);
      !pictured && !mistakes.rows.empty()) {
    html += table_html(mistakes);
  }
  html += figure_html(figure);
  return html += sources;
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
    const arma::mat shares = confusions_of(*evidence);
    add(shares.n_rows <= most ? confusion_table(shares, schema)
                              : commonest_mistakes(shares, schema, most));
    Table surest{.title = "Precision against rows accepted, the surest first",
                 .alignment = "r",
                 .header = {"Accepted, %", "Least confidence", "Right, %"}};
    for (const auto& [share, confidence, precision] :
         surest_rows(*evidence, *assessment.accuracy, 4)) {
      surest.rows.push_back({rounded_percent(share), fixed(confidence, 3), with_range(precision)});
    }
    add(surest);
  }
  add(sources_table(assessment, schema, 12));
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
  const auto [accuracy, doubt, weakest, accepted, basis, audit] =
      accuracy_findings(assessment, schema);
  for (const std::string& line :
       {accuracy, doubt, weakest, accepted, basis, audit, sources_finding(assessment, schema)}) {
    if (!line.empty()) text += line + '\n';
  }
  if (assessment.gain) text += verdict_finding(assessment) + '\n';
  return text;
}

}  // namespace semisup::report
