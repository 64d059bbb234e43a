#pragma once

#include <semisup/learner.hpp>
#include <string>

// A block is a text, an embedding, or all other columns together. One that has nothing to do with
// the classes still has clusters of its own, which a learner would follow.

namespace semisup {

bool has_several_blocks(const Problem& problem);

/// The problem with each block scaled by how well it predicts held-out labels, beside the best.
Problem with_blocks_weighted(const Problem& problem, const Context& context);

/// Weighs the blocks, learns the representation unless that is "none", and fits the method. As one
/// learner it does all that again for each fold, so that no held-out label has shaped its answer.
LearnerPtr block_weighted(LearnerPtr method, std::string represent);

}  // namespace semisup
