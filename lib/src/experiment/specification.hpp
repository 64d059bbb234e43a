#pragma once

#include <semisup/experiment.hpp>

namespace semisup::experiment {

inline constexpr std::size_t max_methods = 200;
inline constexpr std::size_t max_experiment_bytes = 1 << 20;

/// Throws OptionError for what is wrong whatever the data.
void check_experiment(const Experiment& experiment);

/// read_experiment() on the text of a file in `folder`. It opens no file.
Experiment parse_experiment(std::string_view json, const std::filesystem::path& folder = {});

/// An experiment file that reads back as this experiment if it is saved in `folder`.
std::string experiment_text(Experiment experiment, const std::filesystem::path& folder);

}  // namespace semisup::experiment
