#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <semisup/export.hpp>
#include <semisup/remark.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semisup {

/// Whether the unlabeled rows made the fit more accurate than a supervised one.
enum class Verdict { helped, hurt, cannot_tell };

/// "helped", "hurt" or "cannot-tell".
SEMISUP_API std::string_view to_string(Verdict verdict);

/// A value with its confidence interval. What cannot be known is NaN.
struct Estimate {
  double value = std::numeric_limits<double>::quiet_NaN();
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();
};

/// One of the methods that `auto` considered.
struct Candidate {
  std::string name;
  /// Its share of the final probabilities.
  double weight = 0;
  /// Accuracy and mean Brier score on held-out labels; unset if none could be held out.
  std::optional<double> accuracy{};
  std::optional<double> brier_score{};
  /// Why it was left out; empty if it was fitted.
  std::string skipped{};
};

/// One class's figures. Each is unset where the held-out labels give nothing to go by.
struct ClassAssessment {
  /// Of all rows, labeled or not.
  std::optional<Estimate> share{};
  /// The share of the class's unlabeled rows that get it as their answer.
  std::optional<Estimate> recall{};
  /// The share of the unlabeled rows with this answer that truly are of the class.
  std::optional<Estimate> precision{};
  /// The area under the ROC curve of its probability, against all other classes.
  std::optional<Estimate> auc{};
};

/// The rows that keep their answer under PipelineOptions::precision.
struct Acceptance {
  /// The least confidence of such a row; unset if none can be accepted.
  std::optional<double> threshold{};
  /// Of the unlabeled rows.
  double share = 0;
  std::optional<Estimate> precision{};
};

/// How the labeled rows were chosen, as far as a fit can tell.
enum class Sampling {
  random,
  /// Class by class, so that their counts say nothing of the classes' shares.
  by_class,
  /// For being hard or far from other labels, as by suggest().
  picked,
  /// From a part of the data, such as one batch.
  shifted,
  /// At random, for an audit, and no other label counts.
  audit,
};

/// "random", "by-class", "picked", "shifted" or "audit".
SEMISUP_API std::string_view to_string(Sampling sampling);

/// What the estimates rest on, and which rows they describe.
struct Basis {
  Sampling sampling = Sampling::random;
  /// How many held-out labels count, and how many of those are of an audit.
  std::size_t labels = 0;
  std::size_t audited = 0;
  /// The share of the unlabeled rows that are described: all, or all but the unfamiliar ones.
  double covers = 1;
  /// About how many more audited rows would give the accuracy to ±5 points; 0 if it is so now.
  std::size_t audit_needed = 0;
};

/// How good one source of votes is.
struct SourceAssessment {
  /// Rows of one class that it takes for another.
  struct Mistake {
    std::size_t truth = 0;
    std::size_t vote = 0;
    /// Of all its votes, by the fitted model.
    double share = 0;
  };

  std::string name;
  /// The share of the rows on which it votes.
  double coverage = 0;
  /// The share of its votes that are right; unset if too few true labels can check them.
  std::optional<Estimate> accuracy{};
  /// How many true labels checked them.
  std::size_t checked = 0;
  /// The share of its votes that the fitted model takes to be right. It needs no label, and is too
  /// high where the sources share their errors.
  double agreement = 0;
  /// The commonest first.
  std::vector<Mistake> mistakes{};
};

/// What held-out labels say about a fit. Accuracies are fractions, with 90% intervals.
struct Assessment {
  Verdict verdict = Verdict::cannot_tell;
  /// The accuracy to expect on the unlabeled rows; unset if it is withheld.
  std::optional<Estimate> accuracy{};
  /// That accuracy less the supervised fit's.
  std::optional<Estimate> gain{};
  std::vector<Candidate> candidates{};
  /// The accuracy of always answering the commonest class; set along with `accuracy`.
  std::optional<double> guessing{};
  /// True only if the held-out answers show that the features tell the classes apart.
  bool beats_guessing = false;
  /// One for each class.
  std::vector<ClassAssessment> classes{};
  std::optional<Acceptance> accepted{};
  /// Why the labels support no estimate, as a sentence; empty if they do.
  std::string withheld{};
  /// Unset in a model that was saved without it.
  std::optional<Basis> basis{};
  /// One for each source of Problem::votes.
  std::vector<SourceAssessment> votes{};
};

/// How a fit went.
struct Summary {
  /// The method's spec, with every option as it was resolved on this data.
  std::string method{};
  bool converged = true;
  /// Why the fit ended, in a few words.
  std::string stop_reason = "solved directly";
  std::size_t iterations = 0;
  /// The method's objective at the start and after each iteration, if it has one.
  std::vector<double> objective{};
  /// Reasons to distrust the result.
  Remarks warnings{};
  /// What the fit decided by itself.
  Remarks notes{};
  /// Measurements particular to the method, such as "residual".
  std::map<std::string, double> figures{};
  /// Time spent on building graphs, and on all the rest.
  double graph_seconds = 0;
  double fit_seconds = 0;
  /// Set by `auto`, by a fit with votes, and by a Pipeline that is asked to assess its method.
  std::optional<Assessment> assessment{};
};

}  // namespace semisup
