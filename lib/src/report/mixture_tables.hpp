#pragma once

#include <semisup/dataset.hpp>
#include <semisup/gaussian_model.hpp>

#include "report/table.hpp"

// A Gaussian model in words and tables, for a terminal and a page alike.

namespace semisup::report {

/// Its structure, and how well it fits.
std::string mixture_finding(const GaussianModel& model);
/// What the unlabeled rows did; empty if they did not count.
std::string unlabeled_finding(const GaussianModel& model, const Schema& schema);

/// The classes, and the structures that were tried.
std::vector<Table> overview_tables(const GaussianModel& model, const Schema& schema);
/// Means, covariances, categories and words, with `across` components or numbers side by side.
std::vector<Table> parameter_tables(const GaussianModel& model, const Schema& schema,
                                    std::size_t across);

/// The findings and the tables, for a terminal.
std::string mixture_text(const GaussianModel& model, const Schema& schema, bool parameters);

}  // namespace semisup::report
