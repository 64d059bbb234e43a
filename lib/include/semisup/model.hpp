#pragma once

#include <armadillo>
#include <cstddef>
#include <memory>
#include <semisup/context.hpp>
#include <semisup/error.hpp>
#include <semisup/export.hpp>
#include <semisup/features.hpp>
#include <semisup/votes.hpp>

namespace semisup {

/// A fitted classifier. Immutable, and safe to use from several threads.
class SEMISUP_API Model {
 public:
  virtual ~Model() = default;

  std::size_t dimensions() const { return dimensions_; }
  std::size_t classes() const { return classes_; }

  /// Class probabilities, classes() × rows; each column sums to 1. The features may be dense or
  /// sparse, whichever the model was fitted on.
  arma::mat predict(const Features& features, const Context& context = {}) const;

  /// The same for rows with votes, from the sources that it was fitted on and in their order. They
  /// may be empty.
  arma::mat predict_with(const Features& features, const Votes& votes,
                         const Context& context = {}) const;

  /// How many sources of votes it was fitted on.
  virtual std::size_t sources() const { return 0; }

  /// The rows that are unlike all labeled ones, ascending, by the same test for fitted rows and
  /// new ones. Only a Pipeline's model keeps what is needed to tell; any other returns none.
  arma::uvec unfamiliar(const Features& features, const Context& context = {}) const;

  /// This model as its own type, such as GaussianModel. Throws Error if it is of another.
  template <class Kind>
  const Kind& as() const {
    if (const auto* typed = dynamic_cast<const Kind*>(this)) return *typed;
    throw Error(
        "the fitted model is not of the requested type; a Pipeline gives a PipelineModel, whose "
        "inner() is the method's own");
  }

  /// The confidence that a new row needs for predict() in predictions.hpp to give it a class. It is
  /// 0 unless the fit was asked for a precision, and infinite if none could be promised.
  virtual double min_confidence() const { return 0; }

  /// How many single training rows it keeps the features of.
  virtual std::size_t kept_rows() const { return 0; }

  /// Whether features may hold NaN.
  virtual bool accepts_missing() const { return false; }

 protected:
  Model(std::size_t dimensions, std::size_t classes) : dimensions_(dimensions), classes_(classes) {}

 private:
  /// Each is called with at least one row, and with the right number of dimensions.
  virtual arma::mat do_predict(const Features& features, const Context& context) const = 0;
  virtual arma::uvec do_unfamiliar(const Features&, const Context&) const { return {}; }
  virtual arma::mat do_predict_with(const Features& features, const Votes&,
                                    const Context& context) const {
    return predict(features, context);
  }

  std::size_t dimensions_;
  std::size_t classes_;
};

using ModelPtr = std::shared_ptr<const Model>;

}  // namespace semisup
