#pragma once

#include <string>

namespace semisup {

/// Appends a number from 0 to 1 as printf's %.12g writes it, or 0 if it is all but subnormal.
void append_probability(std::string& text, double probability);

}  // namespace semisup
