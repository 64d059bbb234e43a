#include "validation/folds.hpp"

#include <algorithm>
#include <map>

#include "data/content_order.hpp"
#include "data/targets.hpp"
#include "model/precedence.hpp"
#include "validation/held_out.hpp"

namespace semisup {

std::vector<Fold> label_folds(const Labels& labels, std::size_t count, Random& random) {
  const arma::uvec labeled = labels.labeled_rows();
  const arma::uvec counts = labels.counts();
  if (labeled.empty() || counts.max() < 2) return {};
  // With no more folds than the largest class has labels, equal classes stay equal in each fold.
  count = std::min<std::size_t>(count, counts.max());

  // Classes take their turns in order of appearance, so that their numbering does not matter.
  std::vector<std::optional<std::size_t>> turn(labels.classes());
  std::size_t dealt = 0;
  arma::uvec fold_of(labeled.n_elem, arma::fill::value(count));
  for (const std::size_t i : random.permutation(labeled.n_elem)) {
    const std::size_t label = *labels[labeled[i]];
    if (counts[label] < 2) continue;
    if (!turn[label]) turn[label] = std::exchange(dealt, dealt + counts[label]);
    fold_of[i] = (*turn[label])++ % count;
  }

  std::vector<Fold> folds;
  folds.reserve(count);
  for (std::size_t fold = 0; fold < count; ++fold) {
    folds.push_back(
        {labeled(arma::find(fold_of == fold)), labels.keep(labeled(arma::find(fold_of != fold)))});
  }
  return folds;
}

std::vector<Fold> label_folds(const Labels& labels, const Units& units, std::size_t count,
                              Random& random) {
  if (units.single_rows()) return label_folds(labels, count, random);
  const arma::uvec labeled = labels.labeled_rows();
  std::vector<std::vector<arma::uword>> members(units.count);
  // Units are dealt by their class. Those with several classes are dealt as one more.
  std::vector<Label> kinds(units.count);
  for (std::size_t i = 0; i < labeled.n_elem; ++i) {
    const std::size_t unit = units.of_labeled[i];
    const Label label = labels[labeled[i]];
    kinds[unit] = members[unit].empty() || kinds[unit] == label ? label : labels.classes();
    members[unit].push_back(labeled[i]);
  }

  std::vector<Fold> folds;
  for (const Fold& dealt : label_folds(kinds, count, random)) {
    arma::uvec left = labels.counts();
    arma::uvec hidden(labels.rows());
    for (const std::size_t unit : dealt.held_out) {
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
