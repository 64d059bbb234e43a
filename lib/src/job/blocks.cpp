#include <algorithm>

#include <map>
#include "advice/decisions.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "data/training_rows.hpp"
#include "job/job.hpp"

namespace semisup {
namespace {

/// The model's answers, but the fit's own for the rows that it saw.
Fit answers_for_block(const Job& job, const Dataset& block, const Context& context) {
  Fit part = new_answers(job.saved, block.problem, quiet(context));
  const arma::uvec& sampled = job.input.data.row_numbers;
  const std::size_t first = block.row_numbers.front();
  const std::size_t begin = std::ranges::lower_bound(sampled, first) - sampled.begin();
  std::vector<arma::uword> unreached;
  for (std::size_t i = begin; i < sampled.n_elem && sampled[i] <= block.row_numbers.back(); ++i) {
    part.probabilities.col(sampled[i] - first) = job.fit.probabilities.col(i);
    if (std::ranges::binary_search(job.fit.unreached, i)) unreached.push_back(sampled[i] - first);
  }
  part.unreached = unreached;
  return part;
}

void count_answers(const Predictions& answers, const Labels& hidden, Tally& tally) {
  for (std::size_t row = 0; row < answers.status.size(); ++row) {
    const Label label = answers.predicted[row];
    const Status status = answers.status[row];
    if (status == Status::given) continue;
    if (label) ++tally.counts[*label];
    tally.unsure += status == Status::unsure ? 1 : 0;
    tally.unfamiliar += status == Status::unfamiliar ? 1 : 0;
    tally.blank += status == Status::blank ? 1 : 0;
    if (row >= hidden.rows() || !hidden[row]) continue;
    ++tally.hidden;
    tally.answered += label ? 1 : 0;
    tally.right += label == hidden[row] ? 1 : 0;
  }
}

void sum_over_team(Tally& tally, const Team& team) {
  std::vector<std::size_t*> parts{&tally.unsure, &tally.unfamiliar, &tally.blank,
                                  &tally.hidden, &tally.answered,   &tally.right};
  std::vector<double> sums(tally.counts.begin(), tally.counts.end());
  for (const std::size_t* part : parts) sums.push_back(*part);
  team.sum(sums);
  auto sum = sums.begin();
  for (arma::uword& count : tally.counts) count = *sum++;
  for (std::size_t* part : parts) *part = *sum++;
}

/// Makes `mean` that of its rows and of a block's, which are `share` of both.
template <class Item>
void merge_means(std::vector<Item>& mean, const std::vector<Item>& block, double share,
                 std::string Item::* name) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    mean[i].value *= 1 - share;
    places[mean[i].*name] = i;
  }
  for (const Item& item : block) {
    const auto [place, is_new] = places.try_emplace(item.*name, mean.size());
    if (is_new) mean.emplace_back(item).value = 0;
    Item& own = mean[place->second];
    own.value += share * item.value;
    if constexpr (std::is_same_v<Item, Importance>) {
      const std::size_t most = std::max(own.words.size(), item.words.size());
      merge_means(own.words, item.words, share, &Importance::Word::text);
      own.words.resize(most);
    }
  }
  std::ranges::stable_sort(mean, std::greater{}, &Item::value);
}

void add_block_warnings(const Dataset& block, const Dataset& sample, Remarks& warnings) {
  // Each block may repeat a warning in slightly other words.
  constexpr std::size_t most = 10;
  for (const Remark& warning : block.warnings) {
    const bool said =
        std::ranges::count(warnings, warning) + std::ranges::count(sample.warnings, warning) > 0;
    if (!said && warnings.size() < most) warnings.push_back(warning);
  }
}

}  // namespace

Labels take_labels(Dataset& rows, const Schema& model) {
  rows.schema.classes = model.classes;
  const std::size_t count = std::max(rows.problem.features.rows(), rows.problem.votes.rows());
  return std::exchange(rows.problem.labels, {std::vector<Label>(count), model.classes.size()});
}

Fit new_answers(const SavedModel& saved, const Problem& rows, const Context& context) {
  Fit answers = answers_of(*saved.model, rows.features, rows.votes, context);
  // Without features there is no pipeline's model to hold a promised precision.
  if (saved.model->dimensions() == 0) answers.summary.assessment = saved.assessment;
  return answers;
}

Tally answer_blocks(const Job& job, const Answers::Take& take, bool append, bool explain,
                    const Context& context) {
  job.require_model();
  const SavedModel& saved = job.saved;
  Tally tally{.counts = arma::uvec(saved.model->classes())};
  std::size_t done = 0;
  const auto answer = [&](const Dataset& block, const Fit& fit, const Labels& hidden) {
    Predictions answers = decide_rows(block, fit, job.min_confidence);
    done += answers.status.size();
    if (explain) {
      Explanation why = semisup::explain(*saved.model, block, answers, saved.examples, context);
      answers.reasons = std::move(why.reasons);
      merge_means(tally.importance, why.importance, 1.0 * answers.status.size() / done,
                  &Importance::name);
    }
    count_answers(answers, hidden, tally);
    add_block_warnings(block, job.input.data, tally.warnings);
    take(answers, block);
  };

  const Team& team = team_of(job.host);
  if (job.input.road == Road::memory) {
    answer(job.input.data, job.fit, job.hidden);
  } else {
    ReadOptions reading = job.reading;
    reading.keep_cells = append;
    const std::unique_ptr<StoredRows> stored = open_stored(job.files, reading, team, context);
    const auto changed = [&] { fail("{} changed while it was being read", job.files[0].string()); };
    if (!stored) changed();
    const Block share = share_of(job.input.rows, team);
    stored->for_each_block(saved.schema, job.rows_at_once, [&](Dataset& block) {
      const Block rows{share.begin + done, share.begin + done + block.problem.features.rows()};
      report_progress(context, {"predicting", done, std::max(done, share.size())});
      block.row_numbers = arma::regspace<arma::uvec>(rows.begin, rows.last());
      const Labels in_file = take_labels(block, saved.schema);
      if (job.learner) block.problem.labels = job.labels.of(rows, saved.model->classes());
      answer(block, answers_for_block(job, block, context), job.learner ? Labels() : in_file);
    });
    if (job.learner && done != share.size()) changed();
    sum_over_team(tally, team);
  }
  // A fit has warned of its own groups.
  if (!job.learner && tally.unfamiliar > 0) {
    tally.warnings.push_back(remark(Topic::unfamiliar,
                                    "{} unlike all that were labeled, and marked unfamiliar",
                                    count_of(tally.unfamiliar, "row is", "rows are")));
  }
  return tally;
}

}  // namespace semisup
