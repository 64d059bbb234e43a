#include "core/hash.hpp"

#include <xxhash.h>

#include <memory>

namespace semisup {
namespace {

template <class Value>
std::uint64_t hash_array(const Value* values, std::size_t count, std::uint64_t seed) {
  return XXH3_64bits_withSeed(values, count * sizeof(Value), seed);
}

}  // namespace

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
  return hash_array(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash(const arma::mat& matrix, std::uint64_t seed) {
  return hash_array(matrix.memptr(), matrix.n_elem, hash_array(&matrix.n_rows, 1, seed));
}

std::uint64_t hash_columns(std::size_t height, std::size_t count,
                           const std::function<arma::mat(std::size_t)>& block) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset_withSeed(state.get(), hash_array(&height, 1, 0));
  for (std::size_t i = 0; i < count; ++i) {
    const arma::mat columns = block(i);
    XXH3_64bits_update(state.get(), columns.memptr(), columns.n_elem * sizeof(double));
  }
  return XXH3_64bits_digest(state.get());
}

std::uint64_t hash(const arma::sp_mat& matrix, std::uint64_t seed) {
  matrix.sync();
  seed = hash_array(&matrix.n_rows, 1, seed);
  seed = hash_array(matrix.col_ptrs, matrix.n_cols + 1, seed);
  seed = hash_array(matrix.row_indices, matrix.n_nonzero, seed);
  return hash_array(matrix.values, matrix.n_nonzero, seed);
}

}  // namespace semisup
