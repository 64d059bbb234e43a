#include <algorithm>
#include <cmath>
#include <semisup/known_classes.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/expected_shares.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

/// The class that the reader would take `name` for, as it takes 1.0 for 1; or else their count.
std::size_t class_called(const std::vector<std::string>& classes, const std::string& name) {
  auto found = std::ranges::find(classes, canonical(trim(name)), canonical);
  if (found == classes.end())
    found = std::ranges::find(classes, loose_spelling(name), loose_spelling);
  return found - classes.begin();
}

/// What the labels suggest. They say nothing of the rest, which counts as an average class.
arma::vec suggested_shares(const Problem& problem) {
  const std::size_t known = problem.labels.classes() - (problem.rest ? 1 : 0);
  arma::vec shares(problem.labels.classes(),
                   arma::fill::value(1.0 / std::max<std::size_t>(known, 1)));
  const arma::uvec labeled = problem.labels.labeled_rows();
  std::vector<Label> labels;
  for (const std::size_t row : labeled) {
    if (*problem.labels[row] < known) labels.push_back(problem.labels[row]);
  }
  if (known > 1 && !labels.empty()) shares.head(known) = expected_shares(Labels(labels, known));
  return shares;
}

}  // namespace

void add_rest_class(Dataset& data, const std::string& name) {
  std::vector<std::string>& classes = data.schema.classes;
  Problem& problem = data.problem;
  if (trim(name).empty()) fail("the rest class needs a name");
  if (problem.rest) fail("there is a rest class already");
  if (!problem.shares.empty()) fail("add the rest class before the shares");
  // Rows may already be labeled with it. It moves to the last place.
  const std::size_t place = class_called(classes, name);
  if (place == classes.size()) classes.push_back(name);
  std::rotate(classes.begin() + place, classes.begin() + place + 1, classes.end());
  std::vector<Label> labels(problem.labels.rows());
  for (const std::size_t row : problem.labels.labeled_rows()) {
    const std::size_t k = *problem.labels[row];
    labels[row] = k == place ? classes.size() - 1 : k > place ? k - 1 : k;
  }
  problem.labels = Labels(std::move(labels), classes.size());
  problem.rest = true;
}

void set_shares(Dataset& data, const std::map<std::string, double>& shares) {
  if (shares.empty()) return;
  const std::vector<std::string>& classes = data.schema.classes;
  if (classes.empty()) fail("there are shares, but no row is labeled");
  arma::vec all(classes.size());
  for (const auto& [name, share] : shares) {
    const std::size_t k = class_called(classes, name);
    if (k == classes.size())
      fail("there is a share for '{}', which is no class; did you mean '{}'?", name,
           nearest_name(name, classes));
    if (std::isnan(share) || share <= 0 || share >= 1)
      fail("the share of '{}' is {}, but must lie between 0 and 1", name, share);
    if (all[k] > 0) fail("the class '{}' has two shares", classes[k]);
    all[k] = share;
  }
  const arma::uvec unnamed = arma::find(all == 0);
  const double sum = arma::accu(all);
  if (unnamed.empty()) {
    // Three times 0.33 is meant as thirds.
    if (std::abs(sum - 1) > 0.0101) fail("the shares of all classes sum to {:.4g}, not to 1", sum);
  } else {
    if (sum > 1 - 1e-9)
      fail("the shares sum to {:.4g}, which leaves nothing for '{}'", sum, classes[unnamed[0]]);
    all(unnamed) = (1 - sum) * arma::normalise(suggested_shares(data.problem)(unnamed), 1);
  }
  data.problem.shares = arma::normalise(all, 1);
}

}  // namespace semisup
