#include "data/familiarity.hpp"

#include <algorithm>
#include <cmath>

#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

constexpr std::size_t random_anchors = 128;
constexpr std::size_t most_strays = 2048;

/// Training rows that no anchor covers, as columns of (squared distance, row).
struct Strays {
  arma::mat found = arma::mat(2, 0);

  /// Keeps the farthest, in that order.
  void operator+=(const Strays& other) {
    if (other.found.empty()) return;
    const arma::mat all = arma::join_rows(found, other.found);
    const arma::uvec order = arma::stable_sort_index(all.row(0), "descend");
    found = all.cols(order.head(std::min<std::size_t>(most_strays, order.n_elem)));
  }

  /// Those of the whole team. Each member fills its own place, so the sum collects them all.
  arma::uvec rows_of(const Team& team) const {
    arma::mat all(2, most_strays * team.size());
    std::ranges::copy(found, all.colptr(most_strays * team.rank()));
    team.sum({all.memptr(), all.n_elem});
    Strays farthest;
    farthest += {all.cols(arma::find(all.row(0)))};
    if (farthest.found.empty()) return {};
    return arma::conv_to<arma::uvec>::from(farthest.found.row(1));
  }
};

/// The places of some of the rows, such that each of the others lies within `radius` of one.
arma::uvec cover_of(const Features& rows, double radius) {
  std::vector<arma::uword> chosen;
  for (arma::uvec open = sequence(rows.rows()); !open.empty();) {
    chosen.push_back(open[0]);
    const arma::mat distances = squared_distances(rows.select(open.head(1)), rows.select(open));
    arma::uvec far = arma::vectorise(distances) > radius * radius;
    far[0] = 0;
    open = open(arma::find(far)).eval();
  }
  return arma::uvec(chosen);
}

/// The rows whose squared distance from every anchor is above `limit`.
arma::uvec rows_beyond(const Features& anchors, const Features& features, double limit) {
  if (anchors.is_sparse() || features.is_sparse()) {
    return arma::find(arma::min(squared_distances(anchors, features), 0) > limit);
  }
  const arma::mat& near = anchors.dense();
  const arma::mat& rows = features.dense();
  std::vector<arma::uword> beyond;
  for (std::size_t i = 0; i < rows.n_cols; ++i) {
    std::size_t a = 0;
    while (a < near.n_cols && arma::accu(arma::square(rows.col(i) - near.col(a))) > limit) ++a;
    if (a == near.n_cols) beyond.push_back(i);
  }
  return beyond;
}

}  // namespace

Familiarity Familiarity::fit(const TrainingRows& rows, const Prepare& prepare, double spread,
                             const Context& context) {
  constexpr std::size_t max_probes = 2048;
  arma::uvec order = sampled_rows(rows.count());
  order = order(Random(0, "anchors").permutation(order.n_elem)).eval();
  const arma::uvec anchors = order.head(std::min<std::size_t>(random_anchors, order.n_elem));
  const Features probes =
      prepare(rows.select(order.head(std::min<std::size_t>(max_probes, order.n_elem))));
  Familiarity result(probes.select(sequence(anchors.n_elem)), 0);

  arma::mat distances = squared_distances(result.anchors_, probes);
  distances.diag().fill(arma::datum::inf);  // the first probes are the anchors themselves
  const arma::vec nearest = arma::sort(arma::min(distances, 0).t());
  // A few outliers in the training data must not widen the radius, nor a gap in it narrow it.
  const double usual = std::sqrt(nearest[nearest.n_elem * 995 / 1000]);
  result.radius_ = std::max(1.5 * usual, spread);

  // Random anchors miss a small, distant class, so the rows that they leave out add their own.
  const Block share = share_of(rows.count(), rows.team());
  const auto add = [&](Block block, Strays& sum) {
    const std::size_t first = share.begin + block.begin;
    Strays part{result.far_rows(prepare(rows.range({first, first + block.size()})))};
    if (part.found.empty()) return;
    part.found.row(1) += static_cast<double>(first);
    sum += part;
  };
  const arma::uvec strays =
      parallel_sum(context, Blocks{share.size(), 1024}, Strays{}, add).rows_of(rows.team());
  if (strays.empty()) return result;
  const arma::uvec added = strays(cover_of(prepare(rows.select(strays)), result.radius_));
  result.anchors_ = prepare(rows.select(arma::join_cols(anchors, added)));
  return result;
}

Familiarity Familiarity::load(const Record& record) {
  Features anchors = load_features(record.child("anchors"));
  require_consistent(anchors.rows() > 0 && anchors.dimensions() > 0, kind);
  return {std::move(anchors), record.number("radius")};
}

arma::mat Familiarity::far_rows(const Features& features) const {
  const double limit = radius_ * radius_;
  // The radius is wide, so a few anchors settle most rows.
  const Features few = row_range(anchors_, 0, std::min<std::size_t>(8, anchors_.rows()));
  const arma::uvec open = rows_beyond(few, features, limit);
  if (open.empty()) return arma::mat(2, 0);
  const arma::mat all =
      arma::join_cols(arma::min(squared_distances(anchors_, features.select(open)), 0),
                      arma::conv_to<arma::rowvec>::from(open));
  return all.cols(arma::find(all.row(0) > limit));
}

arma::uvec Familiarity::unfamiliar(const Features& features, const Context& context) const {
  arma::uvec far(features.rows());
  parallel_for(context, Blocks{features.rows(), 1024}, [&](Block block) {
    const arma::mat found = far_rows(row_range(features, block.begin, block.end));
    for (std::size_t i = 0; i < found.n_cols; ++i) {
      far[block.begin + static_cast<std::size_t>(found(1, i))] = 1;
    }
  });
  return arma::find(far);
}

Record Familiarity::record() const {
  return Record(kind).set_child("anchors", to_record(anchors_)).set("radius", radius_);
}

}  // namespace semisup
