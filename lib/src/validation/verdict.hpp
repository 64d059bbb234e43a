#pragma once

#include <semisup/summary.hpp>

#include "validation/held_out.hpp"

namespace semisup {

/// The share of hits, with Clopper and Pearson's 90% interval. There must be a trial.
Estimate accuracy_estimate(const Trials& trials);

/// How much more accurate a method is than a baseline on the same trials, with a 90% interval.
Estimate gain_estimate(const Trials& method, const Trials& baseline);

/// `helped` or `hurt` only if the whole interval lies on one side of 0.
Verdict verdict_of(const Estimate& gain);

/// All that held-out answers say of a fit. `baseline` has a supervised fit's on the same rows.
Assessment assess(const Trials& trials, const std::optional<Trials>& baseline);

}  // namespace semisup
