#pragma once

#include <nlohmann/json.hpp>
#include <semisup/dataset.hpp>
#include <semisup/gaussian_model.hpp>

namespace semisup {

/// The summary's field `mixture`.
nlohmann::ordered_json mixture_json(const GaussianModel& model, const Schema& schema);

}  // namespace semisup
