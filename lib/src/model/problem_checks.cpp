#include "model/problem_checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/cast_votes.hpp"
#include "data/limits.hpp"

namespace semisup {
namespace {

void check_suits_learner(const Features& features, const Learner& learner) {
  if (features.dimensions() == 0 && !learner.traits().accepts_graph_alone) {
    fail("{} needs features, and there is only a graph; use a graph method", learner.method_name());
  }
  if (features.has_missing() && !learner.traits().accepts_missing) {
    fail("the features hold missing values (NaN); put {} in a Pipeline to fill them in",
         learner.method_name());
  }
}

void check_features(const Problem& problem) {
  const Features& features = problem.features;
  const std::size_t rows = problem.labels.rows();
  if (features.dimensions() == 0) {
    if (!problem.graph && problem.votes.empty()) fail("there are no features and no graph");
  } else if (features.rows() != rows) {
    fail("there are {} but {} of features (a matrix holds one column for each row)",
         count_of(rows, "label"), count_of(features.rows(), "row"));
  }
  if (problem.graph && problem.graph->nodes() != rows) {
    fail("the graph has {} for {}", count_of(problem.graph->nodes(), "node"),
         count_of(rows, "row"));
  }
}

void check_columns(const Problem& problem) {
  std::size_t next = 0;
  for (const ColumnSpan& column : problem.columns) {
    if (column.first != next || column.count > problem.features.dimensions() - next) {
      fail("the column '{}' must start at feature {}, and end among the {} features", column.name,
           next, problem.features.dimensions());
    }
    next += column.count;
  }
  if (!problem.columns.empty() && next != problem.features.dimensions()) {
    fail("the columns cover {} of the {} features", next, problem.features.dimensions());
  }
}

void check_weights(const arma::vec& weights, std::size_t rows) {
  if (weights.empty()) return;
  if (weights.n_elem != rows) {
    fail("there are {} for {}", count_of(weights.n_elem, "weight"), count_of(rows, "row"));
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(weights[row]) || weights[row] < 0 || weights[row] > max_weight) {
      fail("row {} has the weight {}, but a weight lies from 0 to {}", row, weights[row],
           max_weight);
    }
  }
  if (weights.max() == 0) fail("every weight is zero");
}

void check_shares(const arma::vec& shares, std::size_t classes) {
  if (shares.empty()) return;
  if (shares.n_elem != classes) {
    fail("there are {} for {}", count_of(shares.n_elem, "share"),
         count_of(classes, "class", "classes"));
  }
  if (!arma::all(shares > 0) || !(std::abs(arma::accu(shares) - 1) < 1e-6)) {
    fail("the classes' shares must be above 0 and sum to 1");
  }
}

void check_rest(const Problem& problem, const Learner& learner) {
  const arma::uvec counts = problem.labels.counts();
  if (!learner.traits().accepts_rest) fail("{} cannot find a rest class", learner.method_name());
  if (problem.features.dimensions() == 0)
    fail("a rest class needs features, and there is only a graph");
  if (arma::accu(counts) == 0)
    fail("no row is labeled; label at least one row of each known class");
}

void check_votes(const Problem& problem, const Learner& learner) {
  if (!learner.traits().uses_votes) {
    fail("{} learns from true labels only, and would ignore the votes; use auto",
         learner.method_name());
  }
  if (problem.rest) {
    fail(
        "{} cannot go with {}, since no vote can name what is of no known class; let the sources "
        "vote for the rest by name",
        option("rest"), option("votes"));
  }
  arma::uvec named = problem.labels.counts();
  named.head(problem.votes.classes()) += arma::any(vote_totals(problem.votes), 1);
  if (arma::accu(named > 0) < 2)
    fail("the votes and the labels name fewer than two classes; label a row of each other class");
}

}  // namespace

void check_rows(const Problem& problem) {
  const Labels& labels = problem.labels;
  if (labels.rows() == 0) fail("there are no rows");
  check_features(problem);
  check_columns(problem);
  check_weights(problem.weights, labels.rows());
  if (!problem.groups.empty() && problem.groups.n_elem != labels.rows()) {
    fail("there are groups for {}, but there are {}", count_of(problem.groups.n_elem, "row"),
         labels.rows());
  }
  if (const Votes& votes = problem.votes;
      !votes.empty() && (votes.rows() != labels.rows() || votes.classes() > labels.classes())) {
    fail("there are votes on {} and {}, but the labels have {} and {}",
         count_of(votes.rows(), "row"), count_of(votes.classes(), "class", "classes"),
         labels.rows(), labels.classes());
  }
  if (!problem.audited.empty() && problem.audited.n_elem != labels.rows()) {
    fail("the audit has marks for {}, but there are {}", count_of(problem.audited.n_elem, "row"),
         labels.rows());
  }
  if (!problem.suggested.empty() && problem.suggested.n_elem != labels.rows()) {
    fail("the suggestions have marks for {}, but there are {}",
         count_of(problem.suggested.n_elem, "row"), labels.rows());
  }
}

void check_problem(const Problem& problem, const Learner& learner) {
  const Labels& labels = problem.labels;
  check_rows(problem);
  if (!problem.votes.empty()) check_votes(problem, learner);
  check_suits_learner(problem.features, learner);
  if (problem.rest) {
    check_rest(problem, learner);
  } else if (problem.votes.empty()) {
    require_two_classes(labels.counts());
  }
  check_shares(problem.shares, labels.classes());
  require_memory(16.0 * labels.rows() * labels.classes(),
                 "the table of probabilities for " + count_of(labels.classes(), "class", "classes"),
                 "merge classes, or label fewer rows at a time");
}

void require_two_classes(const arma::uvec& counts) {
  const std::size_t classes = arma::accu(counts > 0);
  if (classes == 0)
    fail("no row is labeled; label at least one row of each class, or ask for suggestions");
  if (classes == 1) fail("all labeled rows are of one class; label at least one row of each class");
}

void remark_on_labels(const Problem& problem, Summary& summary) {
  const Labels& labels = problem.labels;
  const arma::uvec idle = arma::find(problem.weights == 0);
  arma::uvec counts = labels.counts() - labels.select(idle).counts();
  if (problem.rest) counts.shed_row(counts.n_elem - 1);
  if (const std::size_t absent = arma::accu(counts == 0); absent > 0 && problem.votes.empty()) {
    summary.warnings.emplace_back(Topic::labels, count_of(absent, "class has", "classes have") +
                                                     " no labeled row, and cannot be predicted");
  }
  if (arma::accu(counts) == labels.rows() - idle.n_elem) {
    summary.notes.emplace_back(Topic::labels, "every row is labeled, so this is a supervised fit");
  }
}

}  // namespace semisup
