#pragma once

#include <semisup/auto.hpp>

namespace semisup {

/// Fits a problem that has votes. One EM learns from the votes and the features, and `method` from
/// the true labels alone. Held-out labels decide how far each is trusted, so they take over as they
/// grow.
Fit fit_with_votes(const Auto& method, const Problem& given, const Context& context);

}  // namespace semisup
