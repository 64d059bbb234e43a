#include "model/familiarity.hpp"

#include "core/parallel.hpp"
#include "data/centers.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"

namespace semisup {
namespace {

/// A ball reaches this many times as far as the rows that it was made from.
constexpr double ball_margin = 1.5;

Features side_by_side(const Features& a, const Features& b) {
  if (a.is_sparse()) return arma::sp_mat(arma::join_rows(a.sparse(), b.sparse()));
  return arma::mat(arma::join_rows(a.dense(), b.dense()));
}

/// A few outliers widen only their own balls, and a gap in the data narrows none.
arma::vec ball_radii(const Centers& centers, const Features& points, const Context& context) {
  const arma::mat squares = squared_distances(centers.means, points);
  const arma::vec nearest = arma::sqrt(arma::abs(arma::min(squares, 0))).t();
  const double usual = arma::sort(nearest).eval()[nearest.n_elem * 995 / 1000];
  arma::vec radii(squares.n_rows);
  radii.fill(std::max(ball_margin * usual, column_statistics(points, context).spread()));
  for (std::size_t row = 0; row < nearest.n_elem; ++row) {
    double& radius = radii[squares.col(row).index_min()];
    radius = std::max(radius, ball_margin * nearest[row]);
  }
  return radii;
}

}  // namespace

Familiarity::Familiarity(RowSpace space, Features centers, arma::vec excess, arma::vec radii,
                         std::size_t kept_rows)
    : space_(std::move(space)),
      centers_(std::move(centers)),
      excess_(std::move(excess)),
      radii_(std::move(radii)),
      kept_rows_(kept_rows) {
  space_.preparation = {.scaling = space_.preparation.scaling};  // a wild cell is to stand out
  const std::size_t width = space_.preparation.scaling->inputs();
  require_consistent(width > 0 && (!space_.selection || space_.selection->outputs() == width) &&
                         centers_.dimensions() == width + (space_.unit_length ? 1 : 0) &&
                         excess_.n_elem == centers_.rows() && !radii_.empty() &&
                         radii_.n_elem <= centers_.rows(),
                     kind);
}

Familiarity Familiarity::fit(RowSpace space, const Features& points, const arma::uvec& strange,
                             const Context& context) {
  constexpr std::size_t most_centers = 128;
  Random random(context.seed, "centers");
  const std::size_t rows_each = std::max(2 * least_center_rows, points.rows() / most_centers);
  const Features familiar = points.select(arma::find(strange == 0));
  const Centers known = centers_of(familiar, familiar.rows() / rows_each + 1, random);
  Features centers = known.means;
  arma::vec excess = known.excess;
  if (const arma::uvec rows = arma::find(strange); rows.n_elem >= least_center_rows) {
    const Centers others = centers_of(points.select(rows), rows.n_elem / rows_each + 1, random);
    centers = side_by_side(centers, others.means);
    excess = arma::join_cols(excess, others.excess);
    // The mean of scattered strays lies among the familiar rows, and would claim them.
    arma::vec votes(centers.rows());
    const arma::mat squares = squared_distances(centers, points).each_col() - excess;
    for (std::size_t row = 0; row < points.rows(); ++row) {
      votes[squares.col(row).index_min()] += strange[row] != 0 ? 1 : -1;
    }
    votes.head(known.means.rows()).ones();
    centers = centers.select(arma::find(votes > 0));
    excess = excess(arma::find(votes > 0)).eval();
  }
  return {std::move(space), centers, excess, ball_radii(known, familiar, context), 0};
}

Familiarity Familiarity::load(const Record& record) {
  RowSpace space{record.has("selection") ? Selection::load(record.child("selection")) : nullptr,
                 {.scaling = Scaling::load(record.child("scaling"))},
                 record.has("unit-length")};
  return {std::move(space), load_features(record.child("centers")), record.vector("excess"),
          record.vector("radii"), record.count("kept-rows")};
}

Familiarity Familiarity::load_anchors(const Record& record, RowSpace space) {
  const Features anchors = load_features(record.child("anchors"));
  const std::size_t count = anchors.rows();
  return {std::move(space), anchors, arma::zeros(count),
          arma::vec(count, arma::fill::value(record.number("radius"))), count};
}

Record Familiarity::record() const {
  Record record(kind);
  if (space_.selection) record.set_child("selection", space_.selection->record());
  if (space_.unit_length) record.set("unit-length", 1.0);
  return record.set_child("scaling", space_.preparation.scaling->record())
      .set_child("centers", to_record(centers_))
      .set("excess", excess_)
      .set("radii", radii_)
      .set("kept-rows", static_cast<double>(kept_rows_));
}

std::size_t Familiarity::dimensions() const {
  return space_.selection ? space_.selection->inputs() : space_.preparation.scaling->inputs();
}

arma::uvec Familiarity::judge(const Features& points) const {
  const auto outside = [&](const arma::mat& squares, std::size_t balls) -> arma::uvec {
    const arma::vec limits = arma::square(radii_.head(balls));
    return arma::min(squares.head_rows(balls).eval().each_col() - limits, 0).t() > 0;
  };
  arma::uvec marks(points.rows(), arma::fill::ones);
  // The balls are wide, so a few settle most rows, unless a strange center may be nearer.
  if (radii_.n_elem == centers_.rows()) {
    const std::size_t few = std::min<std::size_t>(8, radii_.n_elem);
    marks = outside(squared_distances(row_range(centers_, 0, few), points), few);
  }
  const arma::uvec unsettled = arma::find(marks);
  if (unsettled.empty()) return marks;
  const arma::mat squares = squared_distances(centers_, points.select(unsettled));
  const arma::uvec nearest = arma::index_min(squares.each_col() - excess_, 0).t();
  marks(unsettled) = outside(squares, radii_.n_elem) || nearest >= radii_.n_elem;
  return marks;
}

arma::uvec Familiarity::unfamiliar(const Features& features, const Context& context) const {
  const Context serial{.threads = 1};
  arma::uvec marks(features.rows());
  parallel_for(context, Blocks{features.rows(), 1024}, [&](Block block) {
    marks.subvec(block.begin, block.last()) =
        judge(space_(row_range(features, block.begin, block.end), serial));
  });
  return arma::find(marks);
}

}  // namespace semisup
