#include "learners/generative/mixture_rows.hpp"

#include "data/products.hpp"
#include "data/sampled_rows.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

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

}  // namespace

RowBlock RowBlock::select(const arma::uvec& rows) const {
  return {centered.cols(rows), counts_of_rows(counts, rows), labels(rows), weights(rows)};
}

MixtureRows MixtureRows::of(const Problem& problem, bool normal_scores, const Context& context) {
  const Features& features = problem.features;
  MixtureParts parts = MixtureParts::of(problem);
  if (normal_scores) {
    const arma::uvec rows = sampled_rows(features.rows());
    parts = parts.with(RankScores::of_skewed(parts.numbers(features.select(rows)),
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
  if (stays && !parts.is_plain()) numbers = mapped_rows(numbers, parts.normal_scores(), context);
  return {parts, numbers, parts.counts(features), problem.shares, problem.groups};
}

MixtureRows MixtureRows::of(const RowSource& source, bool normal_scores, const Context& context) {
  const std::size_t dimensions = source.statistics(context).mean.n_elem;
  MixtureRows rows{MixtureParts(dimensions), {std::shared_ptr<void>(), &source}};
  if (normal_scores)
    rows.parts = rows.parts.with(
        RankScores::of_skewed(source.sample(), source.sample_weights(), sequence(dimensions)));
  if (!rows.parts.is_plain())
    rows.numbers = mapped_rows(rows.numbers, rows.parts.normal_scores(), context);
  return rows;
}

RowBlock MixtureRows::block(Block rows, const Context& context) const {
  const ColumnStatistics& statistics = numbers->statistics(context);
  const arma::uvec varying = statistics.varying();
  const arma::mat samples = numbers->samples(rows);
  RowBlock result{samples.each_col() - statistics.mean,
                  {},
                  arma::Col<int>(numbers->labels(rows)),
                  numbers->weights_or_ones(rows)};
  if (varying.n_elem < samples.n_rows) result.centered = arma::mat(result.centered.rows(varying));
  if (counts.n_rows > 0) result.counts = counts.cols(rows.begin, rows.last());
  return result;
}

arma::mat MixtureRows::scatter(const Context& context) const {
  const arma::uvec varying = numbers->statistics(context).varying();
  if (varying.empty()) return {};
  const arma::mat all =
      numbers->has_missing() ? numbers->filled_scatter(context) : numbers->scatter(context);
  return all(varying, varying);
}

MixtureRows MixtureRows::thinned(const Context& context) const {
  const std::optional<ThinnedRows> few = numbers->thinned(context);
  if (!few) return *this;
  return {parts, few->rows, counts_of_rows(counts, few->own), shares,
          groups.empty() ? groups : groups(few->own)};
}

Problem MixtureRows::problem() const {
  const Block all{0, numbers->rows()};
  const arma::mat values = numbers->samples(all);
  return {.features = counts.n_rows == 0
                          ? Features(values)
                          : Features(arma::sp_mat(arma::join_cols(arma::sp_mat(values), counts))),
          .labels = labels_from(numbers->labels(all), numbers->classes()),
          .groups = groups};
}

}  // namespace semisup
