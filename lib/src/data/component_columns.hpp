#pragma once

#include "data/column_statistics.hpp"

namespace semisup {

/// Whether the columns are centered, uncorrelated and of falling variance. Then their scale tells
/// which matter, and standardizing would blow up the noise. `sample` holds rows from the data.
bool are_principal_components(const ColumnStatistics& statistics, const Features& sample);

}  // namespace semisup
