#include "learners/automatic/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "learners/automatic/constants.hpp"
#include "learners/automatic/refinement.hpp"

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

// A blend needs only a digit or two of each probability, so the tolerances are loose.
const std::string loose_logistic = "logistic:tolerance=1e-3";
const std::string loose_kernel = "kernel-logistic:tolerance=1e-3,landmarks=500";
const std::string loose_em = "em:tolerance=1e-3,max-iterations=50";
const std::string loose_harmonic = "harmonic:tolerance=1e-3";
const std::string loose_poisson = "poisson:tolerance=1e-2";
const std::string loose_spreading = "spreading:tolerance=1e-3,class-mass=off";
/// Lets the unlabeled rows decide the clusters and their sizes.
const std::string free_em = loose_em + ",unlabeled-weight=1,fixed-priors=false";

/// EM with all unlabeled rows together weighing as much as the labels and a few rows a class.
std::string cautious_em(const Problem& problem) {
  return fmt::format("{},unlabeled-weight={}", loose_em, cautious_weight(problem));
}

bool has_categories(const Problem& problem) {
  return std::ranges::count(problem.columns, ColumnKind::category, &ColumnSpan::kind) > 0;
}

double supervised_prior(const Problem& problem) {
  const Labels& labels = problem.labels;
  const double per_class = 1.0 * arma::accu(labels.counts()) / labels.classes();
  return (has_categories(problem) ? tuning::mixed_table_factor : 1) *
         std::clamp(per_class / tuning::labels_per_prior, tuning::minor_prior,
                    tuning::greatest_prior);
}

Specs table_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  const std::string em = cautious_em(problem);
  const double supervised = supervised_prior(problem);
  Specs specs{
      listed("logistic", simple, given, loose_logistic),
      listed("forest", forest, given, "forest", supervised / 2),
      listed("kernel-logistic", kernel, table, loose_kernel, supervised),
      listed("logistic", simple, whitened, loose_logistic),
      listed("em", mixture, compressed, em),
      listed("em, free priors", mixture, leading, free_em, major_prior),
      listed("em, free priors", mixture, whitened, free_em, major_prior),
      listed("em, free priors", mixture, compressed_leading, free_em),
      listed("em, 2 components", mixture, leading, free_em + ",components=2"),
      listed("em, own covariances", quadratic, leading,
             em + ",covariance=per-class,fixed-priors=false", major_prior),
      starting(listed("harmonic", graph, plain, loose_harmonic)),
      starting(listed("harmonic", graph, compressed, loose_harmonic)),
      listed("harmonic", graph, whitened, loose_harmonic),
      listed("refined em", gaussian_refinement, compressed, ""),
  };
  if (problem.labels.rows() < least_cluster_rows * problem.labels.classes()) {
    std::erase_if(specs, [](const CandidateSpec& spec) {
      return spec.view == leading || spec.view == compressed_leading || spec.view == whitened;
    });
  }
  return specs;
}

Specs vector_candidates() {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  return {
      listed("logistic", simple, vectors, loose_logistic),
      listed("forest", forest, vectors, "forest:trees=100", minor_prior),
      starting(listed("poisson", graph, half_whitened, loose_poisson + ",metric=cosine")),
      listed("refined em", gaussian_refinement, principal, "", leading_prior),
  };
}

Specs word_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  using namespace tuning;
  return {
      starting(listed("logistic", simple, words, loose_logistic)),
      listed("forest", forest, words, "forest:trees=100", minor_prior),
      starting(listed("logistic", simple, diffused, loose_logistic)),
      listed("em", mixture, diffused, cautious_em(problem)),
      starting(listed("poisson", graph, words, loose_poisson)),
      listed("refined naive-bayes", word_refinement, words, "", major_prior),
  };
}

Specs graph_candidates() {
  using enum Family;
  using enum ViewKind;
  return {
      listed("harmonic", graph, given, loose_harmonic),
      starting(listed("poisson", graph, given, loose_poisson)),
      listed("spreading", graph, given, loose_spreading + ",alpha=0.9"),
  };
}

Specs linked_row_candidates(const Problem& problem) {
  using enum Family;
  using enum ViewKind;
  return {
      starting(listed("logistic", simple, diffused, loose_logistic)),
      listed("em", mixture, diffused, cautious_em(problem)),
      listed("s3vm", margin, diffused, "s3vm"),
  };
}

AutoPart part_of(Family family) {
  using enum AutoPart;
  constexpr std::array parts{none,    forest, kernel,     mixtures,  mixtures,
                             margins, graphs, refinement, refinement};
  return parts.at(static_cast<std::size_t>(family));
}

}  // namespace

double CandidateSpec::operations(const Problem& problem) const {
  constexpr double passes = 100;
  const Features& features = problem.features;
  const double rows = problem.labels.rows();
  const double labels = arma::accu(problem.labels.counts());
  const double classes = problem.labels.classes();
  const double d =
      features.is_sparse() ? features.sparse().n_nonzero / rows : features.dimensions();
  const double pass = 4 * rows * classes * d;
  switch (family) {
    case Family::simple:
      return pass;
    case Family::forest:  // 200 trees, 20 levels, and a sort at each
      return 200 * 20 * (10 * labels * std::sqrt(d) + rows);
    case Family::kernel:
      return std::min(labels, 500.0) * (passes * 4 * labels * classes + 3 * rows * d);
    case Family::graph:  // 20 edges a row, each a scattered read worth about ten operations
      return passes * rows * classes * 20 * 10;
    case Family::quadratic:
      return passes * pass * d / 2;
    case Family::mixture:
    case Family::margin:
      return passes * pass;
    case Family::gaussian_refinement:
    case Family::word_refinement:
      break;
  }
  return tuning::gaussian_steps * pass;
}

std::vector<CandidateSpec> candidates_for(const Problem& problem, AutoPart without) {
  Specs specs;
  const auto add = [&](const Specs& more) {
    for (const CandidateSpec& spec : more) {
      const auto same = [&](const CandidateSpec& other) { return other.name() == spec.name(); };
      if (std::ranges::none_of(specs, same)) specs.push_back(spec);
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
  if (without != AutoPart::none && problem.features.dimensions() > 0) {
    std::erase_if(specs,
                  [&](const CandidateSpec& spec) { return part_of(spec.family) == without; });
  }
  return specs;
}

}  // namespace semisup
