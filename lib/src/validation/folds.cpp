#include "validation/folds.hpp"

#include <algorithm>
#include <map>

#include "data/content_order.hpp"
#include "data/targets.hpp"
#include "model/precedence.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

/// Deals the items of each stratum in turn, and returns each fold's items. An item that is alone in
/// its stratum is in none.
std::vector<arma::uvec> dealt_by_stratum(const arma::uvec& strata, std::size_t count,
                                         Random& random) {
  if (strata.empty()) return {};
  arma::uvec sizes(strata.max() + 1);
  for (const std::size_t stratum : strata) ++sizes[stratum];
  if (sizes.max() < 2) return {};
  // With no more folds than the largest stratum has items, equal strata stay equal in each fold.
  count = std::min<std::size_t>(count, sizes.max());

  // Strata take their turns in order of appearance, so that their numbering does not matter.
  std::vector<std::optional<std::size_t>> turn(sizes.n_elem);
  std::size_t dealt = 0;
  arma::uvec fold_of(strata.n_elem, arma::fill::value(count));
  for (const std::size_t i : random.permutation(strata.n_elem)) {
    const std::size_t stratum = strata[i];
    if (sizes[stratum] < 2) continue;
    if (!turn[stratum]) turn[stratum] = std::exchange(dealt, dealt + sizes[stratum]);
    fold_of[i] = (*turn[stratum])++ % count;
  }
  std::vector<arma::uvec> folds(count);
  for (std::size_t fold = 0; fold < count; ++fold) folds[fold] = arma::find(fold_of == fold);
  return folds;
}

}  // namespace

std::vector<Fold> label_folds(const Labels& labels, std::size_t count, Random& random) {
  const arma::uvec labeled = labels.labeled_rows();
  std::vector<Fold> folds;
  for (const arma::uvec& places : dealt_by_stratum(given_classes(labels), count, random)) {
    arma::uvec training = labeled;
    training.shed_rows(places);
    folds.push_back({labeled(places), labels.keep(training)});
  }
  return folds;
}

std::vector<Fold> label_folds(const Labels& labels, const Units& units, std::size_t count,
                              Random& random) {
  if (units.single_rows()) return label_folds(labels, count, random);
  const arma::uvec labeled = labels.labeled_rows();
  std::vector<std::vector<arma::uword>> members(units.count);
  // Units are dealt by their class. Those with several classes are dealt as one more.
  arma::uvec kinds(units.count);
  for (std::size_t i = 0; i < labeled.n_elem; ++i) {
    const std::size_t unit = units.of_labeled[i];
    const std::size_t label = *labels[labeled[i]];
    kinds[unit] = members[unit].empty() || kinds[unit] == label ? label : labels.classes();
    members[unit].push_back(labeled[i]);
  }

  std::vector<Fold> folds;
  for (const arma::uvec& dealt : dealt_by_stratum(kinds, count, random)) {
    arma::uvec left = labels.counts();
    arma::uvec hidden(labels.rows());
    for (const std::size_t unit : dealt) {
      const arma::uvec rows(members[unit]);
      const arma::uvec taken = labels.select(rows).counts();
      if (arma::any(taken > 0 && taken == left)) continue;
      left -= taken;
      hidden(rows).ones();
    }
    if (!arma::any(hidden)) continue;
    folds.push_back({arma::find(hidden), labels.keep(arma::find(hidden == 0))});
  }
  return folds;
}

std::vector<Fold> problem_folds(const Problem& problem, std::size_t count, std::uint64_t seed) {
  const Labels& labels = problem.labels;
  arma::uvec rows = labels.labeled_rows();
  if (problem.features.dimensions() > 0) {
    const arma::uvec ranks = arma::sort_index(class_precedence(problem));
    rows = in_content_order(problem.features,
                            rows(arma::stable_sort_index(ranks(given_classes(labels)))));
  }
  Units units = units_of(problem);
  units.of_labeled = units.of_labeled(places_among_labeled(rows, labels)).eval();
  std::map<std::size_t, std::size_t> numbers;
  for (arma::uword& unit : units.of_labeled)
    unit = numbers.emplace(unit, numbers.size()).first->second;

  Random random(seed, "folds");
  std::vector<Fold> folds = label_folds(labels.select(rows), units, count, random);
  for (Fold& fold : folds) {
    fold = {arma::sort(rows(fold.held_out)), labels.keep(rows(fold.training.labeled_rows()))};
  }
  return folds;
}

}  // namespace semisup
