#pragma once

#include <cstdint>
#include <semisup/features.hpp>

namespace semisup {

/// The given rows, sorted by what they hold, so that a random draw made in this order is the same
/// for a shuffled table. Equal rows are adjacent and keep their order. Shifting, scaling or
/// reordering the columns moves only rows that are equally far from the columns' least values.
arma::uvec in_content_order(const Features& features, const arma::uvec& rows);

/// At most `count` of the ascending `rows`, drawn at random in that order, and ascending again.
arma::uvec content_sample(const Features& features, const arma::uvec& rows, std::size_t count,
                          std::uint64_t seed);

}  // namespace semisup
