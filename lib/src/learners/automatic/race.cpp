#include "learners/automatic/race.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/evidence.hpp"
#include "learners/automatic/refinement.hpp"
#include "learners/supervised/trees.hpp"
#include "model/inner_fit.hpp"
#include "model/tempered_model.hpp"
#include "numeric/view.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"
#include "validation/weighting.hpp"

namespace semisup {
namespace {

class Race {
 public:
  Race(const std::vector<CandidateSpec>& specs, const Problem& problem, const AutoOptions& options,
       const Context& context)
      : problem_(problem),
        options_(options),
        context_(context),
        labeled_(problem.labels.labeled_rows()),
        folds_(problem_folds(problem, options.folds, context.seed)),
        design_(problem),
        views_(specs.size()) {
    for (const Fold& fold : folds_) {
      tried_ = arma::join_cols(tried_, places_among_labeled(fold.held_out, problem.labels));
    }
    Views views(problem, context);
    for (const CandidateSpec& spec : specs) {
      const std::size_t c = candidates_.size();
      candidates_.push_back({spec});
      attempt(c, [&] { enter(c, views.get(spec.view)); });
    }
  }

  std::vector<CandidateFit> run() && {
    run_round(0);
    std::size_t tried = 0;
    for (std::size_t round = 1; round <= folds_.size(); ++round) {
      run_round(round);
      tried += folds_[round - 1].held_out.n_elem;
      const bool racing = round < folds_.size() && options_.without != AutoPart::racing;
      if (racing) drop_hopeless(tried);
    }
    if (still_in().empty()) fail("{}", candidates_[0].skipped);
    for_each_candidate(still_in(), [&](std::size_t c) {
      Fit& fit = candidates_[c].fit;
      temper(fit, calibrate_held_out(fit.held_out, design_, tuning::candidate_power));
    });
    return std::move(candidates_);
  }

 private:
  template <class Step>
  void attempt(std::size_t c, const Step& step) {
    try {
      step();
    } catch (const DataError& error) {
      retire(c, error.what());
      views_[c].reset();
    }
  }

  void retire(std::size_t c, std::string reason) {
    candidates_[c].skipped = std::move(reason);
    candidates_[c].fit = {};
  }

  void enter(std::size_t c, const View& view) {
    const double billions =
        (folds_.size() + 1) * candidates_[c].spec.operations(view.problem) / 1e9;
    // The first always stays, so that there is an answer.
    if (billions > options_.max_work && c > 0) {
      fail("too slow for this size; it needs max-work={:.2g}", 1.1 * billions);
    }
    views_[c] = view;
  }

  std::vector<std::size_t> still_in() const {
    std::vector<std::size_t> in;
    for (std::size_t c = 0; c < candidates_.size(); ++c) {
      if (candidates_[c].skipped.empty()) in.push_back(c);
    }
    return in;
  }

  /// Round 0 has all the labels, and each later one lacks a fold's.
  void run_round(std::size_t round) {
    report_progress(context_, {"fitting candidates", round, folds_.size() + 1});
    const bool refines = std::ranges::any_of(
        still_in(), [&](std::size_t c) { return candidates_[c].spec.is_refinement(); });
    std::vector<std::size_t> first, refinements;
    for (std::size_t c = 0; c < candidates_.size(); ++c) {
      const CandidateSpec& spec = candidates_[c].spec;
      const bool needed = candidates_[c].skipped.empty() || (refines && spec.starts_refinement);
      if (!needed) views_[c].reset();
      if (views_[c]) (spec.is_refinement() ? refinements : first).push_back(c);
    }
    std::vector<arma::mat> answers(candidates_.size());
    for_each_candidate(first, [&](std::size_t c) { answers[c] = fit_one(c, round, refines, {}); });
    arma::mat start;
    for (arma::mat& own : answers) {
      if (!own.empty()) start = start.empty() ? own : start + own;
      own.reset();
    }
    for_each_candidate(refinements, [&](std::size_t c) {
      if (start.empty()) fail("no candidate is left to start from");
      fit_one(c, round, false, arma::normalise(start, 1));
    });
  }

  /// Side by side if they fill the threads and the memory allows; else in turn, on all threads.
  template <class Step>
  void for_each_candidate(const std::vector<std::size_t>& due, const Step& step) {
    const double each = 8.0 * problem_.labels.rows() * 16 * problem_.labels.classes();
    Context outer = within_memory(context_, 0, each, "a candidate", "lower max-unlabeled");
    if (2 * due.size() <= thread_count(outer)) outer.threads = 1;
    parallel_for(outer, due.size(),
                 [&](std::size_t job) { attempt(due[job], [&] { step(due[job]); }); });
  }

  Fit fit_on(const CandidateSpec& spec, const Problem& problem, const arma::mat& start) const {
    const Context context = quiet(context_);
    if (!spec.is_refinement()) return fit_inner(*spec.learner, problem, context);
    return spec.family == Family::word_refinement ? refine_multinomials(problem, start, context)
                                                  : refine_gaussians(problem, start, context);
  }

  /// A bootstrap sample leaves rows out one by one, and only for as much as one row weighs.
  const Forest* judged_out_of_bag(const CandidateSpec& spec) const {
    const bool fair =
        problem_.weights.empty() && problem_.shares.empty() && design_.units.single_rows();
    return fair ? dynamic_cast<const Forest*>(spec.learner.get()) : nullptr;
  }

  double prior_given(std::size_t c, const arma::mat& probabilities) const {
    const CandidateSpec& spec = candidates_[c].spec;
    if (spec.family != Family::graph || spec.view != ViewKind::plain ||
        options_.without == AutoPart::evidence) {
      return spec.prior;
    }
    const Graph graph = build_graph(views_[c]->problem.features, {}, quiet(context_));
    return spec.prior * gap_factor(graph, probabilities);
  }

  /// Returns its probabilities for all rows, if they are to start the refinements.
  arma::mat fit_one(std::size_t c, std::size_t round, bool refines, const arma::mat& start) {
    CandidateFit& candidate = candidates_[c];
    const CandidateSpec& spec = candidate.spec;
    const Problem& whole = views_[c]->problem;
    const bool starts = refines && spec.starts_refinement;
    const Forest* forest = judged_out_of_bag(spec);
    if (round == 0) {
      ForestOptions options = forest ? forest->options() : ForestOptions{};
      Fit fit = forest ? forest_fit(options, whole, quiet(context_)) : fit_on(spec, whole, start);
      arma::mat held_out(problem_.labels.classes(), labeled_.n_elem);
      if (forest) held_out.cols(tried_) = fit.held_out.cols(tried_);
      fit.held_out = std::move(held_out);
      fit.model = after_steps(views_[c]->steps, fit.model);
      candidate.prior = prior_given(c, fit.probabilities);
      candidate.held_out_priors = arma::vec(labeled_.n_elem, arma::fill::value(spec.prior));
      candidate.fit = std::move(fit);
      return starts ? candidate.fit.probabilities : arma::mat();
    }
    if (forest) return {};
    const Fold& fold = folds_[round - 1];
    const arma::uvec places = places_among_labeled(fold.held_out, problem_.labels);
    const Problem training = whole.with_labels(fold.training);
    if (spec.is_supervised() && !starts && problem_.shares.empty()) {
      // It has no use for the other rows.
      candidate.fit.held_out.cols(places) =
          fit_on(spec, training.select(labeled_), {}).probabilities.cols(places);
      return {};
    }
    arma::mat probabilities = fit_on(spec, training, start).probabilities;
    if (candidate.skipped.empty()) {
      candidate.fit.held_out.cols(places) = probabilities.cols(fold.held_out);
      candidate.held_out_priors(places).fill(prior_given(c, probabilities));
    }
    return starts ? probabilities : arma::mat();
  }

  /// After the first `tried` of the labels have been held out.
  void drop_hopeless(std::size_t tried) {
    const std::vector<std::size_t> in = still_in();
    if (in.empty()) return;
    Rivals rivals{.rate = tuning::weighting_rate};
    for (const std::size_t c : in) {
      arma::mat so_far = candidates_[c].fit.held_out;
      so_far.cols(tried_.tail(tried_.n_elem - tried)).zeros();  // the forest has them all already
      calibrate_held_out(so_far, design_, tuning::candidate_power);
      rivals.add(candidates_[c].prior, design_.trials(so_far));
    }
    const arma::vec hopes = rivals.best_hopes(1.0 * tried / tried_.n_elem, tuning::racing_errors);
    for (std::size_t i = 0; i < in.size(); ++i) {
      // The gain is measured against the baselines, so they run to the end.
      if (hopes[i] >= tuning::least_relative_weight || candidates_[in[i]].spec.is_baseline())
        continue;
      retire(in[i], "far behind after " + count_of(tried, "held-out label"));
    }
  }

  const Problem& problem_;
  const AutoOptions& options_;
  const Context& context_;
  arma::uvec labeled_;
  std::vector<Fold> folds_;
  TrialDesign design_;
  /// The places among the labeled rows that the folds hold out, fold by fold.
  arma::uvec tried_;
  std::vector<CandidateFit> candidates_;
  /// Unset once a candidate needs no more fits, which frees a view with its last user.
  std::vector<std::optional<View>> views_;
};

}  // namespace

std::vector<CandidateFit> race(const std::vector<CandidateSpec>& specs, const Problem& problem,
                               const AutoOptions& options, const Context& context) {
  return Race(specs, problem, options, context).run();
}

}  // namespace semisup
