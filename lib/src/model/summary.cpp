#include <array>
#include <semisup/summary.hpp>

namespace semisup {

std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::cannot_tell) return "cannot-tell";
  return verdict == Verdict::helped ? "helped" : "hurt";
}

std::string_view to_string(Sampling sampling) {
  constexpr std::array names{"random", "by-class", "picked", "shifted", "audit"};
  return names.at(static_cast<std::size_t>(sampling));
}

}  // namespace semisup
