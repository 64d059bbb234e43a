#pragma once

#include <semisup/context.hpp>
#include <semisup/problem.hpp>

namespace semisup {

/// The problem, with Problem::groups for rows that are near-copies of one another, so that they are
/// held out together. It is unchanged if it has groups or a graph, or unless the labeled rows have
/// such twins among the labels clearly more often than the others do. With random labels they do
/// not, and answering a row from its twin is then part of the task.
Problem with_near_copies_grouped(Problem problem, const Context& context);

}  // namespace semisup
