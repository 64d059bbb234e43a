#pragma once

#include "joins/class_names.hpp"

// From votes as they are written to classes.

namespace semisup {

/// The different ways in which votes are written. None is blank.
struct VoteSpellings {
  std::vector<std::string> texts{};
  std::vector<std::size_t> counts{};
  /// Those that surely name a class, as a column of probabilities does.
  std::vector<bool> sure{};
  /// All cells of the columns of guesses, and the blank ones among them.
  std::size_t cells = 0;
  std::size_t blanks = 0;
};

struct VoteMeanings {
  /// The classes that were known, and any that the votes add.
  std::vector<std::string> classes;
  /// The new number of each known class.
  arma::uvec places;
  /// For each spelling, its class.
  std::vector<Label> labels;
};

/// "I am not sure", "unknown" and the like.
bool declines_to_vote(std::string_view text);

/// By the classes of a model. Any other spelling is no opinion.
VoteMeanings known_vote_meanings(const VoteSpellings& spellings, const Schema& model);

/// The same, but a spelling that is no stray answer adds a class. So many rows are `labeled`.
/// Throws if a spelling could mean either a class or none.
VoteMeanings vote_meanings(const VoteSpellings& spellings, const Schema& schema,
                           std::size_t labeled, const ReadOptions& options);

}  // namespace semisup
