#pragma once

#include <memory>
#include <semisup/auto.hpp>
#include <semisup/export.hpp>
#include <semisup/method.hpp>
#include <string>

namespace semisup {

enum class Scale {
  /// Standard if the columns seem to be in different units.
  automatic,
  /// The values stay as they are, even wild ones.
  none,
  /// Each column of numbers gets mean 0 and variance 1. Sparse columns are only divided, and so
  /// stay sparse.
  standard,
};

/// Prepares the features from all rows and without labels, then fits `method`. Wild cells, such as
/// one 999999 among small numbers, are moved closer to the others, with a warning. Missing values
/// become their column's mean, unless the method accepts them. The model is a PipelineModel. The
/// command line runs every method through a Pipeline.
struct SEMISUP_API PipelineOptions {
  LearnerPtr method = std::make_shared<Auto>();
  Scale scale = Scale::automatic;
  /// The spec of a representation, such as "pca:dimensions=20", or "none".
  std::string represent = "none";
  /// Adjust the probabilities so that they match the accuracy on held-out labels.
  bool calibrate = false;
  /// Fill in Summary::assessment, from ten more fits with labels held out. `auto` does so anyway.
  bool assess = false;
  /// If above 0: assess, and give a class only to the surest rows, as many as can be shown to be at
  /// least this right, with 90% confidence. decide() and predict() call the others unsure.
  double precision = 0;
};
using Pipeline = Method<PipelineOptions>;
extern template class Method<PipelineOptions>;

/// Repeats a Pipeline's preparation on new rows, and can tell which of them are unfamiliar.
class SEMISUP_API PipelineModel : public Model {
 public:
  /// The method's own model, before calibration. It takes what transform() gives.
  virtual const Model& inner() const = 0;
  virtual Features transform(const Features& features, const Context& context = {}) const = 0;
  /// Points of the inner model's space, one in each column, in the features' own units. Throws
  /// Error if the pipeline learned a representation.
  virtual arma::mat inverse_transform(const arma::mat& points) const = 0;

 protected:
  using Model::Model;
};

}  // namespace semisup
