#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <semisup/export.hpp>
#include <stop_token>
#include <string_view>

namespace semisup {

/// How far a stage of the work has come. An iterative stage may end before `total`.
struct Progress {
  std::string_view stage;
  std::size_t done = 0;
  std::size_t total = 0;
};

/// Keeps what depends on the features alone (neighbors, eigenpairs, projections), so that later
/// fits reuse it. Copies share one store, which is thread-safe and is freed with the last copy.
class SEMISUP_API Cache {
 public:
  Cache();

 private:
  friend class CacheStore;
  std::shared_ptr<class CacheStore> store_;
};

/// How a computation runs. Of all this, only the seed can change a result.
struct Context {
  std::uint64_t seed = 0;
  /// Unset: one for each core that the process may use.
  std::optional<std::size_t> threads{};
  /// A stop request makes the running call throw Cancelled.
  std::stop_token stop{};
  /// Called only on the thread that made the call.
  std::function<void(const Progress&)> progress{};
  Cache cache{};
  /// No new row will be predicted, so a fit may skip the work that makes its model small and
  /// private. Its answers stay the same.
  bool answers_only = false;
};

/// The threads that a call from this thread would use. A tight `ulimit -v`, or an OpenBLAS that is
/// not thread-safe, allows fewer than Context::threads.
SEMISUP_API std::size_t thread_count(const Context& context);

}  // namespace semisup
