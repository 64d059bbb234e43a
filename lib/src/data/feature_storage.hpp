#pragma once

#include <cstdint>
#include <mutex>
#include <semisup/features.hpp>
#include <string>
#include <variant>

#include "core/parallel.hpp"
#include "core/record.hpp"
#include "data/column_statistics.hpp"
#include "numeric/half.hpp"

namespace semisup {

/// Dense rows in less than double precision, side by side.
struct NarrowRows {
  std::variant<const float*, const Half*> values;
  std::size_t rows;
  std::size_t dimensions;
  /// Null for a view.
  std::shared_ptr<const void> owner{};
};

/// What copies of a Features share: the matrix, and facts about it that are computed on demand.
struct FeatureStorage {
  /// Of narrow rows, it is made only if someone asks for it.
  mutable arma::mat dense{};
  mutable std::once_flag widening{};
  std::optional<NarrowRows> narrow{};
  arma::sp_mat sparse{};
  bool is_sparse = false;
  bool is_view = false;
  bool has_missing = false;

  mutable std::mutex mutex{};
  mutable std::optional<std::uint64_t> fingerprint{};
  mutable std::optional<ColumnStatistics> statistics{};

  static const FeatureStorage& of(const Features& features) { return *features.storage_; }
  static Features features_of(NarrowRows rows);
  /// Some rows of dense features that have no gaps, and so need no second check.
  static Features complete_rows(const Features& features, Block block);
};

inline bool is_narrow(const Features& features) {
  return FeatureStorage::of(features).narrow.has_value();
}

/// Some dense rows in double precision: a view, or else a copy of narrow ones.
arma::mat dense_rows(const Features& features, Block block);

/// The same features, or a copy of narrow ones in double precision that they do not keep.
Features widened(const Features& features);

/// A hash of the contents, for cache keys and provenance.
std::uint64_t fingerprint(const Features& features);

/// The same features, copied if they are a view. A model or a cache keeps only these.
Features owned(const Features& features);

/// A copy as a dense matrix, whatever the storage.
arma::mat to_dense(const Features& features);

Record to_record(const Features& features);
Features load_features(const Record& record);

}  // namespace semisup
