#include "data/nystroem.hpp"

#include <cmath>

#include "core/cache.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "numeric/checked.hpp"
#include "numeric/exp_simd.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

arma::mat rbf_kernel(const Features& a, const Features& b, double width) {
  arma::mat kernel = squared_distances(a, b) / -width / width;
  exp_in_place({kernel.memptr(), kernel.n_elem});
  return kernel;
}

/// Λ^-½ Uᵀ for the kernel matrix U Λ Uᵀ, without the directions that would amplify rounding.
arma::mat inverse_root(const arma::mat& kernel) {
  arma::vec values;
  arma::mat vectors;
  symmetric_eigenpairs(values, vectors, kernel, "the kernel matrix");
  const arma::uvec kept = arma::reverse(arma::find(values > 1e-8 * values.max()));
  return arma::diagmat(1 / arma::sqrt(values(kept))) * vectors.cols(kept).t();
}

Features sample_of_rows(const Features& features, std::size_t count) {
  return features.select(Random(0, "landmarks").sample(features.rows(), count));
}

}  // namespace

Nystroem::Nystroem(Features landmarks, double width, arma::mat whitening)
    : landmarks_(std::move(landmarks)), width_(width), whitening_(std::move(whitening)) {
  require_consistent(width_ > 0 && !whitening_.empty() && whitening_.n_cols == landmarks_.rows(),
                     kind);
}

TransformPtr Nystroem::load(const Record& record) {
  return std::make_shared<Nystroem>(load_features(record.child("landmarks")),
                                    record.number("width"), record.matrix("whitening"));
}

Record Nystroem::record() const {
  return Record(kind)
      .set_child("landmarks", to_record(landmarks_))
      .set("width", width_)
      .set("whitening", whitening_);
}

Features Nystroem::apply(const Features& features, const Context& context) const {
  require_memory(8.0 * outputs() * features.rows(), "the table of kernel features",
                 "use fewer landmarks");
  arma::mat mapped(outputs(), features.rows(), arma::fill::none);
  parallel_for(context, Blocks{features.rows(), 512}, [&](Block block) {
    columns_of(mapped, block) =
        whitening_ * rbf_kernel(landmarks_, row_range(features, block.begin, block.end), width_);
  });
  return mapped;
}

double distance_quantile(const Features& features, double fraction, const Context& context) {
  const auto squares =
      cached<arma::vec>(context, fmt::format("distances {}", fingerprint(features)), [&] {
        const Features sample = sample_of_rows(features, 256);
        const arma::vec all = arma::vectorise(arma::trimatu(squared_distances(sample, sample)));
        // Rounding leaves copies of a row a little apart.
        return arma::vec(arma::sort(all(arma::find(all > 1e-12 * all.max()))));
      });
  if (squares->empty()) return column_statistics(features, context).spread();
  return std::sqrt((*squares)[static_cast<std::size_t>(fraction * (squares->n_elem - 1))]);
}

Transformed rbf_features(const Features& features, double width, std::size_t landmarks,
                         const Context& context) {
  landmarks = std::min(landmarks, features.rows());
  const std::string key = fmt::format("rbf {} {} {}", width, landmarks, fingerprint(features));
  return *cached<Transformed>(context, key, [&]() -> Transformed {
    require_memory(40.0 * landmarks * landmarks, "the landmarks' kernel matrix",
                   "use fewer landmarks");
    const Features sample = sample_of_rows(features, landmarks);
    arma::mat kernel = rbf_kernel(sample, sample, width);
    kernel.diag().ones();
    const auto map = std::make_shared<Nystroem>(sample, width, inverse_root(kernel));
    return {map, map->apply(features, context)};
  });
}

}  // namespace semisup
