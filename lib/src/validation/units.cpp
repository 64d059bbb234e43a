#include "validation/units.hpp"

#include <algorithm>
#include <map>

#include "core/hash.hpp"
#include "data/feature_storage.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The same number for the rows of one source. Rows that a given graph or their votes
/// describe are no copies.
std::uint64_t source_of(const Problem& problem, std::size_t row) {
  if (!problem.groups.empty()) return problem.groups[row];
  if (problem.graph || problem.features.dimensions() == 0) return row;
  if (!problem.features.is_sparse()) return hash(dense_rows(problem.features, {row, row + 1}));
  std::vector<double> entries;
  for_each_entry(problem.features.sparse(), row, [&](std::size_t j, double value) {
    entries.insert(entries.end(), {static_cast<double>(j), value});
  });
  return hash(arma::vec(entries));
}

struct LabeledSource {
  std::size_t labeled = 0;
  std::size_t unlabeled = 0;
  bool whole = true;
  std::optional<std::size_t> unit{};
};

}  // namespace

Units units_of(const Problem& problem) {
  const arma::uvec labeled = problem.labels.labeled_rows();
  const arma::uvec unlabeled_rows = problem.labels.unlabeled_rows();
  std::map<std::uint64_t, LabeledSource> sources;
  for (const std::size_t row : labeled) ++sources[source_of(problem, row)].labeled;

  Units units{.of_labeled = sequence(labeled.n_elem),
              .count = labeled.n_elem,
              .unlabeled = static_cast<double>(unlabeled_rows.n_elem)};
  if (problem.groups.empty() && sources.size() == labeled.n_elem) return units;

  double known = 0;
  std::map<std::uint64_t, double> new_groups;
  for (const std::size_t row : unlabeled_rows) {
    if (const auto found = sources.find(source_of(problem, row)); found != sources.end()) {
      ++found->second.unlabeled;
      ++known;
    } else if (!problem.groups.empty()) {
      ++new_groups[problem.groups[row]];
    }
  }
  if (!new_groups.empty()) {
    double squares = known;
    for (const auto& [group, rows] : new_groups) squares += rows * rows;
    units.unlabeled *= units.unlabeled / squares;
  }

  std::vector<LabeledSource*> repeated;
  for (auto& [key, source] : sources) {
    if (source.labeled > 1 && source.unlabeled > 0) repeated.push_back(&source);
  }
  std::ranges::stable_sort(repeated, std::greater{}, &LabeledSource::unlabeled);
  double room = known / std::max<double>(1, unlabeled_rows.n_elem) * labeled.n_elem;
  for (LabeledSource* source : repeated) {
    source->whole = room < source->labeled / 2.0;
    if (!source->whole) room -= source->labeled;
  }

  units.count = 0;
  for (std::size_t i = 0; i < labeled.n_elem; ++i) {
    LabeledSource& source = sources[source_of(problem, labeled[i])];
    if (!source.whole || !source.unit) source.unit = units.count++;
    units.of_labeled[i] = *source.unit;
  }
  return units;
}

std::string why_none_is_held_out(const Problem& problem) {
  if (problem.labels.counts().max() < 2)
    return "no class has a second label; label one more row of each";
  const Units units = units_of(problem);
  if (units.single_rows()) return "the method cannot be fitted with fewer; label more rows";
  if (problem.groups.empty())
    return "each class's labeled rows are copies of one; label other rows";
  return units.count == 1
             ? "one group has them all; label rows of other groups"
             : "no class has labels in groups that a fit can spare; label rows of other groups";
}

}  // namespace semisup
