#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Numbers and names as a report prints them. A number that is not known is a dash.

namespace semisup::report {

/// With a true minus sign.
std::string fixed(double value, int decimals);
/// 0.912 is "91.2".
std::string percent(double fraction);
/// 0.012 is "+1.2".
std::string points(double difference);
/// "12,345", rounded.
std::string whole(double count);
/// "3.4 ms", "12 s".
std::string duration(double seconds);
/// "p = 0.03", "p < 0.001".
std::string p_value(double p);

/// On one line, and without the control characters that a terminal would obey and XML refuses.
std::string printable(std::string_view text);
/// The columns that the text takes in a terminal.
std::size_t columns_of(std::string_view text);

}  // namespace semisup::report
