#pragma once

#include <armadillo>
#include <memory>
#include <semisup/context.hpp>
#include <semisup/error.hpp>
#include <semisup/export.hpp>
#include <semisup/model.hpp>
#include <semisup/problem.hpp>
#include <semisup/summary.hpp>
#include <string>

namespace semisup {

struct WeightedTrials;

/// The result of fitting.
struct Fit {
  /// classes × rows, for every row of the problem; each column sums to 1. On a labeled row it is
  /// the model's own opinion, which may differ from the label.
  arma::mat probabilities{};
  /// Rows that no label reaches through the graph, ascending. Their probabilities are uniform.
  arma::uvec unreached{};
  /// classes × labeled rows: what the method says of each when it is fitted without that label;
  /// zeros for a class's only label. Empty unless the fit needed it, as `auto` and calibration do.
  arma::mat held_out{};
  /// Predicts rows that were not in the problem.
  ModelPtr model{};
  Summary summary{};
  /// The rows that are unlike all labeled ones, ascending, and a typical row of each group of them,
  /// the largest group first. A Pipeline finds them.
  arma::uvec unfamiliar{};
  arma::uvec typical_unfamiliar{};
  /// What the assessment compares with: a supervised fit's answers, laid out as `held_out`, and the
  /// members of a blend.
  arma::mat baseline{};
  std::vector<Candidate> candidates{};
  /// In how many turns the labels of `held_out` were hidden; 0 if one at a time.
  std::size_t folds = 0;
  /// What the estimates were made from, for reports and forecasts; null if there are none.
  std::shared_ptr<const WeightedTrials> evidence{};

  /// The model as its own type, such as GaussianModel, or PipelineModel after a Pipeline. Throws
  /// Error if it is of another.
  template <class Kind>
  const Kind& model_as() const {
    if (!model) throw Error("this fit has no model");
    return model->as<Kind>();
  }
};

/// What input a learner can take.
struct Traits {
  /// It can fit a problem that has a graph and no features.
  bool accepts_graph_alone = false;
  /// Features may hold NaN.
  bool accepts_missing = false;
  /// Automatic scaling must leave its features alone: it needs counts, or tries scalings itself.
  bool wants_raw_features = false;
  /// It follows Problem::shares itself. Any other learner's probabilities are scaled to match them.
  bool uses_shares = false;
  /// It follows Problem::rest itself. Any other learner is fitted to the labeled classes alone.
  bool accepts_rest = false;
  /// It only prepares the features for another learner, so it takes the problem as it is.
  bool prepares = false;
  /// It gives Fit::held_out to be assessed, and its probabilities need no further calibration.
  bool assessed = false;
  /// It follows Problem::votes itself, and so also gets the classes that have no labeled row.
  bool uses_votes = false;
};

class SEMISUP_API Learner;
using LearnerPtr = std::shared_ptr<const Learner>;

/// A method with its settings. Immutable: fitting changes nothing and returns a new model.
///
///     semisup::Fit fit = semisup::GaussianEm{}.fit({features, labels});
///     arma::mat probabilities = fit.model->predict(new_features);
///
/// To add your own, override spec() and do_fit().
class SEMISUP_API Learner {
 public:
  virtual ~Learner() = default;

  /// Throws DataError for a problem that cannot be fitted. A class with no labeled row gets
  /// probability 0, and a warning. The result is finished: a Pipeline's has its unfamiliar rows,
  /// and Summary::assessment is filled in if the learner gave held-out answers for it.
  Fit fit(const Problem& problem, const Context& context = {}) const;

  /// The name and all settings. For a built-in method, make_learner() reads it back.
  virtual std::string spec() const = 0;

  /// What messages call the method that does the fitting: a Pipeline gives its inner method's name.
  virtual std::string method_name() const;

  /// The supervised learner that shows what the unlabeled rows add; null if this is one.
  virtual LearnerPtr counterpart() const { return nullptr; }

  virtual Traits traits() const { return {}; }

 private:
  friend Fit fit_inner(const Learner& learner, const Problem& problem, const Context& context);

  /// Gets a checked problem, with two or more classes and, unless it has votes, a labeled row in
  /// each. Its weights are above 0, or empty if all are 1.
  virtual Fit do_fit(const Problem& problem, const Context& context) const = 0;
};

}  // namespace semisup
