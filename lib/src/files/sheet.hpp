#pragma once

#include <semisup/advice.hpp>

namespace semisup {

/// In a few words. `fit` is as for suggest().
std::string why_suggested(const Suggestion& suggestion, const Fit& fit);

}  // namespace semisup
