#include "reading/vote_reader.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/cast_votes.hpp"
#include "joins/markers.hpp"
#include "joins/vote_names.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// By how much probabilities may miss 1 through rounding.
constexpr double rounded_sum_slack = 0.05;

bool names_probability(std::string_view name) {
  return name.size() > 2 && (name.starts_with("p_") || name.starts_with("P_"));
}

/// A table's votes as they are written.
class WrittenVotes {
 public:
  WrittenVotes(Table& table, const Schema& schema, const ReadOptions& options)
      : table_(table), sources_(schema.sources), blanks_(markers(schema, options), schema.literal) {
    for (std::size_t s = 0; s < sources_.size(); ++s) find_columns(s);
    if (guesses_.empty() && shares_.empty()) return;
    table.for_each_row([&](const Row& row) {
      for (const auto& [source, column] : guesses_) read_guess(row, source, column);
      if (!shares_.empty()) read_shares(row);
      ++rows_;
    });
    spellings_.cells = rows_ * guesses_.size();
  }

  const VoteSpellings& spellings() const { return spellings_; }
  const std::vector<std::string>& absent() const { return absent_; }
  /// The markers of no opinion that occur.
  const std::set<std::string>& markers_met() const { return markers_met_; }

  /// Refuses a column of prose, and one whose classes no label and no other source has.
  void check_sources(const VoteMeanings& meanings, const arma::uvec& label_counts) const {
    struct SourceTally {
      std::size_t answers = 0;
      std::vector<Code> strays{};
      std::set<std::size_t> classes{};
    };
    std::vector<SourceTally> tallies(sources_.size());
    std::vector<bool> declines;
    declines.reserve(spellings_.texts.size());
    for (const std::string& text : spellings_.texts)
      declines.push_back(declines_to_vote(text) || may_be_marker(text));
    for (const Cell& cell : cells_) {
      SourceTally& tally = tallies[cell.source];
      const Label label = meanings.labels[cell.spelling];
      if (label) tally.classes.insert(*label);
      if (!label && !declines[cell.spelling]) tally.strays.push_back(cell.spelling);
      tally.answers += label || !declines[cell.spelling] ? 1 : 0;
    }
    arma::uvec users(meanings.classes.size());
    for (const SourceTally& tally : tallies) {
      for (const std::size_t k : tally.classes) ++users[k];
    }
    const bool labels_tell = arma::accu(label_counts > 0) > 1;
    const bool labels_met = arma::any(users > 0 && label_counts > 0);
    for (std::size_t s = 0; s < tallies.size(); ++s) {
      const auto& [answers, strays, classes] = tallies[s];
      if (2 * strays.size() > answers && strays.size() >= std::min<std::size_t>(5, rows_)) {
        fail("{}, column {}: a vote must name a class, but most of these do not: {}", table_.file(),
             excerpt(sources_[s].name), excerpts(texts_in(strays)));
      }
      const auto is_shared = [&](std::size_t k) { return users[k] > 1 || label_counts[k] > 0; };
      const bool apart = classes.size() > 1 && std::ranges::none_of(classes, is_shared) &&
                         arma::accu(users > 0) > classes.size();
      const bool foreign = apart || (labels_tell && !labels_met);
      if (classes.empty() || !foreign) continue;
      std::vector<std::string> own;
      std::vector<std::string> others;
      for (std::size_t k = 0; k < users.n_elem; ++k)
        (classes.contains(k) ? own : others).push_back(meanings.classes[k]);
      fail("{}, column {}: its votes are {}, but the classes are {}; spell them alike",
           table_.file(), excerpt(sources_[s].name), excerpts(own), excerpts(others));
    }
  }

  /// Sets the votes, and tells of those that name no class.
  void give_to(const VoteMeanings& meanings, Dataset& data) const {
    if (rows_ != data.problem.labels.rows()) {
      fail("{} has votes on {}, but there are {}", table_.file(), count_of(rows_, "row"),
           data.problem.labels.rows());
    }
    const std::size_t classes = meanings.classes.size();
    std::vector<arma::uword> places;
    std::vector<double> values;
    const auto add = [&](const Cell& cell, std::size_t label, double share) {
      places.insert(places.end(), {cell.source * classes + label, cell.row});
      values.push_back(share);
    };
    std::vector<Code> strays;
    for (std::size_t i = 0; i < cells_.size();) {
      const Cell& cell = cells_[i];
      if (sources_[cell.source].columns.empty()) {
        const Label label = meanings.labels[cell.spelling];
        label ? add(cell, *label, 1) : strays.push_back(cell.spelling);
        ++i;
        continue;
      }
      const arma::vec shares = probabilities({&cell, shares_.size()}, meanings);
      for (const std::size_t k : arma::find(shares).eval()) add(cell, k, shares[k]);
      i += shares_.size();
    }
    std::vector<std::string> names;
    std::ranges::transform(sources_, std::back_inserter(names), &VoteSource::name);
    data.problem.votes = {arma::sp_mat(arma::umat(places.data(), 2, values.size()),
                                       arma::vec(values), names.size() * classes, rows_),
                          names};
    if (strays.empty()) return;
    const std::vector<std::string> texts = texts_in(strays);
    data.notes.push_back(remark(Topic::mended, "took {} as no opinion, for naming no class: {}",
                                count_of(strays.size(), "vote"), excerpts(texts)));
  }

 private:
  struct Cell {
    std::size_t row;
    std::size_t source;
    Code spelling;
    double share;
  };

  static std::vector<std::string> markers(const Schema& schema, const ReadOptions& options) {
    std::vector<std::string> all = schema.missing;
    for (const auto* more : {&options.missing, &options.unlabeled})
      all.insert(all.end(), more->begin(), more->end());
    return all;
  }

  void find_columns(std::size_t s) {
    const auto& [name, columns] = sources_[s];
    const auto is_there = [&](const std::string& own) { return table_.find(own).has_value(); };
    if (columns.empty() && is_there(name)) {
      guesses_.emplace_back(s, *table_.find(name));
    } else if (std::ranges::any_of(columns, is_there)) {
      share_source_ = s;
      for (const std::string& own : columns) {
        shares_.emplace_back(code_of(std::string_view(own).substr(2)),
                             table_.require(own, "votes"));
        spellings_.sure[shares_.back().first] = true;
      }
    } else {
      absent_.push_back(name);
    }
  }

  Code code_of(std::string_view text) {
    const Code code = codes_.add(text);
    if (code == spellings_.texts.size()) {
      spellings_.texts.emplace_back(text);
      spellings_.counts.push_back(0);
      spellings_.sure.push_back(false);
    }
    return code;
  }

  void read_guess(const Row& row, std::size_t source, std::size_t column) {
    if (row.cells[column].empty() && !row.has_numbers(column)) return void(++spellings_.blanks);
    const std::string text = row.text(column);
    if (blanks_.is_own(text)) markers_met_.insert(canonical(text));
    if (blanks_.contains(text)) return void(++spellings_.blanks);
    cells_.push_back({rows_, source, code_of(text), 1});
    ++spellings_.counts[cells_.back().spelling];
  }

  void read_shares(const Row& row) {
    double sum = 0;
    bool given = false;
    for (const auto& [spelling, column] : shares_) {
      const std::string text = row.text(column);
      std::optional<double> share = 0;
      if (!blanks_.contains(text)) {
        given = true;
        share = read_number(text, text.find(',') == std::string::npos ? '.' : ',');
      }
      const bool is_probability = share && *share >= 0 && *share <= 1 + 1e-6;
      if (!is_probability) {
        fail("{} is not a probability from 0 to 1; if the column holds guesses, rename it",
             table_.sighting(row, column));
      }
      sum += *share;
      cells_.push_back({rows_, share_source_, spelling, *share});
    }
    if (sum > 1 + rounded_sum_slack)
      fail("{}: the probabilities sum to {:.3g}, which is over 1", row.place.text(), sum);
    if (!given) cells_.resize(cells_.size() - shares_.size());
  }

  /// What is left of 1 goes to the classes that have no column. Tiny shares only cost time.
  static arma::vec probabilities(std::span<const Cell> cells, const VoteMeanings& meanings) {
    arma::vec shares(meanings.classes.size());
    arma::vec unnamed(shares.n_elem, arma::fill::ones);
    for (const Cell& cell : cells) {
      if (const Label label = meanings.labels[cell.spelling]) {
        shares[*label] += cell.share;
        unnamed[*label] = 0;
      }
    }
    shares += std::max(0.0, 1 - arma::accu(shares)) * arma::normalise(unnamed, 1);
    return arma::normalise(arma::normalise(shares, 1).eval().clean(1e-4), 1);
  }

  /// The different ones, the commonest first.
  std::vector<std::string> texts_in(std::vector<Code> codes) const {
    std::ranges::sort(codes, {}, [&](Code code) {
      return std::pair(-static_cast<double>(spellings_.counts[code]), code);
    });
    codes.erase(std::ranges::unique(codes).begin(), codes.end());
    std::vector<std::string> texts;
    texts.reserve(codes.size());
    for (const Code code : codes) texts.push_back(spellings_.texts[code]);
    return texts;
  }

  const Table& table_;
  const std::vector<VoteSource>& sources_;
  Blanks blanks_;
  /// Each source of guesses with its column; each class's spelling with its probabilities' column.
  std::vector<std::pair<std::size_t, std::size_t>> guesses_;
  std::vector<std::pair<Code, std::size_t>> shares_;
  std::size_t share_source_ = 0;
  std::vector<std::string> absent_;
  std::set<std::string> markers_met_;
  Dictionary codes_;
  VoteSpellings spellings_;
  std::vector<Cell> cells_;
  std::size_t rows_ = 0;
};

/// A vote is something to go by, whatever the row's cells are.
void spare_voted_rows(Dataset& data) {
  const Problem& problem = data.problem;
  if (problem.features.dimensions() == 0 && !problem.graph)
    data.blank = sequence(problem.labels.rows());
  for (arma::uvec* rows : {&data.blank, &data.off_topic}) {
    std::vector<arma::uword> kept(rows->begin(), rows->end());
    std::erase_if(kept, [&](std::size_t row) { return has_vote(problem.votes, row); });
    *rows = arma::uvec(kept);
  }
}

void add_voted_classes(const VoteMeanings& meanings, Dataset& data) {
  Problem& problem = data.problem;
  std::vector<std::string> added = meanings.classes;
  std::erase_if(added, [&](auto& name) { return std::ranges::count(data.schema.classes, name); });
  if (added.empty()) return;
  if (problem.rest || !problem.shares.empty()) fail("give the votes before the shares or a rest");
  data.notes.push_back(
      remark(Topic::labels, "took {} from the votes: {}; {} makes one mean no opinion",
             count_of(added.size(), "class", "classes"), excerpts(added), option("unlabeled")));
  std::vector<Label> labels(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows())
    labels[row] = meanings.places[*problem.labels[row]];
  problem.labels = {std::move(labels), meanings.classes.size()};
  data.schema.classes = meanings.classes;
}

}  // namespace

std::vector<VoteSource> vote_sources(const Table& table, const std::vector<std::size_t>& columns) {
  std::vector<VoteSource> sources;
  VoteSource probabilities{"p_*"};
  for (const std::size_t column : columns) {
    const std::string& name = table.names()[column];
    names_probability(name) ? probabilities.columns.push_back(name) : sources.push_back({name});
  }
  if (!probabilities.columns.empty()) sources.push_back(std::move(probabilities));
  return sources;
}

void read_votes(Table& table, const ReadOptions& options, Dataset& data) {
  if (data.schema.sources.empty()) return;
  const WrittenVotes written(table, data.schema, options);
  const VoteMeanings meanings = vote_meanings(written.spellings(), data.schema,
                                              data.problem.labels.labeled_rows().n_elem, options);
  add_voted_classes(meanings, data);
  written.check_sources(meanings, data.problem.labels.counts());
  if (meanings.classes.empty()) fail("{} has no label and no vote", table.file());
  written.give_to(meanings, data);
  spare_voted_rows(data);
  // A marker that no label has may be meant for the votes.
  for (const std::string& marker : options.unlabeled) {
    if (written.markers_met().contains(canonical(marker)))
      std::erase(data.warnings, unused_marker_warning(marker));
  }
}

void read_new_votes(Table& table, const Schema& model, const ReadOptions& options, Dataset& data) {
  if (model.sources.empty()) return;
  const WrittenVotes written(table, model, options);
  const std::vector<std::string>& absent = written.absent();
  if (absent.size() < model.sources.size()) {
    written.give_to(known_vote_meanings(written.spellings(), model), data);
    spare_voted_rows(data);
  } else if (model.dimensions == 0) {
    fail("the model goes by votes alone, but {} has none of its columns, {}", table.file(),
         excerpts(absent));
  }
  if (!absent.empty())
    data.notes.push_back(remark(Topic::columns, "there are no votes from {}", excerpts(absent)));
}

}  // namespace semisup
