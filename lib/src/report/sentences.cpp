#include "report/sentences.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

/// A method against another, in one setting.
struct Contest {
  const Setting* setting;
  const Score* score;
  const Gain* gain;
};

/// Against the reference, or else against the counterparts.
std::vector<Contest> contests_of(const Analysis& analysis, bool of_reference) {
  std::vector<Contest> all;
  for (const Study& study : analysis.studies) {
    for (std::size_t s = 0; s < study.cells.size(); ++s) {
      for (const Cell& cell : study.cells[s]) {
        const std::optional<Gain>& gain = of_reference ? cell.over_reference : cell.score.gain;
        if (gain && (of_reference || cell.score.unlabeled > 0) && !std::isnan(gain->amount.value)) {
          all.push_back({&study.data.settings[s], &cell.score, &*gain});
        }
      }
    }
  }
  return all;
}

std::size_t count_verdicts(const std::vector<Contest>& contests, Verdict verdict) {
  return std::ranges::count(contests, verdict, [](Contest c) { return c.gain->verdict; });
}

bool none_tested(const std::vector<Contest>& contests) {
  return std::ranges::all_of(contests, [](Contest c) { return std::isnan(c.gain->p_value); });
}

std::string open_words(std::size_t open) {
  return open == 0 ? "."
                   : fmt::format("; {} {} too close to call.", open, open == 1 ? "is" : "are");
}

std::string reference_tally(const std::vector<Contest>& contests, const MeasureInfo& measure) {
  const std::string& reference = contests.front().gain->reference;
  const std::size_t open = count_verdicts(contests, Verdict::cannot_tell);
  if (none_tested(contests))
    return fmt::format("One split cannot tell {} from the other methods; run more repeats.",
                       reference);
  if (open == contests.size()) {
    return fmt::format("These runs cannot tell {} from any other method by {}.", reference,
                       measure.words);
  }
  return fmt::format(
      "By {}, {} is clearly better than another method in {} of {}, and worse in {}{}",
      measure.words, reference, count_verdicts(contests, Verdict::hurt),
      count_of(contests.size(), "comparison"), count_verdicts(contests, Verdict::helped),
      open_words(open));
}

std::string tally_of(const std::vector<Contest>& contests) {
  const std::size_t helped = count_verdicts(contests, Verdict::helped);
  const std::size_t hurt = count_verdicts(contests, Verdict::hurt);
  const std::size_t open = count_verdicts(contests, Verdict::cannot_tell);
  if (none_tested(contests)) {
    return "One split cannot tell whether the unlabeled rows helped; run more repeats.";
  }
  if (open == contests.size()) {
    return "These runs cannot tell whether the unlabeled rows helped: no method differs clearly "
           "from its supervised counterpart.";
  }
  if (contests.size() == 1)
    return helped > 0 ? "The unlabeled rows helped." : "The unlabeled rows hurt.";
  std::string text =
      fmt::format("The unlabeled rows {} in {} of {} comparisons with a supervised counterpart",
                  helped >= hurt ? "helped" : "hurt", std::max(helped, hurt), contests.size());
  if (std::min(helped, hurt) > 0) {
    text +=
        fmt::format(" and {} in {}", helped >= hurt ? "hurt" : "helped", std::min(helped, hurt));
  }
  return text + open_words(open);
}

std::string contest_words(const Contest& contest, const MeasureInfo& measure) {
  const Estimate& gain = contest.gain->amount;
  return fmt::format("{} on {} with {}, {} {} {} {} (95% interval {} to {})", contest.score->method,
                     contest.score->data, labels_of(*contest.setting),
                     shown(measure, std::abs(gain.value)), gain_unit(measure),
                     gain.value * measure.sign > 0 ? "above" : "below", contest.gain->reference,
                     shown_gain(measure, gain.low), shown_gain(measure, gain.high));
}

void add_extremes(std::vector<std::string>& lines, std::vector<Contest> contests,
                  const MeasureInfo& measure) {
  std::erase_if(contests, [](Contest c) { return c.gain->verdict == Verdict::cannot_tell; });
  if (contests.empty()) return;
  const auto [worst, best] =
      std::ranges::minmax(contests, {}, [](Contest c) { return c.gain->amount.value; });
  if (best.gain->verdict == Verdict::helped) {
    lines.push_back(fmt::format("The largest clear gain: {}.", contest_words(best, measure)));
  }
  if (worst.gain->verdict == Verdict::hurt) {
    lines.push_back(fmt::format("The largest clear loss: {}.", contest_words(worst, measure)));
  }
}

std::string leader_words(const Study& study, std::size_t setting) {
  const Cell* best = study.leader(setting);
  if (best == nullptr) return "";
  const MeasureInfo& measure = study.measure();
  const auto mean = [&](const Cell& cell) {
    return shown(measure, study.mean(cell).value) + (measure.is_fraction() ? "%" : "");
  };
  std::vector<std::string> level;
  for (const Cell& cell : study.cells[setting]) {
    if (cell.score.failed == 0 && mean(cell) == mean(*best)) level.push_back(cell.score.method);
  }
  std::string text =
      fmt::format("With {}, {} {} the {} mean {}, {}", labels_of(study.data.settings[setting]),
                  list_of(level, "and"), level.size() == 1 ? "has" : "share",
                  measure.sign > 0 ? "highest" : "lowest", measure.words, mean(*best));
  const Cell* supervised = study.leader(setting, true);
  if (supervised != nullptr && mean(*supervised) != mean(*best)) {
    text += fmt::format("; the best supervised method, {}, has {}", supervised->score.method,
                        mean(*supervised));
  }
  return text + ".";
}

std::string ranking_words(const Analysis& analysis) {
  const auto& [order, ranking, pairs, differ] = analysis.standings;
  const auto named = [&](std::size_t place) {
    return fmt::format("{} ({})", analysis.manifest().methods[analysis.standings.order[place]].name,
                       fixed(analysis.standings.ranking.mean_ranks[place], 1));
  };
  const std::string text = fmt::format(
      "Across the {} data sets, the best mean ranks belong to {} and {}. {} ({}Friedman test, "
      "{}). ",
      analysis.studies.size(), named(0), named(1),
      ranking.p_value < 0.05 ? "The methods differ by more than chance"
                             : "The differences in rank could be chance",
      ranking.exact ? "exact " : "", p_value(ranking.p_value));
  // The least p-value of n data sets is 2 / 2^n.
  const std::size_t needed = std::lround(std::floor(std::log2(2 * pairs.size() / 0.05))) + 1;
  if (analysis.studies.size() < needed) {
    return text +
           fmt::format("To tell any two of {} methods apart would take at least {} data sets.",
                       order.size(), needed);
  }
  return text + fmt::format("Wilcoxon's test tells {} of {} apart.", arma::accu(differ) / 2,
                            count_of(pairs.size(), "pair"));
}

/// The methods of which `lacks` holds in some cell, as a list in words.
std::string methods_where(
    const Analysis& analysis,
    const std::function<bool(const Study&, const Setting&, const Cell&)>& lacks) {
  std::vector<std::string> names;
  for (const Study& study : analysis.studies) {
    for (std::size_t s = 0; s < study.cells.size(); ++s) {
      for (const Cell& cell : study.cells[s]) {
        if (lacks(study, study.data.settings[s], cell) &&
            std::ranges::count(names, cell.score.method) == 0) {
          names.push_back(cell.score.method);
        }
      }
    }
  }
  return names.empty() ? "" : list_of(names, "and");
}

std::string unfinished_words(const Analysis& analysis) {
  const std::size_t done = analysis.results.runs.size();
  const std::size_t planned = analysis.manifest().job_count();
  if (done == planned) return "";
  const std::string outside = methods_where(analysis, [](auto& study, auto& setting, auto& cell) {
    return study.method(cell).outside && cell.runs.size() < setting.splits;
  });
  return fmt::format(
      "Unfinished: only {} of the {} fits have been run.{}", whole(done), whole(planned),
      outside.empty()
          ? ""
          : " Those of " + outside + " must come from the program that made the others.");
}

std::string unmeasured_words(const Analysis& analysis) {
  const std::string names = methods_where(analysis, [](auto& study, auto& /*setting*/, auto& cell) {
    return cell.score.runs > 0 && std::isnan(study.mean(cell).value);
  });
  if (names.empty()) return "";
  return fmt::format(
      "There is no {} to test or rank for {}: it takes probabilities{}.", analysis.measure().words,
      names, analysis.manifest().measure == Measure::auc ? ", and scored rows of two classes" : "");
}

std::string size_words(const DataRecord& data) {
  return fmt::format(
      "{}{}, {} and {}", count_of(data.rows, "row"),
      data.labeled < data.rows ? fmt::format(" ({} labeled)", whole(data.labeled)) : "",
      data.dimensions > 0 ? count_of(data.dimensions, "feature") : "a graph",
      count_of(data.classes.size(), "class", "classes"));
}

/// What follows "Each method".
std::string design_words(const Study& study) {
  const std::vector<Setting>& settings = study.data.settings;
  const Setting& setting = study.featured();
  const bool same =
      std::ranges::count(settings, setting.splits, &Setting::splits) == std::ssize(settings);
  std::vector<std::string> budgets;
  for (const Setting& it : settings) {
    const auto each = parse_count(it.budget.substr(0, it.budget.find(" per class")));
    const std::string labels = each && it.budget.ends_with("class")
                                   ? count_of(*each, "label") + " per class"
                                   : count_of(std::lround(it.labels), "label");
    budgets.push_back(it.unlabeled_limit
                          ? fmt::format("{} beside {}", labels,
                                        count_of(std::lround(it.unlabeled), "unlabeled row"))
                          : labels);
  }
  std::string scored = "the rows whose labels were hidden from it";
  if (setting.cross_validated)
    scored = "the labeled rows held out in cross-validation with " + setting.budget;
  if (setting.inductive)
    scored = count_of(std::lround(setting.scored), "test row") + " that it never saw";
  return fmt::format("was fitted on the same {}{} ({}), and scored on {}",
                     same ? count_of(setting.splits, "split") : "splits",
                     settings.size() > 1 ? " of each budget" : "", list_of(budgets, "and"), scored);
}

/// Data sets of one design share a sentence.
std::string designs_words(const Analysis& analysis) {
  std::vector<std::pair<std::string, std::vector<std::string>>> designs;
  for (const Study& study : analysis.studies) {
    const std::string design = design_words(study);
    auto found = std::ranges::find(designs, design, [](auto& it) { return it.first; });
    if (found == designs.end()) found = designs.insert(found, {design, {}});
    found->second.push_back(study.data.name);
  }
  if (designs.size() == 1) return fmt::format("Each method {}. ", designs.front().first);
  std::string text;
  for (const auto& [design, names] : designs)
    text += fmt::format("On {}, each method {}. ", list_of(names, "and"), design);
  return text;
}

std::string tests_words(const Analysis& analysis) {
  const Manifest& manifest = analysis.manifest();
  std::string text = fmt::format(
      "We report the mean {} over the splits{}, with a 95% interval that counts {}.",
      analysis.measure().words, manifest.weighted_scores ? ", each row counted by its weight" : "",
      manifest.format == 1 ? "only which rows were labeled"
                           : "both which rows were labeled and which were scored");
  std::vector<std::string> rivals;
  if (manifest.reference) rivals.push_back(manifest.methods[*manifest.reference].name);
  if (!contests_of(analysis, false).empty()) rivals.emplace_back("their supervised counterparts");
  if (!rivals.empty()) {
    text += fmt::format(
        " Methods were compared with {} by two-sided paired t tests that count the same, at the 5% "
        "level after Holm's correction{}.",
        list_of(rivals, "and with"),
        rivals.size() > 1 ? " within each of the two sets of tests" : "");
  }
  if (analysis.standings.order.empty()) return text;
  return text + fmt::format(
                    " Across the data sets, methods were ranked by their mean over the budgets, "
                    "and compared by "
                    "Friedman's test ({}) and, in pairs, by Wilcoxon's signed-rank test with "
                    "Holm's correction.",
                    analysis.standings.ranking.exact ? "exact" : "chi-squared approximation");
}

}  // namespace

std::string labels_of(const Setting& setting) {
  std::string labels = count_of(std::lround(setting.labels), "label");
  if (!setting.unlabeled_limit) return labels;
  return labels + " and " + count_of(std::lround(setting.unlabeled), "unlabeled row");
}

std::vector<std::string> findings(const Analysis& analysis) {
  std::vector<std::string> lines;
  const std::vector<Run>& runs = analysis.results.runs;
  lines.push_back(unfinished_words(analysis));
  const std::vector<Contest> rivals = contests_of(analysis, true);
  const std::vector<Contest> contests = contests_of(analysis, false);
  if (!rivals.empty()) lines.push_back(reference_tally(rivals, analysis.measure()));
  if (!contests.empty()) lines.push_back(tally_of(contests));
  if (analysis.manifest().format == 1) {
    lines.emplace_back(
        "These results are of format 1. Their intervals and verdicts leave out the chance "
        "of which rows were scored, and are too sure; run the experiment again.");
  }
  if (!analysis.standings.order.empty()) lines.push_back(ranking_words(analysis));
  if (analysis.studies.size() == 1) lines.push_back(leaders_of(analysis.studies.front()));
  add_extremes(lines, analysis.manifest().reference ? rivals : contests, analysis.measure());
  lines.push_back(unmeasured_words(analysis));

  const auto failed = [](const Run& run) { return !run.metrics; };
  if (const auto first = std::ranges::find_if(runs, failed); first != runs.end()) {
    lines.push_back(fmt::format("{} of the {} fits failed. The first was of {}: {}",
                                whole(std::ranges::count_if(runs, failed)), whole(runs.size()),
                                analysis.manifest().methods[first->job.method].name, first->error));
  }
  std::erase(lines, "");
  for (std::string& line : lines) line = printable(line);
  return lines;
}

std::string protocol_of(const Study& study) {
  return fmt::format("{}. Each method {}.", size_words(study.data), design_words(study));
}

std::string protocol_of(const Analysis& analysis) {
  const Manifest& manifest = analysis.manifest();
  std::vector<std::string> methods, outside, data;
  for (const MethodRecord& method : manifest.methods) {
    methods.push_back(method.name);
    if (method.outside) outside.push_back(method.name);
  }
  for (const DataRecord& it : manifest.data) {
    data.push_back(fmt::format("{} ({})", it.name, size_words(it)));
  }
  std::string text = fmt::format("We evaluated {} on {}, with semisup {} and the seed {}. {}",
                                 list_of(methods, "and"), list_of(data, "and"), manifest.version,
                                 manifest.seed, designs_words(analysis));
  if (!outside.empty())
    text += fmt::format("{} ran outside semisup, without its preparation of the features. ",
                        list_of(outside, "and"));
  const auto failed =
      std::ranges::count_if(analysis.results.runs, [](const Run& run) { return !run.metrics; });
  if (failed > 0) {
    text += fmt::format(
        "Of the {} fits, {} failed; means and paired tests leave them out{}. ",
        whole(analysis.results.runs.size()), whole(failed),
        analysis.standings.order.empty() ? "" : ", and ranks count them as the worst possible");
  }
  return printable(text + tests_words(analysis));
}

std::string leaders_of(const Study& study) {
  std::string scarce = leader_words(study, 0);
  if (study.cells.size() == 1) return scarce;
  return std::string(trim(scarce + " " + leader_words(study, study.cells.size() - 1)));
}

std::vector<std::string> reading_notes(const Analysis& analysis) {
  return {
      fmt::format(
          "Bands, bars and ± are 95% intervals of a mean over the splits. They cover the luck of "
          "which rows were labeled{}. A single split varies more than its mean does.",
          analysis.manifest().format == 1 ? ""
                                          : " and which were scored, so more repeats narrow them "
                                            "only as far as the rows allow"),
      fmt::format("A gain is how much better a method's {} is than another's on the same split. It "
                  "is clear if a "
                  "paired t test stays below 0.05 after Holm's correction for all the comparisons "
                  "of its kind in this report. The intervals are not corrected.",
                  analysis.measure().words),
      "The best method was picked on the rows that scored it, so its figure is a little "
      "optimistic."};
}

}  // namespace semisup::report
