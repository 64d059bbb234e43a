#include "learners/graph/class_mass.hpp"

#include <cmath>
#include <span>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/expected_shares.hpp"
#include "numeric/softmax.hpp"

namespace semisup {
namespace {

/// With this lead over each of the other classes, the best has odds of e² against them all.
double usual_lead(std::size_t classes) { return 2 + std::log(classes - 1); }

arma::vec leads_of(const arma::mat& scores) {
  arma::vec leads(scores.n_cols);
  for (std::size_t i = 0; i < scores.n_cols; ++i) {
    double best = -arma::datum::inf;
    double next = best;
    for (const double score : std::span(scores.colptr(i), scores.n_rows)) {
      next = std::max(next, std::min(best, score));
      best = std::max(best, score);
    }
    leads[i] = best - next;
  }
  return leads;
}

/// The median of the values, each repeated as often as its mass says.
double median_by_mass(const arma::vec& values, const arma::vec& masses) {
  if (arma::all(masses == masses[0])) return arma::median(values);
  const arma::uvec order = arma::sort_index(values);
  const arma::vec below = arma::cumsum(masses(order));
  const auto reaching = [&](double part) {
    return values[order[std::ranges::lower_bound(below, part * below.back()) - below.begin()]];
  };
  return (reaching(0.5 - 1e-12) + reaching(0.5 + 1e-12)) / 2;
}

/// A class that has no mass cannot be given any, and the floor keeps its factor finite.
arma::vec class_means(const arma::mat& probabilities, const arma::vec& masses) {
  return arma::clamp(probabilities * arma::normalise(masses, 1), 1e-9, 1);
}

/// Multiplies each class by its share over its mean, and returns whether that changed anything.
bool step_toward(const arma::vec& shares, const arma::vec& means, arma::mat& probabilities) {
  probabilities.each_col() %= shares / means;
  probabilities.each_row() /= arma::sum(probabilities, 0);
  return arma::abs(shares / means - 1).max() > 1e-6;
}

/// Every row counts in the means here. A few unlabeled ones need not have the classes' shares.
arma::mat sharpened(arma::mat probabilities, const arma::vec& masses, const arma::vec& shares) {
  probabilities.each_col() /= class_means(probabilities, masses);
  arma::mat evidence = arma::log(probabilities + 1e-300);
  evidence *=
      std::clamp(usual_lead(shares.n_elem) / median_by_mass(leads_of(evidence), masses), 1.0, 1e4);
  evidence.each_col() += arma::log(shares);
  softmax_in_place(evidence);
  evidence.clean(1e-250);  // what was 0 before the logarithm
  step_toward(shares, class_means(evidence, masses), evidence);
  return evidence;
}

}  // namespace

void add_mass_options(OptionTable& table, ClassMassOptions& options) {
  table.add("class-mass", options.rule, {"sharpened", "one-step", "matched", "off"},
            "How probabilities are rescaled toward the classes' shares");
  table.add("shares", options.shares, above(0).at_most(1e15), "auto",
            "The classes' shares of the rows, in their order; auto estimates them from the labels");
  table.needs("shares", "a class-mass other than off",
              [&] { return options.rule != ClassMass::off; });
}

arma::vec wanted_shares(const ClassMassOptions& options, const NodeLabels& labels,
                        const arma::vec& known) {
  if (options.shares.empty())
    return known.empty() ? drawn_toward_equal(labels.class_masses()) : known;
  if (options.shares.size() != labels.classes()) {
    fail("shares has {}, but {} have labels", count_of(options.shares.size(), "value"),
         count_of(labels.classes(), "class", "classes"));
  }
  return arma::normalise(arma::vec(options.shares), 1);
}

arma::mat with_class_mass(arma::mat probabilities, const NodeLabels& labels,
                          const ClassMassOptions& options, const arma::vec& known_shares) {
  if (options.rule == ClassMass::off) return probabilities;
  const arma::vec shares = wanted_shares(options, labels, known_shares);
  // Flat probabilities can have the right means and yet let a small class win no row.
  if (options.rule != ClassMass::one_step)
    probabilities = sharpened(std::move(probabilities), labels.masses(), shares);
  if (options.rule == ClassMass::sharpened) return probabilities;
  const arma::vec& free = labels.unlabeled_masses();
  for (int steps = options.rule == ClassMass::one_step ? 1 : 200; steps > 0 && arma::any(free);
       --steps) {
    if (!step_toward(shares, class_means(probabilities, free), probabilities)) break;
  }
  return probabilities;
}

double confidence_scale(const arma::mat& scores, const arma::vec& masses) {
  const arma::vec leads = leads_of(scores);
  // Ties must not pass for confidence, however many rows have them.
  const double lead =
      std::max(median_by_mass(leads, masses), 1e-3 * arma::dot(leads, masses) / arma::accu(masses));
  return lead > 0 ? usual_lead(scores.n_rows) / lead : 1;
}

}  // namespace semisup
