#pragma once

#include <semisup/model.hpp>

#include "core/record.hpp"

namespace semisup {

/// What each source's votes say of the class. It has room only for the votes that were ever cast.
struct VoteTables {
  /// Those rows of Votes::cast(), ascending.
  arma::uvec entries{};
  /// classes × entries: P(vote | class) / P(vote).
  arma::mat ratios{};
  /// For each source, the share r of its votes that are no mere guesses. It answers for a vote that
  /// the source has never cast, whose ratio is r · classes · [vote = class] + 1 − r.
  arma::vec reliabilities{};
  /// For each source, how much it counts: below 1 if it shares its errors with others.
  arma::vec weights{};
  /// For each class, the evidence of a row on which no rule fires.
  arma::vec silence{};

  /// The column of `ratios` for an entry that is among `entries`, or else where it would be.
  std::size_t place(std::size_t entry) const {
    return std::ranges::lower_bound(entries, entry) - entries.begin();
  }

  /// classes × rows: the log-likelihood of each row's votes, less a constant. Probabilities p from
  /// a source are taken as its doubt about its own vote, and so have the ratio Σ_v p_v ratio_v.
  arma::mat evidence(const Votes& votes, const Context& context) const;
};

/// Bayes' rule: what the features say of the class, times the likelihood of the votes.
class VoteModel final : public Model, public Recordable {
 public:
  static constexpr const char* kind = "votes";

  /// Without features, `inner` is null and `priors` stand in for its probabilities.
  VoteModel(ModelPtr inner, arma::vec priors, VoteTables tables);
  static ModelPtr load(const Record& record);

  std::size_t sources() const override { return tables_.weights.n_elem; }
  std::size_t kept_rows() const override { return inner_ ? inner_->kept_rows() : 0; }
  Record record() const override;

 private:
  arma::mat do_predict(const Features& features, const Context& context) const override;
  arma::mat do_predict_with(const Features& features, const Votes& votes,
                            const Context& context) const override;

  ModelPtr inner_;
  arma::vec priors_;
  VoteTables tables_;
};

}  // namespace semisup
