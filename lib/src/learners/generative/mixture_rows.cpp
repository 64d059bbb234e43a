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

}  // namespace

RowBlock RowBlock::select(const arma::uvec& rows) const {
  return {centered.cols(rows), counts.select(rows), labels(rows), weights(rows)};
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
  return {parts,
          numbers,
          parts.counts(features),
          problem.shares,
          problem.groups,
          static_cast<std::size_t>(
              std::ranges::count(problem.columns, ColumnKind::gap, &ColumnSpan::kind))};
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
  RowBlock result{samples.each_col() - statistics.mean, counts.range(rows),
                  arma::Col<int>(numbers->labels(rows)), numbers->weights_or_ones(rows)};
  if (varying.n_elem < samples.n_rows) result.centered = arma::mat(result.centered.rows(varying));
  return result;
}

arma::mat MixtureRows::scatter(const Context& context) const {
  const arma::uvec varying = numbers->statistics(context).varying();
  if (varying.empty()) return {};
  const arma::mat all =
      numbers->has_missing() ? numbers->filled_scatter(context) : numbers->scatter(context);
  return all(varying, varying);
}

MixtureRows MixtureRows::thinned(const Context& context, double enough) const {
  const std::optional<ThinnedRows> few = numbers->thinned(enough, context);
  if (!few) return *this;
  return {parts,
          few->rows,
          counts.select(few->own),
          shares,
          groups.empty() ? groups : groups(few->own),
          gap_marks};
}

MixtureRows MixtureRows::reduced(std::size_t rank, const Context& context) const {
  // A sample gives rows in memory and rows in files the same directions. But sparse rows show too
  // little each, and are never streamed.
  const Features* held = numbers->features();
  const auto subspace =
      held != nullptr && held->is_sparse()
          ? std::make_shared<Subspace>(*held, numbers->weights({0, held->rows()}), rank, context)
          : std::make_shared<Subspace>(numbers->sample(), numbers->sample_weights(), rank, context);
  MixtureRows result = *this;
  if (held != nullptr) {
    result = with_numbers(subspace->coordinates(*held, context));
  } else {
    result.numbers = mapped_rows(
        numbers, [subspace](arma::mat block) { return subspace->coordinates(std::move(block)); },
        context);
  }
  result.parts = parts.with(subspace);
  return result;
}

MixtureRows MixtureRows::with_numbers(Features other) const {
  const Block all{0, numbers->rows()};
  MixtureRows result = *this;
  result.numbers = std::make_shared<ProblemRows>(
      std::move(other), labels_from(numbers->labels(all), numbers->classes()),
      numbers->weights(all));
  return result;
}

arma::mat MixtureRows::all_numbers() const {
  const arma::mat view = numbers->samples({0, numbers->rows()});
  return {view.memptr(), view.n_rows, view.n_cols};
}

Problem MixtureRows::problem() const {
  const Block all{0, numbers->rows()};
  const arma::mat values = all_numbers();
  return {.features =
              counts.empty()
                  ? Features(values)
                  : Features(arma::sp_mat(arma::join_cols(arma::sp_mat(values), counts.whole()))),
          .labels = labels_from(numbers->labels(all), numbers->classes()),
          .groups = groups};
}

}  // namespace semisup
