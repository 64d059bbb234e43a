#include "data/row_source.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

#include "core/cache.hpp"
#include "data/feature_storage.hpp"
#include "data/products.hpp"
#include "data/sampled_rows.hpp"

namespace semisup {
namespace {

class MappedRows final : public RowSource {
 public:
  MappedRows(std::shared_ptr<const RowSource> raw, std::function<arma::mat(arma::mat)> map,
             const Context& context)
      : raw_(std::move(raw)), map_(std::move(map)) {
    const auto add = [&](Block block, ColumnSums& sums) {
      sums.add(MappedRows::samples(block), raw_->weights(block));
    };
    const arma::mat sample = raw_->sample();
    keeps_gaps_ = map_(arma::vec(sample.n_rows, arma::fill::value(arma::datum::nan))).has_nan();
    const ColumnSums zero(first_values(map_(sample)));
    statistics_ = parallel_sum(context, Blocks{raw_->rows(), moment_block_rows}, zero, add)
                      .statistics(raw_->team());
  }

  std::size_t rows() const override { return raw_->rows(); }
  arma::mat samples(Block block) const override {
    const arma::mat raw = raw_->samples(block);  // it may be a view, which must be copied
    return map_(raw);
  }
  std::vector<int> labels(Block block) const override { return raw_->labels(block); }
  arma::vec weights(Block block) const override { return raw_->weights(block); }
  const Team& team() const override { return raw_->team(); }
  std::size_t classes() const override { return raw_->classes(); }
  bool has_missing() const override { return keeps_gaps_ && raw_->has_missing(); }
  const ColumnStatistics& statistics(const Context& /*context*/) const override {
    return statistics_;
  }
  arma::mat scatter(const Context& context) const override { return filled_scatter(context); }
  arma::mat sample() const override { return map_(raw_->sample()); }
  arma::vec sample_weights() const override { return raw_->sample_weights(); }

 private:
  std::shared_ptr<const RowSource> raw_;
  std::function<arma::mat(arma::mat)> map_;
  ColumnStatistics statistics_;
  bool keeps_gaps_;
};

/// The share of the unlabeled rows, then of each class's labeled ones, that thinned() keeps.
arma::vec kept_shares(const RowSource& source, double enough) {
  arma::vec sizes(source.classes() + 1);
  const Blocks blocks{source.rows(), 65536};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    for (const int label : source.labels(blocks[b])) ++sizes[label + 1];
  }
  source.sum_up(sizes);
  const double each = std::max(20.0, enough / source.classes());
  arma::vec shares = each / arma::clamp(sizes, each, arma::datum::inf);
  shares[0] = std::min(1.0, each * source.classes() / std::max(sizes[0], 1.0));
  return shares;
}

}  // namespace

std::shared_ptr<const RowSource> mapped_rows(std::shared_ptr<const RowSource> raw,
                                             std::function<arma::mat(arma::mat)> map,
                                             const Context& context) {
  return std::make_shared<MappedRows>(std::move(raw), std::move(map), context);
}

Labels labels_from(const std::vector<int>& numbers, std::size_t classes) {
  std::vector<Label> labels(numbers.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (numbers[i] >= 0) labels[i] = numbers[i];
  }
  return {std::move(labels), classes};
}

arma::mat weighted_scatter(arma::mat centered, const arma::vec& weights) {
  centered.replace(arma::datum::nan, 0);
  centered.each_row() %= arma::sqrt(weights).t();
  return centered * centered.t();
}

arma::vec RowSource::weights_or_ones(Block block) const {
  const arma::vec given = weights(block);
  return given.empty() ? arma::ones(block.size()) : given;
}

std::size_t RowSource::labeled() const {
  std::size_t count = 0;
  const Blocks blocks{rows(), 65536};
  for (std::size_t b = 0; b < blocks.count(); ++b)
    count += blocks[b].size() - std::ranges::count(labels(blocks[b]), -1);
  return count;
}

double RowSource::total(double sum) const {
  team().sum({&sum, 1});
  return sum;
}

arma::mat RowSource::filled_scatter(const Context& context) const {
  const arma::vec& mean = statistics(context).mean;
  arma::mat all =
      parallel_sum(context, Blocks{rows(), moment_block_rows}, arma::mat(mean.n_elem, mean.n_elem),
                   [&](Block block, arma::mat& sum) {
                     const arma::mat values = samples(block);
                     sum += weighted_scatter(values.each_col() - mean, weights_or_ones(block));
                   });
  sum_up(all);
  return all;
}

double RowSource::total_weight() const {
  const arma::vec given = weights({0, rows()});
  return total(given.empty() ? rows() : arma::accu(given));
}

std::optional<ThinnedRows> RowSource::thinned(double enough, const Context& context) const {
  const arma::vec kept = kept_shares(*this, enough);
  if (team().size() == 1 && kept.min() == 1) return std::nullopt;
  arma::vec sizes(team().size());
  sizes[team().rank()] = rows();
  sum_up(sizes);
  const double first = arma::accu(sizes.head(team().rank() + 1)) - rows();

  // Each row is packed as its label, its weight and its numbers.
  std::vector<double> packed;
  std::vector<arma::uword> own;
  const Blocks blocks{rows(), moment_block_rows};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const std::vector<int> given = labels(blocks[b]);
    const arma::vec counted = weights_or_ones(blocks[b]);
    for (std::size_t i = 0; i < given.size(); ++i) {
      const std::size_t row = blocks[b].begin + i;
      const double share = kept[given[i] + 1];
      // Multiples of the golden ratio fall evenly, whatever period the rows may have.
      if (std::fmod((first + row) * std::numbers::phi, 1.0) >= share) continue;
      const arma::mat values = samples({row, row + 1});
      packed.insert(packed.end(), {static_cast<double>(given[i]), counted[i] / share});
      packed.insert(packed.end(), values.begin(), values.end());
      own.push_back(row);
    }
  }
  std::string bytes;
  for (const std::string& part : team().gather(
           {reinterpret_cast<const char*>(packed.data()), sizeof(double) * packed.size()}))
    bytes += part;
  const std::size_t height = statistics(context).mean.n_elem + 2;
  arma::mat all(height, bytes.size() / sizeof(double) / height);
  std::memcpy(all.memptr(), bytes.data(), bytes.size());
  const Labels given = labels_from(arma::conv_to<std::vector<int>>::from(all.row(0)), classes());
  return ThinnedRows{
      std::make_shared<ProblemRows>(arma::mat(all.tail_rows(height - 2)), given, all.row(1).t()),
      arma::uvec(own)};
}

ProblemRows::ProblemRows(Features features, const Labels& labels, arma::vec weights)
    : features_(std::move(features)),
      labels_(labels.rows()),
      classes_(labels.classes()),
      weights_(std::move(weights)) {
  for (std::size_t i = 0; i < labels.rows(); ++i) {
    labels_[i] = labels[i] ? static_cast<int>(*labels[i]) : -1;
  }
}

ProblemRows ProblemRows::with_labels(const Labels& labels, const Context& context) const {
  statistics(context);
  if (features_.dimensions() > 0 && !has_missing()) scatter(context);
  ProblemRows other(features_, labels, weights_);
  other.weighted_statistics_ = weighted_statistics_;
  other.scatter_ = scatter_;
  return other;
}

arma::mat ProblemRows::samples(Block block) const {
  if (features_.is_sparse()) return to_dense(row_range(features_, block.begin, block.end));
  return dense_rows(features_, block);
}

std::optional<RowValues> ProblemRows::stored(Block block) const {
  const std::optional<NarrowRows>& narrow = FeatureStorage::of(features_).narrow;
  const float* const* floats = narrow ? std::get_if<const float*>(&narrow->values) : nullptr;
  if (floats == nullptr) return std::nullopt;
  return *floats + block.begin * narrow->dimensions;
}

std::vector<int> ProblemRows::labels(Block block) const {
  return {labels_.data() + block.begin, labels_.data() + block.end};
}

arma::vec ProblemRows::weights(Block block) const {
  return weights_.empty() ? weights_ : weights_.subvec(block.begin, block.last());
}

const ColumnStatistics& ProblemRows::statistics(const Context& context) const {
  if (weights_.empty()) return column_statistics(features_, context);
  if (!weighted_statistics_) weighted_statistics_ = column_statistics(features_, weights_, context);
  return *weighted_statistics_;
}

arma::mat ProblemRows::scatter(const Context& context) const {
  const auto compute = [&] {
    return semisup::scatter(features_, statistics(context).mean, context, weights_);
  };
  if (scatter_) return *scatter_;
  scatter_ =
      weights_.empty()
          ? cached<arma::mat>(context, fmt::format("scatter {}", fingerprint(features_)), compute)
          : std::make_shared<const arma::mat>(compute());
  return *scatter_;
}

arma::mat ProblemRows::sample() const { return to_dense(features_.select(sampled_rows(rows()))); }

arma::vec ProblemRows::sample_weights() const {
  return weights_.empty() ? weights_ : weights_(sampled_rows(rows()));
}

}  // namespace semisup
