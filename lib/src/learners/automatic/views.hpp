#pragma once

#include <map>
#include <semisup/learner.hpp>

#include "data/transform.hpp"

namespace semisup {

/// Ways to look at the features. All are learned without labels.
enum class ViewKind {
  /// As they are.
  given,
  /// The numbers, categories and gaps; the text; and the embeddings.
  table,
  words,
  vectors,
  /// The table, cut to its principal components if it is very wide.
  plain,
  /// The same in one unit: standardized first, if the columns' units differ.
  standardized,
  /// Each column in its own unit, with heavy tails drawn in.
  compressed,
  /// Every direction has the same variance, so that a class in a narrow one shows.
  whitened,
  /// Only the strongest directions, two for each class, where clusters stand out from the noise.
  leading,
  /// The embeddings' principal components.
  principal,
  /// Those, halfway to whitened, so that a few strong directions do not decide who is a neighbor.
  half_whitened,
  /// Averaged over the neighbors in the graph.
  diffused,
  /// Beside their means over the linked rows, and over the rows that those link to.
  hops,
};

struct ViewTraits {
  /// Follows a method's name, as " (whitened)" does.
  const char* suffix = "";
  /// It owes nothing to the unlabeled rows, or next to nothing.
  bool is_baseline = false;
  /// It serves to bring out clusters.
  bool needs_clusters = false;
};

const ViewTraits& traits_of(ViewKind kind);

/// The features that belong in the view `table`, `words` or `vectors`. Where the problem names only
/// numbers, mostly zeros are words, and very many in one unit are a vector. Fewer principal
/// components are both a table and a vector.
arma::uvec features_in(ViewKind part, const Problem& problem);

struct View {
  /// From the given features to these, in order.
  std::vector<TransformPtr> steps;
  Problem problem;

  /// The step's outputs are taken as the coordinates of one vector.
  View then(const Transformed& step) const;
};

/// Makes each view when it is first asked for. It refers to its arguments.
class Views {
 public:
  Views(const Problem& problem, const Context& context) : problem_(problem), context_(context) {}

  /// Throws DataError if the problem has no such view.
  const View& get(ViewKind kind);

 private:
  View make(ViewKind kind);
  View part(ViewKind kind) const;
  View components(const View& view, std::size_t count) const;
  View narrowed(const View& view) const;
  View in_one_unit();
  View normalized(const View& view) const;
  View rescaled(const View& view, double exponent) const;

  const Problem& problem_;
  const Context& context_;
  std::map<ViewKind, View> made_;
};

}  // namespace semisup
