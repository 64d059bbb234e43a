#pragma once

#include <semisup/advice.hpp>
#include <semisup/predictions.hpp>
#include <semisup/shards.hpp>
#include <vector>

#include "command.hpp"

// What `label` and `predict` tell the user, in plain words.

namespace semisup::cli {

/// What was read.
void tell(const CommandLine& command, const Shards& shards);
/// How the fit went, and what held-out labels say about it.
void tell(const CommandLine& command, const Learner& learner, const Summary& summary);

/// How many rows got each class, and how many are in doubt.
struct Tally {
  arma::uvec counts{};
  std::size_t unsure = 0;
  std::size_t unfamiliar = 0;

  Tally& add(const Predictions& predictions);
  /// Summed over the team's members, who have `classes` even if they have had no row.
  Tally of(const Team& team, std::size_t classes) const;
};
/// `fitted` says that the rows are the fit's own, and not new ones.
void tell(const CommandLine& command, const Tally& tally, const Dataset& data, bool fitted = false);

/// Advice was asked for, so --quiet does not silence it.
void tell(const std::vector<Suggestion>& suggestions, const Dataset& data, const Fit& fit);
void tell(const std::vector<Suspect>& suspects, const Dataset& data);

}  // namespace semisup::cli
