#pragma once

#include <semisup/semisup.hpp>
#include <vector>

#include "core/random.hpp"

namespace semisup::testing {

/// Generated sources, which guess at known classes.
class Crowd {
 public:
  Crowd(Labels classes, std::uint64_t seed) : truth(std::move(classes)), random_(seed, "crowd") {}
  /// The classes take turns.
  Crowd(std::size_t rows, std::size_t classes, std::uint64_t seed) : random_(seed, "crowd") {
    std::vector<Label> labels(rows);
    for (std::size_t row = 0; row < rows; ++row) labels[row] = row % classes;
    truth = labels;
  }

  /// `confusion` is classes × votes. What a row of it lacks of 1 is the chance of no vote.
  Labels guess(const arma::mat& confusion, const Labels& of) {
    std::vector<Label> guesses(of.rows());
    for (std::size_t row = 0; row < of.rows(); ++row) {
      const std::size_t vote =
          arma::accu(arma::cumsum(confusion.row(*of[row])) <= random_.uniform());
      if (vote < confusion.n_cols) guesses[row] = vote;
    }
    return {guesses, confusion.n_cols};
  }
  void add(const arma::mat& confusion) { sources.push_back(guess(confusion, truth)); }

  /// Of a source that knows the class on this share of the rows, and else picks any.
  arma::mat knowing(double share) const {
    const std::size_t classes = truth.classes();
    return share * arma::eye(classes, classes) + (1 - share) / classes;
  }

  /// With so many true labels, drawn at random.
  Problem problem(std::size_t labels = 0, Features features = {}) const {
    const arma::uvec kept = Random(7, "kept").sample(truth.rows(), labels);
    return {.features = std::move(features), .labels = truth.keep(kept), .votes = Votes(sources)};
  }

  Labels truth;
  std::vector<Labels> sources;

 private:
  Random random_;
};

}  // namespace semisup::testing
