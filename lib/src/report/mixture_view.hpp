#pragma once

#include <semisup/dataset.hpp>
#include <semisup/learner.hpp>

#include "report/html.hpp"

namespace semisup::report {

/// A report's section on the fit's Gaussians; nothing if it has none.
Html mixture_html(const Dataset& data, const Fit& fit, const Context& context);

}  // namespace semisup::report
