#pragma once

#include <semisup/experiment.hpp>

#include "experiment/results.hpp"

#include "validation/folds.hpp"

namespace semisup::experiment {

/// Row numbers of a data set, each list ascending.
struct Split {
  /// The rows that the fit gets, and those of them whose labels it gets.
  arma::uvec seen, labeled;
  /// Among the seen rows, unless the setting is inductive; then none of them is.
  arma::uvec scored;
};

/// All that a learner may know in this split. It is the only way from true labels to a learner.
Problem problem_of(const Problem& truth, const Split& split);

/// A data set's own budgets, else the experiment's, else the defaults for such labels; sorted.
Budgets resolve_budgets(const Budgets& own, const Budgets& shared, const Labels& truth,
                        double test_fraction);

/// Each line's labeled rows, and its scored ones if it has a |. Throws DataError, naming the line,
/// unless all the rows in the file are labeled.
std::vector<Split> read_splits(const std::filesystem::path& path, const Labels& truth);

/// The splits of one data set, each computed from the seed and its number alone. Within a repeat,
/// the test rows are the same for all budgets, and a larger budget holds the smaller ones.
class Protocol {
 public:
  /// With `groups`, no scored row shares a group with a labeled one. The test rows of a splits file
  /// are kept from the fit, unless they are `linked` in a graph.
  Protocol(Labels truth, Budgets resolved, const Experiment& experiment, arma::uvec groups = {},
           bool linked = false);

  /// Each budget with each limit on the unlabeled rows; without their sizes and hashes.
  const std::vector<Setting>& settings() const { return settings_; }
  /// The middle budget, with the most unlabeled rows.
  std::size_t featured() const;
  /// Whether every fit sees every row.
  bool same_rows() const;
  /// Each labeled row's part. A group lies in one part.
  const arma::uvec& parts() const { return parts_; }
  /// How many groups the rows are of; without groups, how many they are.
  std::size_t units(const arma::uvec& rows) const;

  /// Throws DataError if the data is too small for it.
  Split split(std::size_t setting, std::size_t number) const;
  /// Of the rows of the first `splits` splits.
  std::string hash(std::size_t setting, std::size_t splits) const;

 private:
  std::size_t limits() const { return std::max<std::size_t>(1, budgets_.unlabeled_rows.size()); }
  std::vector<Setting> budget_settings(std::size_t repeats);
  /// The labeled rows and any rows held out from the fit or from its labels.
  Split draw(std::size_t budget, std::size_t number) const;
  void check_listed(const std::vector<Split>& splits, const std::filesystem::path& file) const;
  arma::uvec deal_parts() const;
  arma::uvec test_rows(std::size_t number, const arma::uvec& spared) const;

  std::vector<Fold> folds(std::size_t count, Random random) const;
  /// The rows that share a group with any of `rows`, those included; ascending.
  arma::uvec whole_groups(const arma::uvec& rows) const;

  Labels truth_;
  arma::uvec groups_;
  Budgets budgets_;
  double test_fraction_;
  std::uint64_t seed_;
  bool linked_;
  arma::uvec parts_;
  std::vector<std::vector<Split>> listed_;
  std::size_t folds_ = 0;
  std::vector<Setting> settings_;
};

}  // namespace semisup::experiment
