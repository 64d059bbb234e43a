#pragma once

#include "report/figure.hpp"
#include "report/study.hpp"

namespace semisup::report {

/// The measure and its gains over the labels, and the measure against time.
Figure curves_figure(const Study& study);

/// The same over the unlabeled rows; no panels unless their number was varied.
Figure unlabeled_figure(const Study& study);

/// The methods' mean ranks, which of them cannot be told apart, and how often each gained or lost.
Figure ranks_figure(const Analysis& analysis);

}  // namespace semisup::report
