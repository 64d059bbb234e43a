#include "report/words.hpp"

#include <fmt/format.h>

#include <cmath>

namespace semisup::report {

std::string fixed(double value, int decimals) {
  if (std::isnan(value)) return "–";
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  const bool zero = digits.find_first_not_of("0.") == std::string::npos;
  return value < 0 && !zero ? "−" + digits : digits;
}

std::string percent(double fraction) { return fixed(100 * fraction, 1); }

std::string points(double difference) {
  const std::string text = percent(difference);
  return difference > 0 && text != "0.0" ? "+" + text : text;
}

std::string whole(double count) { return fmt::to_string(fmt::group_digits(std::llrint(count))); }

std::string duration(double seconds) {
  const double amount = seconds < 1 ? 1000 * seconds : seconds;
  if (seconds < 1e-4) return "< 0.1 ms";
  return fixed(amount, amount < 10 ? 1 : 0) + (seconds < 1 ? " ms" : " s");
}

std::string p_value(double p) { return p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3g}", p); }

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    // U+0080 to U+009F take two bytes.
    const bool long_control = byte(i) == 0xC2 && i + 1 < text.size() && byte(i + 1) < 0xA0;
    result += long_control || byte(i) < ' ' || byte(i) == 0x7F ? ' ' : text[i];
    if (long_control) ++i;
  }
  return result;
}

std::size_t columns_of(std::string_view text) {
  // fmt knows the widths of characters, and shows them by how much it pads.
  const std::size_t room = 2 * text.size() + 1;
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

}  // namespace semisup::report
