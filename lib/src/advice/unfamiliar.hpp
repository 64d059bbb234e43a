#pragma once

#include <semisup/learner.hpp>

namespace semisup {

/// mark_unfamiliar() on a problem with features, which may be a sample of data that has so many
/// `unlabeled_rows` in all. A Pipeline's model keeps what is found.
void find_unfamiliar(const Problem& problem, double unlabeled_rows, Fit& fit,
                     const Context& context);

}  // namespace semisup
