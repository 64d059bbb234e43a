#include "learners/automatic/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/column_statistics.hpp"
#include "learners/automatic/constants.hpp"
#include "learners/automatic/refinement.hpp"
#include "learners/supervised/trees.hpp"

namespace semisup {
namespace {

using Specs = std::vector<CandidateSpec>;

CandidateSpec listed(std::string method, Family family, ViewKind view, const std::string& spec,
                     double prior = tuning::usual_prior) {
  return {std::move(method), family, view, spec.empty() ? nullptr : make_learner(spec), prior};
}

CandidateSpec starting(CandidateSpec spec) {
  spec.starts_refinement = true;
  return spec;
}

/// Lets the unlabeled rows decide the clusters and their sizes.
const std::string free_em = std::string(tuning::em) + ",unlabeled-weight=1,fixed-priors=false";

/// EM with all unlabeled rows together weighing as much as the labels and a few rows a class.
std::string cautious_em(const Problem& problem) {
  return fmt::format("{},unlabeled-weight={}", tuning::em, cautious_weight(problem));
}

/// Logistic regression under whose prior a class's score has this variance over the rows.
CandidateSpec logistic_with(double score_variance, ViewKind view,
                            double prior = tuning::usual_prior) {
  CandidateSpec spec = listed("logistic", Family::linear, view, "", prior);
  spec.learner_for = [=](const Features& features, const Context& context) {
    const double varying =
        std::max(1.0, 1.0 * column_statistics(features, context).varying().n_elem);
    return make_learner(
        fmt::format("{},regularization={}", tuning::logistic, varying / score_variance));
  };
  return spec;
}

bool has_categories(const Problem& problem) {
  return std::ranges::count(problem.columns, ColumnKind::category, &ColumnSpan::kind) > 0;
}

double labels_per_class(const Problem& problem) {
  return 1.0 * arma::accu(problem.labels.counts()) / problem.labels.classes();
}

/// Past the labels that can each center a kernel, half the centers and trees serve a blend as well.
double effort_for(const Problem& problem) {
  return arma::accu(problem.labels.counts()) > tuning::kernel_landmarks ? 0.5 : 1;
}

std::string forest_of(double trees) { return fmt::format("forest:trees={}", trees); }

double supervised_prior(const Problem& problem) {
  return (has_categories(problem) ? tuning::mixed_table_factor : 1) *
         std::clamp(labels_per_class(problem) / tuning::labels_per_prior, tuning::minor_prior,
                    tuning::greatest_prior);
}

Specs table_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  const std::string cautious = cautious_em(problem);
  const double supervised = supervised_prior(problem);
  const double per_class = labels_per_class(problem);
  const bool well_labeled = per_class >= ample_labels;
  // Categories make gaps of their own, and whitening would blow up the rare ones.
  const bool mixed = has_categories(problem);
  const auto harmonic_on = [&](ViewKind view) {
    CandidateSpec spec = listed("harmonic", graph, view, tuning::harmonic);
    spec.judged_by_gap = !mixed;
    return spec;
  };
  Specs specs{
      listed("logistic", linear, given, tuning::logistic),
      listed("forest", forest, given, well_labeled ? forest_of(few_trees) : "forest",
             minor_prior * supervised),
      listed("kernel-logistic", kernel, table,
             fmt::format("{},landmarks={}", tuning::kernel_logistic,
                         kernel_landmarks * effort_for(problem)),
             supervised),
      listed("logistic", linear, whitened, tuning::logistic),
      listed("em", mixture, compressed, cautious, major_prior),
      harmonic_on(plain),
  };
  if (!well_labeled) {
    specs.insert(specs.end(),
                 {harmonic_on(whitened), harmonic_on(compressed),
                  listed("em, free priors", mixture, leading, free_em, major_prior),
                  listed("em, free priors", mixture, whitened, free_em),
                  listed("em, 2 components", mixture, leading, free_em + ",components=2"),
                  listed("em, own covariances", quadratic, leading,
                         cautious + ",covariance=per-class,fixed-priors=false", major_prior)});
  }
  if (per_class >= rows_per_whitened_feature * features_in(table, problem).n_elem && well_labeled) {
    specs.push_back(listed("lda, own covariances", discriminant, plain,
                           "lda:covariance=per-class,summarize=false"));
  }
  const bool clusters = problem.labels.rows() >= least_cluster_rows * problem.labels.classes();
  std::erase_if(specs, [&](const CandidateSpec& spec) {
    return (!clusters && traits_of(spec.view).needs_clusters) || (mixed && spec.view == whitened);
  });
  return specs;
}

Specs vector_candidates() {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  return {
      starting(logistic_with(usual_score_variance, vectors)),
      listed("forest", forest, vectors, forest_of(few_trees), minor_prior),
      // The labels' counts say too little of the classes' sizes to hold the answers to them.
      starting(listed("poisson", graph, half_whitened,
                      std::string(tuning::poisson) + ",metric=cosine,class-mass=off")),
      listed("refined em", gaussian_refinement, principal, "", leading_prior),
  };
}

Specs word_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  return {
      starting(logistic_with(word_score_variance * (problem.labels.classes() - 1), words)),
      listed("forest", forest, words, forest_of(few_trees * effort_for(problem)), minor_prior),
      starting(listed("logistic", linear, diffused, tuning::logistic)),
      listed("em", mixture, diffused, cautious_em(problem)),
      starting(listed("poisson", graph, words, tuning::poisson)),
      listed("refined naive-bayes", word_refinement, words, "", major_prior),
  };
}

Specs graph_candidates() {
  using enum Family;
  using enum ViewKind;
  return {
      listed("harmonic", graph, given, tuning::harmonic),
      starting(listed("poisson", graph, given, tuning::poisson)),
  };
}

Specs linked_row_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  return {
      starting(listed("logistic", linear, diffused, tuning::logistic)),
      listed("em", mixture, diffused, cautious_em(problem)),
      // It alone suits links between unlike rows, against all the others.
      logistic_with(tuning::usual_score_variance, hops, tuning::major_prior),
      listed("s3vm", margin, diffused, "s3vm"),
  };
}

double one_pass(const Workload& load) { return load.pass(); }
double many_passes(const Workload& load) { return tuning::usual_passes * load.pass(); }
double quadratic_passes(const Workload& load) { return many_passes(load) * load.values / 2; }
double refining_passes(const Workload& load) {
  return tuning::refinement_steps * (tuning::refinement_steps + 1) * load.pass();
}

double forest_operations(const Workload& load) {
  return tuning::forest_levels *
         (tuning::sorting_operations * load.labels * std::sqrt(load.values) + load.rows);
}

double kernel_operations(const Workload& load) {
  return std::min(load.labels, tuning::kernel_landmarks) *
         (tuning::usual_passes * 4 * load.labels * load.classes + 3 * load.rows * load.values);
}

double graph_operations(const Workload& load) {
  return tuning::usual_passes * load.rows * load.classes * tuning::graph_operations_per_row;
}

}  // namespace

Workload::Workload(const Problem& problem)
    : rows(problem.labels.rows()),
      labels(arma::accu(problem.labels.counts())),
      classes(problem.labels.classes()),
      values(problem.features.is_sparse() ? problem.features.sparse().n_nonzero / rows
                                          : problem.features.dimensions()) {}

const FamilyTraits& CandidateSpec::traits() const {
  static const std::map<Family, FamilyTraits> all{
      {Family::linear, {.is_supervised = true, .operations = one_pass}},
      {Family::forest,
       {.part = AutoPart::forest,
        .is_supervised = true,
        .operations = forest_operations,
        .fit_out_of_bag = forest_out_of_bag}},
      {Family::kernel,
       {.part = AutoPart::kernel, .is_supervised = true, .operations = kernel_operations}},
      {Family::mixture, {.part = AutoPart::mixtures, .operations = many_passes}},
      {Family::quadratic, {.part = AutoPart::mixtures, .operations = quadratic_passes}},
      {Family::discriminant,
       {.part = AutoPart::mixtures, .is_supervised = true, .operations = quadratic_passes}},
      {Family::margin, {.part = AutoPart::margins, .operations = many_passes}},
      {Family::graph, {.part = AutoPart::graphs, .operations = graph_operations}},
      {Family::gaussian_refinement,
       {.part = AutoPart::refinement, .operations = refining_passes, .refine = refine_gaussians}},
      {Family::word_refinement,
       {.part = AutoPart::refinement,
        .operations = refining_passes,
        .refine = refine_multinomials}},
  };
  return all.at(family);
}

std::vector<CandidateSpec> candidates_for(const Problem& problem, AutoPart without) {
  Specs specs;
  const auto add = [&](const Specs& more) {
    for (const CandidateSpec& spec : more) {
      const auto same = std::ranges::find(specs, spec.name(), &CandidateSpec::name);
      if (same == specs.end()) {
        specs.push_back(spec);
      } else {
        same->starts_refinement |= spec.starts_refinement;
      }
    }
  };
  const auto has = [&](ViewKind part) { return !features_in(part, problem).empty(); };
  if (has(ViewKind::table)) add(table_candidates(problem));
  if (has_categories(problem)) {
    add({listed("em, mixed", Family::mixture, ViewKind::table, cautious_em(problem))});
  }
  if (has(ViewKind::vectors)) add(vector_candidates());
  if (has(ViewKind::words)) add(word_candidates(problem));
  if (problem.graph) {
    // A given graph is the same in every view.
    std::erase_if(specs, [](const CandidateSpec& spec) { return spec.family == Family::graph; });
    if (!specs.empty()) add(linked_row_candidates(problem));
    add(graph_candidates());
  }
  // A tree's sample would lack a third of the classes.
  if (problem.labels.counts().max() == 1) {
    std::erase_if(specs, [](const CandidateSpec& spec) { return spec.family == Family::forest; });
  }
  if (without != AutoPart::none && problem.features.dimensions() > 0) {
    std::erase_if(specs, [&](const CandidateSpec& spec) { return spec.traits().part == without; });
  }
  return specs;
}

}  // namespace semisup
