// Occlusion (Robnik-Šikonja and Kononenko 2008): a cell matters as far as the model's answer
// changes without it. That needs nothing but predictions, so it works for any model. To try every
// cell of every row would cost too much, so a cheap guess picks the cells to try.

#include <algorithm>
#include <cmath>
#include <map>
#include <semisup/explanation.hpp>
#include <span>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/cast_votes.hpp"
#include "data/column_statistics.hpp"
#include "explanation/cells.hpp"
#include "explanation/examples.hpp"

namespace semisup {
namespace {

/// The predictions that are spent on ranking the columns, and at least as many on the reasons.
constexpr std::size_t prediction_budget = 4000;
constexpr std::size_t cells_named = 3;

/// A row without one of its cells.
struct Removal {
  std::size_t row;
  Cell cell;
  /// The probability that moves to other classes.
  double change = 0;
  /// How far the log-odds of the row's answer fall. They still show it where it is nearly sure.
  double drop = 0;
};

double log_odds(arma::vec probabilities, std::size_t k) {
  constexpr double least = 1e-300;
  const double own = std::exchange(probabilities[k], 0);
  return std::log(own + least) - std::log(arma::accu(probabilities) + least);
}

class Explainer {
 public:
  Explainer(const Model& model, const Dataset& data, const Predictions& predictions,
            const Context& context)
      : model_(model),
        features_(data.problem.features),
        context_(context),
        statistics_(column_statistics(features_, context)),
        layout_(data.schema, features_,
                model.accepts_missing()
                    ? arma::vec(model.dimensions(), arma::fill::value(arma::datum::nan))
                    : statistics_.mean),
        // A graph's answers for its own rows differ a little from those for new rows like them.
        whole_(data.problem.labels.labeled_rows().empty() && data.problem.votes.empty()
                   ? predictions.probabilities
                   : model.predict(features_, context)),
        answers_(arma::index_max(predictions.probabilities, 0).t()) {
    for (std::size_t row = 0; row < answers_.n_elem; ++row) {
      answers_[row] = predictions.predicted[row].value_or(answers_[row]);
    }
  }

  const arma::uvec& answers() const { return answers_; }

  Explanation explain() {
    Explanation result{.importance = rank_columns()};
    learn_class_means();
    const Blocks blocks{features_.rows(), 4096};
    for (std::size_t b = 0; b < blocks.count(); ++b) {
      report_progress(context_, {"explaining", b, blocks.count()});
      std::vector<Removal> removals;
      for (std::size_t row = blocks[b].begin; row < blocks[b].end; ++row) {
        for (const Cell& cell : promising_cells(row, result.importance))
          removals.push_back({row, cell});
      }
      measure(removals);
      result.reasons.resize(blocks[b].end);
      add_reasons(removals, result.reasons);
    }
    add_words(result.importance);
    std::ranges::stable_sort(result.importance, std::greater{}, &Importance::value);
    return result;
  }

 private:
  void measure(std::span<Removal> removals) const {
    // Few enough that wide rows take little memory.
    const std::size_t width = features_.is_sparse() ? 1 : features_.dimensions();
    const Blocks blocks{removals.size(), std::clamp<std::size_t>(4'000'000 / width, 1, 16'384)};
    for (std::size_t b = 0; b < blocks.count(); ++b) {
      const std::span<Removal> some = removals.subspan(blocks[b].begin, blocks[b].size());
      std::vector<RowEntries> rows;
      for (const Removal& removal : some) {
        rows.push_back(layout_.without(entries_of(features_, removal.row), removal.cell));
      }
      const arma::mat after = model_.predict(
          features_of(rows, features_.dimensions(), features_.is_sparse()), quiet(context_));
      for (std::size_t i = 0; i < some.size(); ++i) {
        const arma::vec before = whole_.col(some[i].row);
        const std::size_t k = answers_[some[i].row];
        some[i].change = arma::accu(arma::abs(after.col(i) - before)) / 2;
        some[i].drop = log_odds(before, k) - log_odds(after.col(i), k);
      }
    }
  }

  /// In the input's order, from a sample of the rows.
  std::vector<Importance> rank_columns() const {
    const std::size_t wanted =
        std::clamp<std::size_t>(prediction_budget / layout_.columns(), 16, 500);
    const arma::uvec rows = Random(context_.seed, "importance").sample(features_.rows(), wanted);
    std::vector<Importance> importance;
    std::vector<Removal> removals;
    for (std::size_t column = 0; column < layout_.columns(); ++column) {
      importance.push_back({layout_.name(column)});
      for (const std::size_t row : rows) removals.push_back({row, {column}});
    }
    measure(removals);
    for (const Removal& removal : removals)
      importance[removal.cell.column].value += removal.change / rows.n_elem;
    return importance;
  }

  void learn_class_means() {
    for (std::size_t k = 0; k < model_.classes(); ++k) {
      class_sizes_.push_back(arma::accu(answers_ == k));
      const arma::uvec rows = arma::find(answers_ == k, 2000);
      class_means_.push_back(
          rows.empty() ? arma::sp_vec()
                       : arma::sp_vec(column_statistics(features_.select(rows), context_).mean));
    }
  }

  /// Above 0 if the cell differs from the mean in the way that the rows with this answer do.
  double agreement(const RowEntries& entries, const Cell& cell, std::size_t k) const {
    double sum = 0;
    for (const std::size_t j : layout_.features_of(cell)) {
      const auto found = std::ranges::lower_bound(entries, j, {}, &RowEntries::value_type::first);
      const double value = found != entries.end() && found->first == j ? found->second : 0;
      const double deviation = std::sqrt(statistics_.variance[j]);
      if (deviation == 0 || std::isnan(value)) continue;
      const double own = std::clamp((value - statistics_.mean[j]) / deviation, -2.0, 2.0);
      sum += own * (class_means_[k][j] - statistics_.mean[j]) / deviation;
    }
    return sum;
  }

  /// Any common word, such as "the", tips some answers. But it speaks for a class only if that has
  /// at least twice as much of it as the other rows do. Few rows cannot show that it does not.
  bool is_common_word(const Cell& cell, std::size_t k) const {
    constexpr double fewest_rows = 30;
    const double own_rows = class_sizes_[k];
    const double other_rows = features_.rows() - own_rows;
    if (!cell.word || std::min(own_rows, other_rows) < fewest_rows) return false;
    const double own = class_means_[k][*cell.word];
    const double others =
        (features_.rows() * statistics_.mean[*cell.word] - own_rows * own) / other_rows;
    return std::abs(own) < 2 * std::abs(others);
  }

  /// All of the row's cells if there are few rows; else the few that look weightiest.
  std::vector<Cell> promising_cells(std::size_t row,
                                    const std::vector<Importance>& importance) const {
    const std::size_t wanted = std::max(cells_named, prediction_budget / features_.rows());
    const RowEntries entries = entries_of(features_, row);
    std::vector<Cell> cells = layout_.cells_of(entries);
    std::erase_if(cells, [&](const Cell& cell) { return is_common_word(cell, answers_[row]); });
    if (cells.size() <= wanted) return cells;
    arma::vec promise(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const double agrees = agreement(entries, cells[i], answers_[row]);
      // The agreement grows with a column's importance too, so that enters by its root.
      promise[i] =
          std::sqrt(importance[cells[i].column].value) * std::log1p(arma::trunc_exp(2 * agrees));
    }
    const arma::uvec order = arma::stable_sort_index(promise, "descend");
    std::vector<Cell> best;
    for (const std::size_t i : order.head(wanted)) best.push_back(cells[i]);
    return best;
  }

  void add_reasons(std::vector<Removal>& removals, std::vector<std::string>& reasons) {
    std::ranges::stable_sort(removals, {},
                             [](const Removal& it) { return std::pair(it.row, -it.drop); });
    for (std::size_t first = 0, i = 0; i < removals.size(); ++i) {
      const auto& [row, cell, change, drop] = removals[i];
      if (row != removals[first].row) first = i;
      if (drop <= 1e-6) continue;
      if (cell.word) word_changes_[{cell.column, *cell.word}][answers_[row]] += change;
      // A cell that weighs next to nothing beside the first would only mislead.
      if (i - first >= cells_named || drop < removals[first].drop / 10) continue;
      reasons[row] += (i > first ? ", " : "") + layout_.describe(entries_of(features_, row), cell);
    }
  }

  void add_words(std::vector<Importance>& importance) const {
    constexpr std::size_t most_words = 20;
    for (const auto& [place, by_class] : word_changes_) {
      const auto [k, change] =
          *std::ranges::max_element(by_class, {}, [](const auto& it) { return it.second; });
      importance[place.first].words.push_back(
          {layout_.word_text({place.first, place.second}), k, change / features_.rows()});
    }
    for (Importance& column : importance) {
      std::ranges::stable_sort(column.words, std::greater{}, &Importance::Word::value);
      column.words.resize(std::min(most_words, column.words.size()));
    }
  }

  const Model& model_;
  const Features& features_;
  const Context& context_;
  const ColumnStatistics& statistics_;
  CellLayout layout_;
  /// The model's probabilities with nothing removed.
  arma::mat whole_;
  arma::uvec answers_;
  /// Of the rows with each answer.
  std::vector<arma::sp_vec> class_means_;
  std::vector<std::size_t> class_sizes_;
  /// For a column and a word, the summed change of the rows with each answer.
  std::map<std::pair<std::size_t, std::size_t>, std::map<std::size_t, double>> word_changes_;
};

/// Who voted for a row's answer, and who against it.
std::string votes_in_words(const Votes& votes, std::size_t row, std::size_t answer) {
  std::vector<std::string> backers;
  std::vector<std::string> others;
  for_each_vote(votes, row, [&](const Vote& vote) {
    const bool backs = vote.likeliest_entry() % votes.classes() == answer;
    (backs ? backers : others).push_back(votes.names()[vote.source]);
  });
  const auto named = [](const std::vector<std::string>& names) {
    return names.size() > 3 ? count_of(names.size(), "source") : list_of(names, "and");
  };
  if (backers.empty()) return others.empty() ? "" : "against the vote of " + named(others);
  return "voted by " + named(backers) + (others.empty() ? "" : ", but not by " + named(others));
}

void add_votes_to_reasons(const Votes& votes, const Predictions& predictions,
                          std::vector<std::string>& reasons) {
  for (std::size_t row = 0; row < votes.rows(); ++row) {
    const std::string own = votes_in_words(
        votes, row,
        predictions.predicted[row].value_or(predictions.probabilities.col(row).index_max()));
    reasons[row] = own + (own.empty() || reasons[row].empty() ? "" : "; ") + reasons[row];
    if (predictions.status[row] == Status::blank) reasons[row] = "nothing to go by";
  }
}

}  // namespace

Explanation explain(const Model& model, const Dataset& data, const Predictions& predictions,
                    const Examples& examples, const Context& context) {
  const Features& features = data.problem.features;
  const Votes& votes = data.problem.votes;
  if (model.dimensions() == 0 && votes.empty())
    fail("reasons need features, and there is only a graph");
  const std::size_t rows = model.dimensions() == 0 ? votes.rows() : features.rows();
  if (features.dimensions() != model.dimensions() || predictions.status.size() != rows ||
      predictions.predicted.size() != rows || (!votes.empty() && votes.rows() != rows) ||
      arma::size(predictions.probabilities) != arma::size(model.classes(), rows)) {
    fail("the predictions are not of this model and this data");
  }
  if (model.dimensions() == 0) {
    Explanation result;
    result.reasons.resize(rows);
    add_votes_to_reasons(votes, predictions, result.reasons);
    return result;
  }
  check_examples(examples, model);
  if (features.rows() == 0) return {};
  const SerialBlas serial_blas;
  Explainer explainer(model, data, predictions, context);
  Explanation result = explainer.explain();
  const std::vector<std::string> likes =
      likenesses(model, data, explainer.answers(), examples, context);
  for (std::size_t row = 0; row < likes.size(); ++row) {
    std::string& reason = result.reasons[row];
    const Status status = predictions.status[row];
    const std::string last = status == Status::unfamiliar ? "unlike all labeled rows" : likes[row];
    reason += (reason.empty() || last.empty() ? "" : "; ") + last;
    if (status == Status::unreached) reason = "no path leads to a label";
    if (status == Status::blank) reason = "nothing to go by";
  }
  add_votes_to_reasons(votes, predictions, result.reasons);
  return result;
}

}  // namespace semisup
