#include "learners/automatic/cross_validation.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/evidence.hpp"
#include "learners/graph/class_mass.hpp"
#include "model/inner_fit.hpp"
#include "model/transformed_model.hpp"
#include "validation/folds.hpp"
#include "validation/held_out.hpp"

namespace semisup {
namespace {

class CrossValidation {
 public:
  CrossValidation(const std::vector<CandidateSpec>& specs, const Problem& problem,
                  const AutoOptions& options, const Context& context)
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
    side_by_side_ = threads_that_fit();
  }

  std::vector<CandidateFit> run() && {
    for (std::size_t round = 0; round <= folds_.size(); ++round) run_round(round);
    if (still_in().empty()) fail("{}", candidates_[0].skipped);
    for_each_candidate(still_in(), [&](std::size_t c) {
      Fit& fit = candidates_[c].fit;
      temper(fit, calibrate_held_out(fit.held_out, design_, tuning::candidate_temperature,
                                     usual_confidence(fit)));
    });
    return std::move(candidates_);
  }

 private:
  template <class Step>
  void attempt(std::size_t c, const Step& step) {
    try {
      step();
    } catch (const DataError& error) {
      candidates_[c].skipped = error.what();
      candidates_[c].fit = {};
      views_[c].reset();
    }
  }

  void enter(std::size_t c, const View& view) {
    const double billions =
        (folds_.size() + 1) * candidates_[c].spec.traits().operations(Workload(view.problem)) / 1e9;
    // The first always stays, so that there is an answer.
    if (billions > options_.max_work && c > 0) {
      fail("too slow for this size; it needs max-work={:.2g}", 1.1 * billions);
    }
    CandidateSpec& spec = candidates_[c].spec;
    if (spec.learner_for) spec.learner = spec.learner_for(view.problem.features, context_);
    views_[c] = view;
  }

  std::vector<std::size_t> still_in() const {
    std::vector<std::size_t> in;
    for (std::size_t c = 0; c < candidates_.size(); ++c) {
      if (candidates_[c].skipped.empty()) in.push_back(c);
    }
    return in;
  }

  /// Every candidate keeps its probabilities and held-out answers, and a fit needs more for a
  /// while.
  Context threads_that_fit() const {
    const std::size_t rows = problem_.labels.rows();
    const double per_row = 8.0 * problem_.labels.classes();
    const std::string way_out =
        rows > 2 * labeled_.n_elem && !problem_.graph
            ? fmt::format("lower {}, or merge classes", option("max_unlabeled"))
            : "merge classes, or name one method, such as knn";
    return within_memory(
        context_, per_row * (rows + labeled_.n_elem) * still_in().size(),
        per_row * rows * tuning::tables_per_fit,
        fmt::format("auto, with {} for each of {},",
                    count_of(problem_.labels.classes(), "class", "classes"), count_of(rows, "row")),
        way_out);
  }

  /// For labels that cannot be held out, all candidates are made equally sure. In many dimensions
  /// some say only 0 or 1, which would hide the rows that are in doubt. On a table a candidate's
  /// own doubt is worth keeping, since it shows that its view does not suit the data.
  TemperatureGuess usual_confidence(const Fit& fit) const {
    const double untried = labeled_.n_elem - tried_.n_elem;
    if (untried == 0 || !features_in(ViewKind::table, problem_).empty()) return {};
    return {confidence_scale(arma::log(fit.probabilities + 1e-30), problem_.row_weights()),
            untried};
  }

  /// Round 0 has all the labels, and each later one lacks a fold's.
  void run_round(std::size_t round) {
    report_progress(context_, {"fitting candidates", round, folds_.size() + 1});
    std::vector<std::size_t> first, refinements;
    for (const std::size_t c : still_in()) {
      (candidates_[c].spec.traits().refine != nullptr ? refinements : first).push_back(c);
    }
    std::vector<arma::mat> answers(candidates_.size());
    for_each_candidate(first, [&](std::size_t c) { answers[c] = fit_one(c, round, {}); });
    arma::mat start;
    for (arma::mat& own : answers) {
      if (!own.empty()) start = start.empty() ? own : start + own;
      own.reset();
    }
    for_each_candidate(refinements, [&](std::size_t c) {
      if (start.empty()) fail("no candidate is left to start from");
      fit_one(c, round, arma::normalise(start, 1));
    });
  }

  /// Side by side if they fill the threads and the memory allows; else in turn, on all threads.
  template <class Step>
  void for_each_candidate(const std::vector<std::size_t>& due, const Step& step) {
    Context outer = side_by_side_;
    if (2 * due.size() <= thread_count(outer)) outer.threads = 1;
    parallel_for(outer, due.size(),
                 [&](std::size_t job) { attempt(due[job], [&] { step(due[job]); }); });
  }

  Fit fit_on(const CandidateSpec& spec, const Problem& problem, const arma::mat& start) const {
    const Context context = quiet(context_);
    const auto refine = spec.traits().refine;
    return refine != nullptr ? refine(problem, start, context)
                             : fit_inner(*spec.learner, problem, context);
  }

  /// A bootstrap sample leaves out copies of a row together, but only for as much as one row
  /// weighs. Groups may be too few to draw from.
  bool judged_out_of_bag(const CandidateSpec& spec) const {
    return spec.traits().fit_out_of_bag != nullptr && problem_.weights.empty() &&
           problem_.shares.empty() &&
           (design_.units.single_rows() ||
            (problem_.groups.empty() && 2 * design_.units.count > labeled_.n_elem));
  }

  double prior_given(std::size_t c, const arma::mat& probabilities) const {
    const CandidateSpec& spec = candidates_[c].spec;
    if (!spec.judged_by_gap || options_.without == AutoPart::evidence) return spec.prior;
    const Graph graph = build_graph(views_[c]->problem.features, {}, quiet(context_));
    return spec.prior *
           gap_factor(graph, probabilities, 1.0 * labeled_.n_elem / probabilities.n_rows);
  }

  /// Returns its probabilities for all rows, if they are to start the refinements.
  arma::mat fit_one(std::size_t c, std::size_t round, const arma::mat& start) {
    arma::mat probabilities =
        round == 0 ? fit_with_all_labels(c, start) : fit_without(c, folds_[round - 1], start);
    if (!candidates_[c].spec.starts_refinement) probabilities.reset();
    return probabilities;
  }

  arma::mat fit_with_all_labels(std::size_t c, const arma::mat& start) {
    CandidateFit& candidate = candidates_[c];
    const CandidateSpec& spec = candidate.spec;
    const View& view = *views_[c];
    Fit& fit = candidate.fit;
    arma::mat held_out(problem_.labels.classes(), labeled_.n_elem);
    if (judged_out_of_bag(spec)) {
      fit =
          spec.traits().fit_out_of_bag(*spec.learner, view.problem, design_.units, quiet(context_));
      held_out.cols(tried_) = fit.held_out.cols(tried_);
    } else {
      fit = fit_on(spec, view.problem, start);
    }
    fit.held_out = std::move(held_out);
    fit.model = after_steps(view.steps, fit.model);
    candidate.prior = prior_given(c, fit.probabilities);
    candidate.held_out_priors = arma::vec(labeled_.n_elem, arma::fill::value(spec.prior));
    return fit.probabilities;
  }

  /// Returns nothing where no row but the held-out ones had to be answered.
  arma::mat fit_without(std::size_t c, const Fold& fold, const arma::mat& start) {
    CandidateFit& candidate = candidates_[c];
    const CandidateSpec& spec = candidate.spec;
    if (judged_out_of_bag(spec)) return {};
    const arma::uvec places = places_among_labeled(fold.held_out, problem_.labels);
    const Problem training = views_[c]->problem.with_labels(fold.training);
    if (spec.traits().is_supervised && !spec.starts_refinement && problem_.shares.empty()) {
      candidate.fit.held_out.cols(places) =
          fit_on(spec, training.select(labeled_), {}).probabilities.cols(places);
      return {};
    }
    arma::mat probabilities = fit_on(spec, training, start).probabilities;
    candidate.fit.held_out.cols(places) = probabilities.cols(fold.held_out);
    candidate.held_out_priors(places).fill(prior_given(c, probabilities));
    return probabilities;
  }

  const Problem& problem_;
  const AutoOptions& options_;
  const Context& context_;
  /// With no more threads than can each fit a candidate.
  Context side_by_side_;
  arma::uvec labeled_;
  std::vector<Fold> folds_;
  TrialDesign design_;
  /// The places among the labeled rows that the folds hold out, fold by fold.
  arma::uvec tried_;
  std::vector<CandidateFit> candidates_;
  /// Unset for a candidate that is skipped.
  std::vector<std::optional<View>> views_;
};

}  // namespace

std::vector<CandidateFit> cross_validate(const std::vector<CandidateSpec>& specs,
                                         const Problem& problem, const AutoOptions& options,
                                         const Context& context) {
  return CrossValidation(specs, problem, options, context).run();
}

}  // namespace semisup
