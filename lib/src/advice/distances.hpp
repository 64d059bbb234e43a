#pragma once

#include <semisup/context.hpp>
#include <semisup/problem.hpp>

namespace semisup {

/// How far some rows are from one another, and from the nearest labeled row.
struct Distances {
  arma::fmat between;
  arma::fvec to_label;
};

/// Steps along the problem's graph, if it has one. Otherwise squared distances in a RowSpace,
/// where `to_label` is infinite if there is no label.
Distances distances_among(const Problem& problem, const arma::uvec& rows, const Context& context);

}  // namespace semisup
