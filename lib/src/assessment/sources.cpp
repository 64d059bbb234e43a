#include "assessment/sources.hpp"

#include <map>

#include "assessment/intervals.hpp"
#include "data/cast_votes.hpp"

namespace semisup {
namespace {

/// Sets each source's coverage, and what the fit makes of its votes.
void compare_with_fit(const Problem& problem, const Fit& fit,
                      std::vector<SourceAssessment>& sources) {
  constexpr std::size_t most_mistakes = 6;
  const Votes& votes = problem.votes;
  const arma::vec weights = arma::normalise(problem.row_weights(), 1);
  // For each row of Votes::cast(), the weight of each class among the rows that get this vote.
  std::map<std::size_t, arma::vec> confusions;
  for (std::size_t row = 0; row < votes.rows(); ++row) {
    arma::vec classes = weights[row] * fit.probabilities.col(row);
    if (const Label label = problem.labels[row]) {
      classes.zeros();
      classes[*label] = weights[row];
    }
    for_each_vote(votes, row, [&](const Vote& vote) {
      sources[vote.source].coverage += weights[row];
      confusions.try_emplace(vote.likeliest_entry(), classes.n_elem).first->second += classes;
    });
  }
  for (const auto& [entry, classes] : confusions) {
    SourceAssessment& source = sources[entry / votes.classes()];
    const std::size_t vote = entry % votes.classes();
    const arma::vec shares = classes / (source.coverage + 1e-300);
    source.agreement += shares[vote];
    for (const std::size_t truth : arma::find(shares >= 0.001).eval()) {
      if (truth != vote) source.mistakes.push_back({truth, vote, shares[truth]});
    }
  }
  for (SourceAssessment& source : sources) {
    std::ranges::stable_sort(source.mistakes, std::greater{}, &SourceAssessment::Mistake::share);
    source.mistakes.resize(std::min(source.mistakes.size(), most_mistakes));
    source.coverage = std::min(source.coverage, 1.0);
  }
}

void check_against_labels(const Problem& problem, const WeightedTrials& evidence,
                          std::vector<SourceAssessment>& sources) {
  constexpr std::size_t fewest_checks = 3;
  const arma::uvec rows = problem.labels.labeled_rows().eval()(evidence.places);
  // For each source, the trials that it votes on, and those on which it is right.
  std::vector<std::vector<arma::uword>> voted(sources.size());
  std::vector<std::vector<arma::uword>> right(sources.size());
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    // A suggested row was picked because its votes looked wrong.
    if (evidence.weights[i] == 0 || (!problem.suggested.empty() && problem.suggested[rows[i]]))
      continue;
    for_each_vote(problem.votes, rows[i], [&](const Vote& vote) {
      voted[vote.source].push_back(i);
      if (vote.likeliest_entry() % problem.votes.classes() == evidence.trials.classes[i])
        right[vote.source].push_back(i);
    });
  }
  for (std::size_t s = 0; s < sources.size(); ++s) {
    sources[s].checked = voted[s].size();
    if (voted[s].size() < fewest_checks) continue;
    arma::vec weights(rows.n_elem);
    weights(arma::uvec(voted[s])) = evidence.weights(arma::uvec(voted[s]));
    const double rate = arma::accu(weights(arma::uvec(right[s]))) / arma::accu(weights);
    sources[s].accuracy = binomial_estimate(std::min(rate, 1.0), evidence.effective_size(weights));
  }
}

}  // namespace

std::vector<SourceAssessment> assess_sources(const Problem& problem, const Fit& fit,
                                             const Support& support) {
  std::vector<SourceAssessment> sources;
  for (const std::string& name : problem.votes.names()) sources.push_back({name});
  compare_with_fit(problem, fit, sources);
  if (support.evidence) check_against_labels(problem, *support.evidence, sources);
  return sources;
}

}  // namespace semisup
