#include <semisup/model.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"

namespace semisup {
namespace {

void check_new_rows(const Model& model, const Features& features) {
  if (model.dimensions() == 0) {
    if (model.sources() > 0) fail("this model was fitted on votes alone, so new rows need votes");
    fail(
        "this model was fitted on a graph alone, so it cannot predict new rows; add them to the "
        "graph and fit again");
  }
  if (features.dimensions() != model.dimensions()) {
    fail("the model takes {}, but these rows have {} (a matrix holds one column for each row)",
         count_of(model.dimensions(), "feature"), features.dimensions());
  }
  if (features.has_missing() && !model.accepts_missing()) {
    fail("the features hold missing values (NaN), which only the model of a Pipeline fills in");
  }
}

/// A model's steps make copies in double precision, so it gets narrow rows some at a time.
Blocks prediction_blocks(const Features& features) {
  constexpr std::size_t values_at_once = 4'000'000;
  return {features.rows(), values_at_once / features.dimensions() + 1};
}

}  // namespace

arma::mat Model::predict(const Features& features, const Context& context) const {
  check_new_rows(*this, features);
  if (features.rows() == 0) return arma::mat(classes_, 0);
  const SerialBlas serial_blas;
  if (!is_narrow(features)) return do_predict(features, context);
  arma::mat probabilities(classes_, features.rows(), arma::fill::none);
  const Blocks blocks = prediction_blocks(features);
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    probabilities.cols(blocks[i].begin, blocks[i].last()) =
        do_predict(dense_rows(features, blocks[i]), context);
  }
  return probabilities;
}

arma::mat Model::predict_with(const Features& features, const Votes& votes,
                              const Context& context) const {
  if (votes.empty()) return predict(features, context);
  if (sources() == 0) fail("the model was fitted without votes, and so cannot take any");
  if (votes.sources() != sources() || votes.classes() > classes_) {
    fail("the model takes votes from {} on {}, but these are from {} on {}",
         count_of(sources(), "source"), count_of(classes_, "class", "classes"), votes.sources(),
         votes.classes());
  }
  if (dimensions_ > 0) {
    check_new_rows(*this, features);
    if (features.rows() != votes.rows())
      fail("there are votes on {}, but there are {}", count_of(votes.rows(), "row"),
           features.rows());
  }
  if (votes.rows() == 0) return arma::mat(classes_, 0);
  const SerialBlas serial_blas;
  return do_predict_with(features, votes, context);
}

arma::uvec Model::unfamiliar(const Features& features, const Context& context) const {
  if (dimensions_ == 0 && sources() > 0) return {};
  check_new_rows(*this, features);
  if (features.rows() == 0) return {};
  const SerialBlas serial_blas;
  if (!is_narrow(features)) return do_unfamiliar(features, context);
  arma::uvec rows;
  const Blocks blocks = prediction_blocks(features);
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    rows = arma::join_cols(
        rows, do_unfamiliar(dense_rows(features, blocks[i]), context) + blocks[i].begin);
  }
  return rows;
}

}  // namespace semisup
