#include <algorithm>
#include <cmath>
#include <semisup/features.hpp>
#include <span>

#include "core/fail.hpp"
#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/remark.hpp"
#include "data/feature_storage.hpp"
#include "data/limits.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Throws for a value that is too large, and tells whether any is missing.
bool check_values(std::span<const double> values) {
  double unusual = 0;
#pragma omp simd reduction(+ : unusual)
  for (std::size_t i = 0; i < values.size(); ++i) {  // NOLINT(modernize-loop-convert): OpenMP
    unusual += std::abs(values[i]) <= max_magnitude ? 0.0 : 1.0;
  }
  if (unusual == 0) return false;
  const auto huge =
      std::ranges::find_if(values, [](double x) { return std::abs(x) > max_magnitude; });
  if (huge != values.end()) {
    fail("the features hold the value {}, beyond the limit of ±{}", *huge, max_magnitude);
  }
  return true;
}

void widen(const NarrowRows& narrow, Block block, double* to) {
  const std::size_t count = block.size() * narrow.dimensions;
  const auto convert = [&](const auto* values) {
    const auto* const from = values + block.begin * narrow.dimensions;
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<double>(from[i]);
  };
  std::visit(convert, narrow.values);
}

/// Blocks that stay in the cache when they are widened.
Blocks small_blocks(const Features& features) {
  return {features.rows(), 32768 / (features.dimensions() + 1) + 1};
}

arma::sp_mat select_columns(const arma::sp_mat& matrix, const arma::uvec& columns) {
  std::vector<arma::uword> rows;
  std::vector<arma::uword> starts{0};
  std::vector<double> values;
  for (const arma::uword column : columns) {
    for_each_entry(matrix, column, [&](std::size_t row, double value) {
      rows.push_back(row);
      values.push_back(value);
    });
    starts.push_back(rows.size());
  }
  return {arma::uvec(rows), arma::uvec(starts), arma::vec(values), matrix.n_rows, columns.n_elem};
}

}  // namespace

Features::Features() : storage_(std::make_shared<FeatureStorage>()) {}

Features::Features(arma::mat samples) {
  auto storage = std::make_shared<FeatureStorage>();
  storage->is_view = samples.mem_state != 0;
  storage->dense = std::move(samples);
  storage->has_missing = check_values({storage->dense.memptr(), storage->dense.n_elem});
  storage_ = std::move(storage);
}

Features::Features(arma::sp_mat samples) {
  auto storage = std::make_shared<FeatureStorage>();
  storage->is_sparse = true;
  storage->sparse = std::move(samples);
  storage->sparse.sync();
  storage->has_missing = check_values({storage->sparse.values, storage->sparse.n_nonzero});
  storage_ = std::move(storage);
}

Features Features::from_rows(const arma::mat& table) { return arma::mat(table.t()); }

Features Features::from_rows(const arma::sp_mat& table) { return arma::sp_mat(table.t()); }

Features Features::view(const double* values, std::size_t rows, std::size_t dimensions) {
  // Moving a matrix over borrowed memory hands the pointer on, unless it is bound strictly.
  return arma::mat(const_cast<double*>(values), dimensions, rows, false, false);
}

Features Features::view_floats(const float* values, std::size_t rows, std::size_t dimensions) {
  return FeatureStorage::features_of({values, rows, dimensions});
}

Features Features::view_halves(const std::uint16_t* values, std::size_t rows,
                               std::size_t dimensions) {
  return FeatureStorage::features_of({reinterpret_cast<const Half*>(values), rows, dimensions});
}

Features FeatureStorage::features_of(NarrowRows rows) {
  auto storage = std::make_shared<FeatureStorage>();
  storage->is_view = !rows.owner;
  storage->narrow = std::move(rows);
  Features features;
  features.storage_ = storage;
  const Blocks blocks = small_blocks(features);
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    const arma::mat values = dense_rows(features, blocks[i]);
    if (check_values({values.memptr(), values.n_elem})) storage->has_missing = true;
  }
  return features;
}

Features FeatureStorage::complete_rows(const Features& features, Block block) {
  auto storage = std::make_shared<FeatureStorage>();
  storage->is_view = !is_narrow(features);
  storage->dense = storage->is_view ? arma::mat(const_cast<double*>(features.dense().memptr()) +
                                                    block.begin * features.dimensions(),
                                                features.dimensions(), block.size(), false)
                                    : dense_rows(features, block);
  Features rows;
  rows.storage_ = std::move(storage);
  return rows;
}

std::size_t Features::rows() const {
  if (storage_->narrow) return storage_->narrow->rows;
  return is_sparse() ? storage_->sparse.n_cols : storage_->dense.n_cols;
}

std::size_t Features::dimensions() const {
  if (storage_->narrow) return storage_->narrow->dimensions;
  return is_sparse() ? storage_->sparse.n_rows : storage_->dense.n_rows;
}

bool Features::is_sparse() const { return storage_->is_sparse; }

bool Features::has_missing() const { return storage_->has_missing; }

const arma::mat& Features::dense() const {
  if (is_sparse()) throw Error("these features are sparse, not dense");
  if (storage_->narrow) {
    std::call_once(storage_->widening, [&] { storage_->dense = to_dense(*this); });
  }
  return storage_->dense;
}

const arma::sp_mat& Features::sparse() const {
  if (!is_sparse()) throw Error("these features are dense, not sparse");
  return storage_->sparse;
}

Features Features::select(const arma::uvec& rows) const {
  if (dimensions() == 0) return arma::mat(0, rows.n_elem);
  if (!rows.empty() && rows.max() >= this->rows()) {
    fail("there is no row {} among {} rows of features", rows.max(), this->rows());
  }
  if (is_sparse()) return select_columns(sparse(), rows);
  if (!storage_->narrow) return arma::mat(dense().cols(rows));
  arma::mat chosen(dimensions(), rows.n_elem, arma::fill::none);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    widen(*storage_->narrow, {rows[i], rows[i] + 1}, chosen.colptr(i));
  }
  return chosen;
}

arma::mat dense_rows(const Features& features, Block block) {
  const std::optional<NarrowRows>& narrow = FeatureStorage::of(features).narrow;
  if (!narrow) return columns_of(features.dense(), block);
  arma::mat values(narrow->dimensions, block.size(), arma::fill::none);
  widen(*narrow, block, values.memptr());
  return values;
}

Features widened(const Features& features) {
  return is_narrow(features) ? Features(to_dense(features)) : features;
}

std::uint64_t fingerprint(const Features& features) {
  const FeatureStorage& storage = FeatureStorage::of(features);
  const std::scoped_lock lock(storage.mutex);
  if (!storage.fingerprint && storage.narrow) {
    const Blocks blocks = small_blocks(features);
    storage.fingerprint = hash_columns(features.dimensions(), blocks.count(), [&](std::size_t i) {
      return dense_rows(features, blocks[i]);
    });
  } else if (!storage.fingerprint) {
    storage.fingerprint = storage.is_sparse ? hash(storage.sparse) : hash(storage.dense);
  }
  return *storage.fingerprint;
}

Features owned(const Features& features) {
  return FeatureStorage::of(features).is_view ? Features(to_dense(features)) : features;
}

arma::mat to_dense(const Features& features) {
  require_memory(8.0 * features.rows() * features.dimensions(), "a dense copy of the features",
                 "reduce them first, with " + option("represent", "pca"));
  if (is_narrow(features)) return dense_rows(features, {0, features.rows()});
  return features.is_sparse() ? arma::mat(features.sparse()) : features.dense();
}

Record to_record(const Features& features) {
  Record record("features");
  return features.is_sparse() ? record.set("sparse", features.sparse())
                              : record.set("dense", widened(features).dense());
}

Features load_features(const Record& record) {
  return record.has("sparse") ? Features(record.sparse("sparse"))
                              : Features(record.matrix("dense"));
}

}  // namespace semisup
