#pragma once

#include <semisup/learner.hpp>

#include "explanation/table_mixture.hpp"
#include "report/figure.hpp"

namespace semisup::report {

/// The rows and the classes in the plane of the first two discriminants, or along the only number:
/// as the labels alone have them, and as fitted. Nothing if no number varies.
Figure plane_figure(const TableMixture& model, const Dataset& data, const Context& context);

}  // namespace semisup::report
