#pragma once

#include <semisup/features.hpp>
#include <unordered_map>

namespace semisup {

/// Reads some of the features, as a dense matrix, for methods that take them one by one.
class FeatureSubset {
 public:
  explicit FeatureSubset(arma::uvec chosen);

  /// chosen features × the given rows.
  arma::mat of(const Features& features, const arma::uvec& rows) const;

 private:
  arma::uvec chosen_;
  std::unordered_map<std::size_t, std::size_t> places_;
};

/// The features that vary among the given rows, ascending. Of sparse ones only the `most` with the
/// most nonzeros there are kept, so that a dense copy stays small.
arma::uvec varying_features(const Features& features, const arma::uvec& rows, std::size_t most);

}  // namespace semisup
