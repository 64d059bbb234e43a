#pragma once

#include <semisup/predictions.hpp>

namespace semisup {

/// Throws OptionError unless it is from 0 to 1.
void check_min_confidence(double min_confidence);

/// decide(), but rows that are off topic are unfamiliar, and blank ones get no class.
Predictions decide_rows(const Dataset& data, const Fit& fit, double min_confidence = 0);

/// What the model says of some rows, as decide() takes it. It refers to the model.
Fit answers_of(const Model& model, const Features& features, const Votes& votes,
               const Context& context);

}  // namespace semisup
