#pragma once

#include <semisup/context.hpp>
#include <string>
#include <string_view>

namespace semisup {

/// In bytes: the least of the machine's memory, the process's limit and its host's.
double memory_limit();

/// That limit less what the program, OpenBLAS and further threads take of an address space.
double usable_memory();

/// "12 MB", "2.0 TB".
std::string size_in_words(double bytes);

/// Refuses work that cannot fit in memory before it starts. Throws DataError:
/// "<work> needs 2.0 TB of memory, but the limit here is 24.0 GB; <alternative>".
void require_memory(double bytes, std::string_view work, std::string_view alternative);

/// The same for work that needs `each` bytes more for every thread. It is refused only if one
/// thread is too many; otherwise the result has no more threads than fit.
Context within_memory(const Context& context, double bytes, double each, std::string_view work,
                      std::string_view alternative);

}  // namespace semisup
