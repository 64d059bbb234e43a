#include "learners/generative/mixture_rows.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

arma::vec weights_of(const RowSource& source, Block block) {
  const arma::vec weights = source.weights(block);
  return weights.empty() ? arma::ones(block.size()) : weights;
}

arma::mat filled_scatter(const RowSource& source, const Context& context) {
  const arma::vec& mean = source.statistics(context).mean;
  arma::mat total =
      parallel_sum(context, Blocks{source.rows(), moment_block_rows},
                   arma::mat(mean.n_elem, mean.n_elem), [&](Block block, arma::mat& sum) {
                     const arma::mat samples = source.samples(block);
                     sum += weighted_scatter(samples.each_col() - mean, weights_of(source, block));
                   });
  source.team().sum({total.memptr(), total.n_elem});
  return total;
}

/// Another source's rows as normal scores, mapped each time that they are read.
class ScoredRows final : public RowSource {
 public:
  ScoredRows(std::shared_ptr<const RowSource> raw, NormalScores scores, const Context& context)
      : raw_(std::move(raw)), scores_(std::move(scores)) {
    const auto add = [&](Block block, ColumnSums& sums) {
      sums.add(scored(raw_->samples(block)), raw_->weights(block));
    };
    const ColumnSums zero(first_values(scored(raw_->sample())));
    statistics_ = parallel_sum(context, Blocks{raw_->rows(), moment_block_rows}, zero, add)
                      .statistics(raw_->team());
  }

  std::size_t rows() const override { return raw_->rows(); }
  arma::mat samples(Block block) const override { return scored(raw_->samples(block)); }
  std::vector<int> labels(Block block) const override { return raw_->labels(block); }
  arma::vec weights(Block block) const override { return raw_->weights(block); }
  const Team& team() const override { return raw_->team(); }
  std::size_t classes() const override { return raw_->classes(); }
  bool has_missing() const override { return raw_->has_missing(); }
  const ColumnStatistics& statistics(const Context& /*context*/) const override {
    return statistics_;
  }
  arma::mat scatter(const Context& context) const override {
    return filled_scatter(*this, context);
  }
  arma::mat sample() const override { return scored(raw_->sample()); }
  arma::vec sample_weights() const override { return raw_->sample_weights(); }

 private:
  arma::mat scored(const arma::mat& samples) const {
    arma::mat copy = samples;  // they may be a view
    scores_.apply(copy);
    return copy;
  }

  std::shared_ptr<const RowSource> raw_;
  NormalScores scores_;
  ColumnStatistics statistics_;
};

/// The places, among the numbers, of those that are not an embedding's.
arma::uvec measured_numbers(const Problem& problem, const MixtureParts& parts) {
  arma::uvec measured(parts.dimensions(), arma::fill::ones);
  for (const ColumnSpan& column : problem.columns) {
    if (column.kind == ColumnKind::embedding)
      std::fill_n(measured.begin() + column.first, column.count, 0);
  }
  return arma::find(measured(parts.number_features()));
}

arma::sp_mat counts_of_rows(const arma::sp_mat& counts, const arma::uvec& rows) {
  return counts.n_rows == 0 ? arma::sp_mat() : Features(counts).select(rows).sparse();
}

/// The share of the unlabeled rows, then of each class's labeled ones, that thinned() keeps.
arma::vec kept_shares(const RowSource& source) {
  constexpr double enough = 8192;
  arma::vec sizes(source.classes() + 1);
  const Blocks blocks{source.rows(), 65536};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    for (const int label : source.labels(blocks[b])) ++sizes[label + 1];
  }
  source.team().sum({sizes.memptr(), sizes.n_elem});
  const double each = std::max(20.0, enough / source.classes());
  arma::vec shares = each / arma::clamp(sizes, each, arma::datum::inf);
  shares[0] = std::min(1.0, each * source.classes() / std::max(sizes[0], 1.0));
  return shares;
}

}  // namespace

arma::mat weighted_scatter(arma::mat centered, const arma::vec& weights) {
  centered.replace(arma::datum::nan, 0);
  centered.each_row() %= arma::sqrt(weights).t();
  return centered * centered.t();
}

RowBlock RowBlock::select(const arma::uvec& rows) const {
  return {centered.cols(rows), counts_of_rows(counts, rows), labels(rows), weights(rows)};
}

MixtureRows MixtureRows::of(const Problem& problem, bool normal_scores, const Context& context) {
  const Features& features = problem.features;
  MixtureParts parts = MixtureParts::of(problem);
  if (normal_scores) {
    const arma::uvec rows = sampled_rows(features.rows());
    parts = parts.with(NormalScores::fit(parts.numbers(features.select(rows)),
                                         problem.row_weights()(rows),
                                         measured_numbers(problem, parts)));
  }
  const bool stays = parts.is_plain() || (parts.levels() == 0 && features.is_sparse());
  arma::mat split;
  if (!stays) {
    split.set_size(parts.number_features().n_elem, features.rows());
    parallel_for(context, Blocks{features.rows(), 256}, [&](Block block) {
      split.cols(block.begin, block.last()) =
          parts.numbers(row_range(features, block.begin, block.end));
    });
  }
  std::shared_ptr<const RowSource> numbers = std::make_shared<ProblemRows>(
      stays ? features : Features(std::move(split)), problem.labels, problem.weights);
  if (stays && !parts.is_plain())
    numbers = std::make_shared<ScoredRows>(numbers, parts.normal_scores(), context);
  return {parts, numbers, parts.counts(features), problem.shares};
}

MixtureRows MixtureRows::of(const RowSource& source, bool normal_scores, const Context& context) {
  const std::size_t dimensions = source.statistics(context).mean.n_elem;
  MixtureRows rows{MixtureParts(dimensions), {std::shared_ptr<void>(), &source}};
  if (normal_scores)
    rows.parts = rows.parts.with(
        NormalScores::fit(source.sample(), source.sample_weights(), sequence(dimensions)));
  if (!rows.parts.is_plain())
    rows.numbers = std::make_shared<ScoredRows>(rows.numbers, rows.parts.normal_scores(), context);
  return rows;
}

RowBlock MixtureRows::block(Block rows, const Context& context) const {
  const ColumnStatistics& statistics = numbers->statistics(context);
  const arma::uvec varying = statistics.varying();
  const arma::mat samples = numbers->samples(rows);
  RowBlock result{samples.each_col() - statistics.mean,
                  {},
                  arma::Col<int>(numbers->labels(rows)),
                  weights_of(*numbers, rows)};
  if (varying.n_elem < samples.n_rows) result.centered = arma::mat(result.centered.rows(varying));
  if (counts.n_rows > 0) result.counts = counts.cols(rows.begin, rows.last());
  return result;
}

double MixtureRows::total_weight() const {
  const arma::vec weights = numbers->weights({0, numbers->rows()});
  double total = weights.empty() ? numbers->rows() : arma::accu(weights);
  numbers->team().sum({&total, 1});
  return total;
}

arma::mat MixtureRows::scatter(const Context& context) const {
  const arma::uvec varying = numbers->statistics(context).varying();
  if (varying.empty()) return {};
  const arma::mat all =
      numbers->has_missing() ? filled_scatter(*numbers, context) : numbers->scatter(context);
  return all(varying, varying);
}

MixtureRows MixtureRows::thinned(const Context& context) const {
  const Team& team = numbers->team();
  const arma::vec kept = kept_shares(*numbers);
  if (team.size() == 1 && kept.min() == 1) return *this;
  arma::vec sizes(team.size());
  sizes[team.rank()] = numbers->rows();
  team.sum({sizes.memptr(), sizes.n_elem});
  const double first = arma::accu(sizes.head(team.rank() + 1)) - numbers->rows();

  // Each row is packed as its label, its weight and its numbers.
  std::vector<double> packed;
  std::vector<arma::uword> chosen;
  const Blocks blocks{numbers->rows(), moment_block_rows};
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const std::vector<int> labels = numbers->labels(blocks[b]);
    const arma::vec weights = weights_of(*numbers, blocks[b]);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::size_t row = blocks[b].begin + i;
      const double share = kept[labels[i] + 1];
      // Multiples of the golden ratio fall evenly, whatever period the rows may have.
      if (std::fmod((first + row) * std::numbers::phi, 1.0) >= share) continue;
      const arma::mat sample = numbers->samples({row, row + 1});
      packed.insert(packed.end(), {static_cast<double>(labels[i]), weights[i] / share});
      packed.insert(packed.end(), sample.begin(), sample.end());
      chosen.push_back(row);
    }
  }
  std::string bytes;
  for (const std::string& part :
       team.gather({reinterpret_cast<const char*>(packed.data()), sizeof(double) * packed.size()}))
    bytes += part;
  const std::size_t height = numbers->statistics(context).mean.n_elem + 2;
  arma::mat all(height, bytes.size() / sizeof(double) / height);
  std::memcpy(all.memptr(), bytes.data(), bytes.size());

  std::vector<Label> labels(all.n_cols);
  for (std::size_t i = 0; i < all.n_cols; ++i) {
    if (all(0, i) >= 0) labels[i] = static_cast<std::size_t>(all(0, i));
  }
  return {parts,
          std::make_shared<ProblemRows>(arma::mat(all.tail_rows(height - 2)),
                                        Labels(labels, numbers->classes()), all.row(1).t()),
          counts_of_rows(counts, arma::uvec(chosen)), shares};
}

}  // namespace semisup
