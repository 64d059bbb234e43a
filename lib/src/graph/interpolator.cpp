#include "graph/interpolator.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "data/limits.hpp"
#include "graph/construction.hpp"

namespace semisup {

Interpolator::Interpolator(std::shared_ptr<const NeighborIndex> index, arma::vec masses, Rule rule,
                           const GraphOptions& options)
    : index_(std::move(index)),
      masses_(std::move(masses)),
      rule_(rule),
      neighbors_(options.neighbors.value_or(usual_neighbors(rows()))),
      // Beside a given graph no width has been chosen.
      weights_(options.weights == EdgeWeights::gaussian && !options.width ? EdgeWeights::local
                                                                          : options.weights),
      width_(options.width.value_or(1)) {}

Interpolator Interpolator::load(const Record& record) {
  Interpolator loaded;
  loaded.index_ = NeighborIndex::load(record.child("index"));
  loaded.neighbors_ = record.count("neighbors");
  loaded.width_ = record.number("width");
  loaded.masses_.ones(loaded.rows());
  if (record.has("rule") || record.has("masses")) {
    require_consistent(record.text("rule") == "vote" || record.text("rule") == "interpolate", kind);
    loaded.rule_ = record.text("rule") == "vote" ? Rule::vote : Rule::interpolate;
    loaded.masses_ = record.vector("masses");
  }
  const auto named = std::ranges::find(edge_weight_names(), record.text("weights"));
  require_consistent(loaded.neighbors_ >= 1 && loaded.masses_.n_elem == loaded.rows() &&
                         loaded.masses_.min() > 0 && loaded.masses_.max() <= max_magnitude &&
                         loaded.width_ > 0 && named != edge_weight_names().end(),
                     kind);
  loaded.weights_ = static_cast<EdgeWeights>(named - edge_weight_names().begin());
  return loaded;
}

Record Interpolator::record() const {
  Record record(kind);
  record.set_child("index", index_->record())
      .set("neighbors", static_cast<double>(neighbors_))
      .set("weights", edge_weight_names()[static_cast<std::size_t>(weights_)])
      .set("width", width_);
  if (rule_ != Rule::first_rows) {
    record.set("rule", std::string(rule_ == Rule::vote ? "vote" : "interpolate"))
        .set("masses", arma::mat(masses_));
  }
  return record;
}

// Relative to the nearest neighbor's, so that the weights of a distant row do not all vanish.
double Interpolator::weight(double distance, double nearest, double farthest) const {
  if (weights_ == EdgeWeights::binary || distance <= nearest) return 1;
  const double width = weights_ == EdgeWeights::gaussian ? width_ : farthest / 2;
  return std::exp(-((distance - nearest) / width) * ((distance + nearest) / width));
}

Interpolator::Voters Interpolator::voters_among(std::span<const Neighbor> found) const {
  if (rule_ == Rule::first_rows) return {found.size(), found.size(), 1};
  if (rule_ == Rule::interpolate) {
    // A transform's rounding may have moved the row a little from where the fit saw it.
    const std::size_t equal = std::ranges::count_if(found, [&](const Neighbor& neighbor) {
      return neighbor.distance <= 1e-9 * found.back().distance;
    });
    if (equal > 0) return {equal, equal, 1, true};
  }
  const auto places = [&](std::size_t i) {
    return rule_ == Rule::vote ? std::max(masses_[found[i].row], 1.0) : 1.0;
  };
  double left = neighbors_;
  for (std::size_t begin = 0, end = 0;; begin = end) {
    double asked = 0;
    while (end < found.size() && are_tied(found[begin].distance, found[end].distance))
      asked += places(end++);
    if (asked >= left || end == found.size()) return {begin, end, std::min(left / asked, 1.0)};
    left -= asked;
  }
}

Interpolator::Result Interpolator::operator()(const arma::mat& values, const Features& queries,
                                              const Context& context) const {
  require_memory(8.0 * values.n_rows * queries.rows(), "the values for the new rows",
                 "predict fewer rows at a time");
  Result result{arma::mat(values.n_rows, queries.rows()), arma::urowvec(queries.rows())};
  const std::size_t count = std::min(neighbors_, rows());
  const Wanted wanted{.count = count, .ties = rule_ == Rule::first_rows ? 0 : most_ties(count)};
  index_->search(queries, wanted, context, [&](std::size_t query, std::span<const Neighbor> found) {
    const Voters voters = voters_among(found);
    const double farthest = found[voters.end - 1].distance;
    double total = 0;
    for (std::size_t i = 0; i < voters.end; ++i) {
      const auto [distance, row] = found[i];
      const double closeness =
          voters.is_stored ? 1 : weight(distance, found.front().distance, farthest);
      const double w = closeness * masses_[row] * (i < voters.whole ? 1 : voters.share);
      result.means.col(query) += w * values.col(row);
      total += w;
    }
    result.means.col(query) /= total;
    result.is_stored[query] = voters.is_stored ? 1 : 0;
  });
  return result;
}

}  // namespace semisup
