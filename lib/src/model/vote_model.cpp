#include "model/vote_model.hpp"

#include "core/parallel.hpp"
#include "data/cast_votes.hpp"
#include "model/kinds.hpp"
#include "numeric/softmax.hpp"

namespace semisup {

arma::mat VoteTables::evidence(const Votes& votes, const Context& context) const {
  const std::size_t classes = silence.n_elem;
  const arma::mat logs = arma::log(ratios + 1e-300);
  arma::mat scores = arma::repmat(silence, 1, votes.rows());
  const auto is_at = [&](std::size_t at, std::size_t entry) {
    return at < entries.n_elem && entries[at] == entry;
  };
  parallel_for(context, Blocks{votes.rows(), 1024}, [&](Block block) {
    arma::vec mean(classes);
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for_each_vote(votes, row, [&](const Vote& vote) {
        const double weight = weights[vote.source];
        if (const std::size_t at = place(vote.entries[0]);
            vote.entries.size() == 1 && is_at(at, vote.entries[0])) {
          scores.col(row) += weight * logs.col(at);
          return;
        }
        mean.fill(1e-300);
        for (std::size_t i = 0; i < vote.entries.size(); ++i) {
          if (const std::size_t at = place(vote.entries[i]); is_at(at, vote.entries[i])) {
            mean += vote.shares[i] * ratios.col(at);
          } else {
            mean += vote.shares[i] * (1 - reliabilities[vote.source]);
            mean[vote.entries[i] % classes] +=
                vote.shares[i] * reliabilities[vote.source] * classes;
          }
        }
        scores.col(row) += weight * arma::log(mean);
      });
    }
  });
  return scores;
}

VoteModel::VoteModel(ModelPtr inner, arma::vec priors, VoteTables tables)
    : Model(inner ? inner->dimensions() : 0, priors.n_elem),
      inner_(std::move(inner)),
      priors_(std::move(priors)),
      tables_(std::move(tables)) {
  const auto& [entries, ratios, reliabilities, weights, silence] = tables_;
  const auto within = [](const arma::mat& values, double least, double most) {
    return std::ranges::all_of(values, [=](double x) { return x >= least && x <= most; });
  };
  require_consistent(classes() >= 2 && (!inner_ || inner_->classes() == classes()) &&
                         entries.is_sorted("strictascend") &&
                         arma::size(ratios) == arma::size(classes(), entries.n_elem) &&
                         !weights.empty() && reliabilities.n_elem == weights.n_elem &&
                         silence.n_elem == classes() && within(priors_, 0, 1) &&
                         within(ratios, 0, 1e100) && within(reliabilities, 0, 1) &&
                         within(weights, 0, 1e6) && within(silence, -1e100, 1e100),
                     kind);
}

ModelPtr VoteModel::load(const Record& record) {
  const arma::vec priors = record.vector("priors");
  const arma::vec weights = record.vector("weights");
  return std::make_shared<VoteModel>(
      record.has("model") ? load_model(record.child("model")) : nullptr, priors,
      VoteTables{record.indices("entries", weights.n_elem * priors.n_elem), record.matrix("ratios"),
                 record.vector("reliabilities"), weights, record.vector("silence")});
}

Record VoteModel::record() const {
  Record record(kind);
  if (inner_) record.set_child("model", to_record(*inner_));
  return record.set("priors", priors_)
      .set("entries", tables_.entries)
      .set("ratios", tables_.ratios)
      .set("reliabilities", tables_.reliabilities)
      .set("weights", tables_.weights)
      .set("silence", tables_.silence);
}

arma::mat VoteModel::do_predict(const Features& features, const Context& context) const {
  return inner_->predict(features, context);
}

arma::mat VoteModel::do_predict_with(const Features& features, const Votes& votes,
                                     const Context& context) const {
  arma::mat scores = tables_.evidence(among_classes(votes, classes()), context);
  if (inner_) {
    scores += arma::log(inner_->predict(features, context) + 1e-300);
  } else {
    scores.each_col() += arma::log(priors_ + 1e-300);
  }
  return softmax(std::move(scores));
}

}  // namespace semisup
