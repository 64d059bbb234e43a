#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <semisup/context.hpp>

#include "core/blas.hpp"

// One level of parallelism: ours. Work is cut into pieces that do not depend on the number of
// threads, and sums are taken in a fixed order, so neither does any result.

namespace semisup {

/// Whether this thread was started by parallel_for, and so is not the caller's.
bool on_worker_thread();

/// Runs task(0) … task(count − 1), checking for a stop before each. A nested call runs serially.
/// If tasks throw, the error of the first of them is rethrown.
void parallel_for(const Context& context, std::size_t count,
                  const std::function<void(std::size_t)>& task);

/// The half-open range [begin, end).
struct Block {
  std::size_t begin;
  std::size_t end;

  std::size_t size() const { return end - begin; }
  std::size_t last() const { return end - 1; }
};

/// [0, total) cut into blocks of `size`; the last may be shorter.
struct Blocks {
  std::size_t total;
  std::size_t size;

  std::size_t count() const { return (total + size - 1) / size; }
  Block operator[](std::size_t i) const { return {i * size, std::min(total, (i + 1) * size)}; }
};

inline void parallel_for(const Context& context, Blocks blocks,
                         const std::function<void(Block)>& task) {
  parallel_for(context, blocks.count(), [&](std::size_t i) { task(blocks[i]); });
}

/// Runs tasks in parallel, and the functions that they return one at a time in the tasks' order.
void parallel_in_order(const Context& context, std::size_t count,
                       const std::function<std::function<void()>(std::size_t)>& task);

/// Sums over blocks: add(block, partial) adds a block's part to `partial`, a copy of `zero`.
template <class Sum, class Add>
Sum parallel_sum(const Context& context, Blocks blocks, const Sum& zero, const Add& add) {
  constexpr std::size_t max_partials = 64;
  const Blocks runs{blocks.count(), blocks.count() / max_partials + 1};
  Sum total = zero;
  parallel_in_order(context, runs.count(), [&](std::size_t run) -> std::function<void()> {
    auto partial = std::make_shared<Sum>(zero);
    for (std::size_t i = runs[run].begin; i < runs[run].end; ++i) add(blocks[i], *partial);
    return [&total, partial] { total += *partial; };
  });
  return total;
}

}  // namespace semisup
