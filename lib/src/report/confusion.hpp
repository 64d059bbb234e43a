#pragma once

#include <armadillo>

#include "report/drawing.hpp"

namespace semisup::report {

/// `shares` has a row for each true class, and a column for each answer and then for none.
Drawing confusion_panel(std::vector<std::string> names, const std::string& title,
                        const arma::mat& shares, double width);

}  // namespace semisup::report
