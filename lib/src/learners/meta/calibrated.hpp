#pragma once

#include <cstddef>
#include <semisup/learner.hpp>

namespace semisup {

/// In how many turns a method's labels are held out, to assess it.
inline constexpr std::size_t held_out_folds = 10;

/// Tempers the method's fit, so that it is as sure as it is right on held-out labels and, if those
/// are few, by a second_opinion(). Of a large problem only the judging_rows() are fitted again.
void calibrate(Fit& fit, const Learner& method, const Problem& problem, const Context& context);

/// The method, and then that. With `all_held_out`, even a large problem gets Fit::held_out.
LearnerPtr calibrated(LearnerPtr method, bool all_held_out);

}  // namespace semisup
