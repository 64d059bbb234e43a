#include "learners/generative/safe_fit.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "core/progress.hpp"
#include "numeric/softmax.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// The adversary, who gives the unlabeled rows the soft classes q under which a fit gains least.
class Pessimist {
 public:
  Pessimist(const MixtureRows& rows, const Densities& supervised, double unlabeled_weight,
            const Context& context)
      : rows_(rows), context_(context), unlabeled_weight_(unlabeled_weight) {
    const std::size_t count = rows.numbers->rows();
    require_memory(16.0 * count * supervised.bias.n_elem, "the safe mode", "fit fewer rows");
    reference_.set_size(supervised.bias.n_elem, count);
    parallel_for(context, Blocks{count, moment_block_rows}, [&](Block block) {
      const RowBlock part = rows.block(block, context);
      columns_of(reference_, block) =
          MixtureScores(supervised, part.centered, part.counts).whole(supervised);
    });
    // The supervised posteriors, kept away from 0 so that every class can still be reached.
    logits_ = arma::log(softmax(reference_) + 0.01);
  }

  struct Reply {
    /// Of the new q.
    Moments moments;
    /// The fit's gain under the old q, and under the worst one.
    double gain;
    double least_gain;
  };

  /// Moves q by one step of mirror descent on the gain of these densities.
  Reply reply(const Densities& densities, double step) {
    const RowSource& source = *rows_.numbers;
    arma::mat gains(2, Blocks{source.rows(), moment_block_rows}.count());
    Moments moments = sum_moments(
        source, Moments::zero(densities, source.has_missing()), context_,
        [&](Block block, Moments& sum) {
          const RowBlock part = rows_.block(block, context_);
          const MixtureScores scored(densities, part.centered, part.counts);
          const arma::mat contrast = scored.whole(densities) - columns_of(reference_, block);
          arma::mat logits = logits_.cols(block.begin, block.last());
          const arma::mat before = responsibilities(logits, part);
          logits -= step * (contrast.each_row() - arma::min(contrast, 0));
          logits.each_row() -= arma::max(logits, 0);
          logits.clamp(-30, 0);
          auto gain = gains.col(block.begin / moment_block_rows);
          gain[0] = arma::accu(before % contrast);
          for (std::size_t i = 0; i < block.size(); ++i) {
            gain[1] +=
                part.weights[i] * (part.labels[i] < 0 ? unlabeled_weight_ * contrast.col(i).min()
                                                      : contrast(part.labels[i], i));
          }
          add_moments(densities, scored, part.counts, responsibilities(logits, part), sum);
          logits_.cols(block.begin, block.last()) = logits;
        });
    arma::vec totals = arma::sum(gains, 1);
    source.sum_up(totals);
    return {std::move(moments), totals[0], totals[1]};
  }

 private:
  arma::mat responsibilities(const arma::mat& logits, const RowBlock& part) const {
    arma::mat result = unlabeled_weight_ * softmax(logits);
    for (const std::size_t i : arma::uvec(arma::find(part.labels >= 0))) {
      result.col(i).zeros();
      result(part.labels[i], i) = 1;
    }
    return result.each_row() % part.weights.t();
  }

  const MixtureRows& rows_;
  const Context& context_;
  double unlabeled_weight_;
  /// classes × rows: the supervised scores, and log q.
  arma::mat reference_;
  arma::mat logits_;
};

}  // namespace

Ascent contrastive_pessimistic(Mixture supervised, const MixtureSteps& steps,
                               const MixtureRows& rows, const GaussianEmOptions& options,
                               const Context& context) {
  Mixture mixture = supervised;
  Ascent ascent{std::move(supervised)};
  Pessimist pessimist(rows, steps.regular_densities(mixture), *options.unlabeled_weight, context);
  double step = 0.1;
  double last_gain = arma::datum::inf;
  for (std::size_t iteration = 0; !ascent.converged && iteration <= options.max_iterations;
       ++iteration) {
    report_progress(context, {"safe EM", iteration, options.max_iterations});
    const auto [moments, gain, least_gain] =
        pessimist.reply(steps.regular_densities(mixture), step);
    const double best = iteration == 0 ? 0 : ascent.objective.back();
    if (least_gain > best) ascent.mixture = mixture;
    ascent.objective.push_back(std::max(best, least_gain));
    mixture = maximization(steps.completed(moments), steps.family());
    if (iteration == 0) continue;
    // At the saddle point the two gains meet. Until then the first should fall.
    ascent.converged = rows.numbers->broadcast((gain - least_gain) / arma::accu(moments.counts)) <
                       std::sqrt(options.tolerance);
    step = std::clamp(step * (gain < last_gain ? 1.2 : 0.6), 0.01, 100.0);
    last_gain = gain;
  }
  return ascent;
}

}  // namespace semisup
