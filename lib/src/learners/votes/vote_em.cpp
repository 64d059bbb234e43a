#include "learners/votes/vote_em.hpp"

#include "core/random.hpp"
#include "data/cast_votes.hpp"
#include "data/targets.hpp"
#include "learners/generative/expectation_maximization.hpp"
#include "learners/generative/search.hpp"
#include "learners/votes/dependence.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// Cohen's κ between the rows' votes and their neighbors'.
double agreement_with_neighbors(const arma::mat& own, const arma::mat& near) {
  const double pairs = arma::dot(arma::sum(own, 0), arma::sum(near, 0));
  const double chance = arma::accu(arma::square(arma::normalise(arma::sum(own, 1), 1)));
  return (arma::dot(own, near) / (pairs + 1e-9) - chance) / (1 - chance + 1e-9);
}

}  // namespace

/// The two steps of EM, for expectation_maximization().
class VoteEm::Steps {
 public:
  Steps(const VoteEm& em, const Labels& labels)
      : em_(em),
        labeled_(labels.labeled_rows()),
        targets_(one_hot(labels.select(labeled_))),
        weights_(em.problem_.row_weights().t()) {
    const Votes& votes = em.problem_.votes;
    // A rule is itself made from the features, so it proves nothing that they predict it.
    const arma::vec others = arma::conv_to<arma::vec>::from(em.confusions_.rules() == 0);
    arma::rowvec observed = arma::sum(vote_tally(votes, others), 0);
    observed.cols(labeled_).ones();
    // Two strengths need few rows.
    observers_ = arma::find(observed);
    observers_ =
        observers_(Random(em.context_.seed, "observers").sample(observers_.n_elem, 1000)).eval();
    observed_votes_ = votes.select(observers_);
    observed_labels_ = labels.select(observers_);
    // An unlabeled row's votes tell much of its class, so it lies halfway between a label and the
    // unlabeled row of a plain mixture, on the scale of logarithms.
    weights_.cols(labeled_) /= std::sqrt(default_unlabeled_weight(
        arma::accu(weights_.cols(labeled_)), arma::accu(weights_), labels.classes()));
  }

  Result expectation(Result estimate) const {
    estimate.of_votes = estimate.tables.evidence(em_.problem_.votes, em_.context_);
    arma::mat scores = estimate.of_votes.each_col() + arma::log(estimate.priors);
    if (em_.features_) scores += estimate.of_features;
    estimate.objective = arma::dot(softmax_in_place(scores), weights_);
    estimate.probabilities = std::move(scores);
    return estimate;
  }

  Result maximization(const Result& last) const {
    arma::mat probabilities = last.probabilities;
    probabilities.cols(labeled_) = targets_;
    const arma::mat responsibilities = probabilities.each_row() % weights_;
    Result next{.priors = em_.problem_.shares};
    if (next.priors.empty())
      next.priors =
          arma::normalise(arma::sum(responsibilities, 1) + em_.safeguards_.prior_votes / 4, 1);
    next.tables = em_.confusions_.fitted(responsibilities, next.priors, last.tables);
    if (!em_.features_) return next;

    const std::vector<arma::mat> scores =
        em_.features_->scores(probabilities, weights_, next.priors);
    next.strengths = strengths(scores, next, last.strengths);
    next.of_features = combined_scores(scores, next.strengths);
    return next;
  }

  static double movement(const Result& from, const Result& to) {
    return arma::accu(arma::abs(to.probabilities - from.probabilities)) / to.probabilities.n_cols;
  }

 private:
  arma::vec strengths(const std::vector<arma::mat>& all, const Result& next, arma::vec last) const {
    // Where nothing can check it, ten neighbors count about as two independent opinions.
    arma::vec usual(all.size());
    usual[0] = 2 * em_.trust_in_graph_;
    if (observers_.empty()) return usual;
    std::vector<arma::mat> scores;
    scores.reserve(all.size());
    for (const arma::mat& score : all) scores.emplace_back(score.cols(observers_));
    const arma::mat observed = observations(next.tables);
    const arma::rowvec counts = em_.problem_.row_weights().eval()(observers_).t();
    const int steps = last.empty() ? 3 : 1;
    last.resize(scores.size());
    for (int step = 0; step < steps; ++step)
      fit_strengths(scores, next.priors, observed, counts, usual, last);
    return last;
  }

  /// The log-likelihoods of the labels, and of the votes that are not of rules.
  arma::mat observations(VoteTables tables) const {
    tables.weights(arma::find(em_.confusions_.rules())).zeros();
    tables.silence.zeros();
    arma::mat observed = tables.evidence(observed_votes_, em_.context_);
    const arma::uvec labeled = observed_labels_.labeled_rows();
    observed.cols(labeled) = arma::log(one_hot(observed_labels_.select(labeled)) + 1e-300);
    return observed;
  }

  const VoteEm& em_;
  arma::uvec labeled_;
  arma::mat targets_;
  arma::rowvec weights_;
  /// The rows on which the features are judged, with their votes and labels.
  arma::uvec observers_;
  Votes observed_votes_;
  Labels observed_labels_;
};

VoteEm::VoteEm(const Problem& problem, Safeguards safeguards, const Context& context,
               Summary& summary)
    : problem_(problem),
      context_(context),
      safeguards_(safeguards),
      confusions_(problem.votes, safeguards.prior_votes),
      source_weights_(safeguards.tempers_copies ? independent_shares(problem.votes)
                                                : arma::vec(problem.votes.sources()).ones()),
      majority_(vote_tally(problem.votes, source_weights_)) {
  for (const std::size_t row : arma::find(arma::sum(majority_, 0) == 0).eval()) {
    for (const std::size_t k : confusions_.silent_classes()) majority_(k, row) = 1;
  }
  // A class may get many votes because it is common, or because the sources favor it.
  majority_.each_col() /= arma::sqrt(arma::sum(majority_, 1) + 1);
  majority_ = arma::normalise(majority_, 1);
  if (problem.features.dimensions() == 0 && !problem.graph) return;
  features_.emplace(problem, context, summary);
  constexpr double clear_agreement = 0.1;
  trust_in_graph_ = std::clamp(
      agreement_with_neighbors(majority_, features_->neighbor_means(majority_)) / clear_agreement,
      0.0, 1.0);
}

/// The votes, spread over the graph. From its own votes alone, a single source would look perfect,
/// and EM would never leave that point.
arma::mat VoteEm::start(const Labels& labels) const {
  const arma::uvec labeled = labels.labeled_rows();
  arma::mat own = majority_;
  own.cols(labeled) = one_hot(labels.select(labeled));
  arma::mat spread = own;
  const double share = trust_in_graph_ / 2;
  for (int step = 0; step < 5 && share > 0; ++step)
    spread = share * features_->neighbor_means(spread) + (1 - share) * own;
  return arma::normalise(spread + 1e-3 / own.n_rows, 1);
}

std::pair<VoteEm::Result, Descent> VoteEm::fit(const Labels& labels) const {
  const Steps steps(*this, labels);
  Result first =
      steps.maximization({.tables = {.weights = source_weights_}, .probabilities = start(labels)});
  return expectation_maximization(steps, std::move(first),
                                  {safeguards_.tolerance, stops_early() ? 7U : 200U}, context_);
}

}  // namespace semisup
