#pragma once

#include <semisup/remark.hpp>

namespace semisup::python {

/// How Python writes the options that a message names. Files have a parameter for each, but for a
/// frame, some are left to its own methods.
Spelling spelling_for(bool of_files);

}  // namespace semisup::python
