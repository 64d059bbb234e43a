#include "learners/supervised/sorted_features.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace semisup {

SortedFeature::SortedFeature(const arma::rowvec& row)
    : examples(row.n_elem), values(row.n_elem), places(row.n_elem) {
  std::iota(examples.begin(), examples.end(), 0);
  const double least = row.min();
  const auto rest = std::stable_partition(examples.begin(), examples.end(),
                                          [&](std::uint32_t i) { return row[i] > least; });
  std::stable_sort(examples.begin(), rest,
                   [&](std::uint32_t a, std::uint32_t b) { return row[a] > row[b]; });
  raised = rest - examples.begin();
  for (std::uint32_t place = 0; const std::uint32_t i : examples) {
    values[place] = row[i];
    places[i] = place++;
  }
}

NodeOrder::NodeOrder(std::size_t examples)
    : node_of_(examples),
      bits_(examples / 64 + 1),
      used_words_(bits_.size() / 64 + 1),
      found_(examples + 1) {}

void NodeOrder::enter(std::span<const std::uint32_t> members) {
  members_ = members;
  ++node_;
  for (const std::uint32_t i : members) node_of_[i] = node_;
}

std::span<const std::uint32_t> NodeOrder::raised_places(const SortedFeature& feature) {
  std::uint32_t* end = found_.data();
  // Testing a place costs about a quarter of sorting one in, and a short list stays in the cache.
  if (feature.raised <= 4 * members_.size() + 32) {
    for (std::uint32_t place = 0; place < feature.raised; ++place) {
      *end = place;
      end += node_of_[feature.examples[place]] == node_ ? 1 : 0;
    }
    return {found_.data(), end};
  }
  for (const std::uint32_t i : members_) {
    const std::uint32_t place = feature.places[i];
    if (place >= feature.raised) continue;
    bits_[place / 64] |= std::uint64_t{1} << place % 64;
    used_words_[place / 4096] |= std::uint64_t{1} << place / 64 % 64;
  }
  for (std::size_t group = 0; group < used_words_.size(); ++group) {
    for (auto words = std::exchange(used_words_[group], 0); words != 0; words &= words - 1) {
      const std::size_t word = 64 * group + std::countr_zero(words);
      for (auto bits = std::exchange(bits_[word], 0); bits != 0; bits &= bits - 1) {
        *end++ = 64 * word + std::countr_zero(bits);
      }
    }
  }
  return {found_.data(), end};
}

}  // namespace semisup
