#pragma once

#include <armadillo>
#include <cstdint>
#include <functional>
#include <string_view>

namespace semisup {

/// XXH3. Pass one hash as the seed of the next to combine them.
std::uint64_t hash(std::string_view bytes, std::uint64_t seed = 0);
std::uint64_t hash(const arma::mat& matrix, std::uint64_t seed = 0);
/// The hash of the matrix that block(0) … block(count − 1) would make side by side.
std::uint64_t hash_columns(std::size_t height, std::size_t count,
                           const std::function<arma::mat(std::size_t)>& block);
std::uint64_t hash(const arma::sp_mat& matrix, std::uint64_t seed = 0);

}  // namespace semisup
