#pragma once

#include <semisup/summary.hpp>

#include "core/record.hpp"

namespace semisup {

Record assessment_record(const Assessment& assessment);
Assessment load_assessment(const Record& record);

}  // namespace semisup
