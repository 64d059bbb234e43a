#include "report/sentences.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/words.hpp"

namespace semisup::report {
namespace {

/// A method against its counterpart, in one setting.
struct Contest {
  const Setting* setting;
  const Score* score;

  const Gain& gain() const { return *score->gain; }
};

std::vector<Contest> contests_of(const Analysis& analysis) {
  std::vector<Contest> all;
  for (const Study& study : analysis.studies) {
    for (std::size_t s = 0; s < study.cells.size(); ++s) {
      for (const auto& [method, runs, score] : study.cells[s]) {
        if (score.gain && score.unlabeled > 0 && !std::isnan(score.gain->accuracy.value)) {
          all.push_back({&study.data.settings[s], &score});
        }
      }
    }
  }
  return all;
}

std::string tally_of(const std::vector<Contest>& contests) {
  const auto count = [&](Verdict verdict) -> std::size_t {
    return std::ranges::count(contests, verdict, [](Contest c) { return c.gain().verdict; });
  };
  const std::size_t helped = count(Verdict::helped);
  const std::size_t hurt = count(Verdict::hurt);
  const std::size_t open = count(Verdict::cannot_tell);
  if (std::ranges::all_of(contests, [](Contest c) { return std::isnan(c.gain().p_value); })) {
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
  if (open > 0) text += fmt::format("; {} {} too close to call", open, open == 1 ? "is" : "are");
  return text + ".";
}

std::string contest_words(const Contest& contest) {
  const Estimate& gain = contest.gain().accuracy;
  return fmt::format("{} on {} with {}, {} points {} {} (95% interval {} to {})",
                     contest.score->method, contest.score->data, labels_of(*contest.setting),
                     percent(std::abs(gain.value)), gain.value > 0 ? "above" : "below",
                     contest.gain().counterpart, points(gain.low), points(gain.high));
}

void add_extremes(std::vector<std::string>& lines, std::vector<Contest> contests) {
  std::erase_if(contests, [](Contest c) { return c.gain().verdict == Verdict::cannot_tell; });
  if (contests.empty()) return;
  const auto [worst, best] =
      std::ranges::minmax(contests, {}, [](Contest c) { return c.gain().accuracy.value; });
  if (best.gain().verdict == Verdict::helped) {
    lines.push_back(fmt::format("The largest clear gain: {}.", contest_words(best)));
  }
  if (worst.gain().verdict == Verdict::hurt) {
    lines.push_back(fmt::format("The largest clear loss: {}.", contest_words(worst)));
  }
}

/// The most accurate among the cells with no failed fit; null if there is none.
const Cell* leader_of(const Study& study, const std::vector<Cell>& row, bool supervised_only) {
  const Cell* best = nullptr;
  for (const Cell& cell : row) {
    if (cell.score.runs == 0 || cell.score.failed > 0) continue;
    if (supervised_only && study.method(cell).counterpart) continue;
    if (best == nullptr || cell.score.accuracy.value > best->score.accuracy.value) best = &cell;
  }
  return best;
}

std::string leader_words(const Study& study, std::size_t setting) {
  const Cell* best = leader_of(study, study.cells[setting], false);
  if (best == nullptr) return "";
  const auto accuracy = [](const Cell& cell) { return percent(cell.score.accuracy.value); };
  std::vector<std::string> level;
  for (const Cell& cell : study.cells[setting]) {
    if (cell.score.failed == 0 && accuracy(cell) == accuracy(*best))
      level.push_back(cell.score.method);
  }
  std::string text = fmt::format("With {}, {} {} the highest mean accuracy, {}%",
                                 labels_of(study.data.settings[setting]), list_of(level, "and"),
                                 level.size() == 1 ? "has" : "share", accuracy(*best));
  const Cell* supervised = leader_of(study, study.cells[setting], true);
  if (supervised != nullptr && accuracy(*supervised) != accuracy(*best)) {
    text += fmt::format("; the best supervised method, {}, has {}%", supervised->score.method,
                        accuracy(*supervised));
  }
  return text + ".";
}

std::string ranking_words(const Analysis& analysis) {
  const Ranking& ranking = analysis.ranking;
  const std::vector<std::size_t> order = analysis.ranked();
  const auto named = [&](std::size_t m) {
    return fmt::format("{} ({})", analysis.manifest().methods[m].name,
                       fixed(ranking.mean_ranks[m], 1));
  };
  return fmt::format(
      "Across the {} data sets, the best mean ranks belong to {} and {}. {} (Friedman test, {}).",
      analysis.studies.size(), named(order[0]), named(order[1]),
      ranking.p_value < 0.05 ? "The methods differ by more than chance"
                             : "The differences in rank could be chance",
      p_value(ranking.p_value));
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
  const std::size_t planned = analysis.manifest().job_count();
  if (runs.size() < planned) {
    lines.push_back(fmt::format("Unfinished: only {} of the {} fits have been run.",
                                whole(runs.size()), whole(planned)));
  }
  const std::vector<Contest> contests = contests_of(analysis);
  if (!contests.empty()) lines.push_back(tally_of(contests));
  if (analysis.ranked().size() > 1) lines.push_back(ranking_words(analysis));
  if (analysis.studies.size() == 1) lines.push_back(leaders_of(analysis.studies.front()));
  add_extremes(lines, contests);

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
  const DataRecord& data = study.data;
  const Setting& setting = study.featured();
  const bool same = std::ranges::count(data.settings, setting.splits, &Setting::splits) ==
                    std::ssize(data.settings);
  std::string scored = "the rows whose labels were hidden from it";
  if (setting.cross_validated) scored = "labeled rows held out in cross-validation";
  if (study.manifest.test_fraction > 0) {
    scored = count_of(std::lround(setting.scored), "test row") + " that it never saw";
  }
  return fmt::format(
      "{}{}, {} and {}. Each method was fitted on the same {}{}, and scored on {}.",
      count_of(data.rows, "row"),
      data.labeled < data.rows ? fmt::format(" ({} labeled)", whole(data.labeled)) : "",
      data.dimensions > 0 ? count_of(data.dimensions, "feature") : "a graph",
      count_of(data.classes.size(), "class", "classes"),
      same ? count_of(setting.splits, "split") : "splits",
      data.settings.size() > 1 ? " of each budget" : "", scored);
}

std::string leaders_of(const Study& study) {
  std::string scarce = leader_words(study, 0);
  if (study.cells.size() == 1) return scarce;
  return std::string(trim(scarce + " " + leader_words(study, study.cells.size() - 1)));
}

std::vector<std::string> reading_notes(const Analysis& analysis) {
  std::vector<std::string> notes{
      "Bands, bars and ± are 95% intervals of a mean over the splits. They cover the luck of "
      "which rows were drawn from this data set, not what another sample of data would give. "
      "A single split varies more than its mean does.",
      "A gain is a method's accuracy less its supervised counterpart's on the same split. "
      "It is clear if a paired t test stays below 0.05 after Holm's correction for all the "
      "comparisons in this report. The intervals are not corrected.",
      "The best method was picked on the rows that scored it, so its figure is a little "
      "optimistic."};
  if (std::ranges::any_of(analysis.studies,
                          [](const Study& s) { return s.featured().cross_validated; })) {
    notes.emplace_back(
        "The splits of a cross-validation share most of their labels, so its intervals and tests "
        "are widened as Nadeau and Bengio propose.");
  }
  return notes;
}

}  // namespace semisup::report
