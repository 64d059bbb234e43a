#include "explanation/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"
#include "data/scaling.hpp"
#include "data/targets.hpp"
#include "explanation/cells.hpp"
#include "graph/neighbors.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

std::string example_name(const Dataset& data, std::size_t row) {
  const bool has_id = !data.ids.empty() && !data.ids[row].empty();
  return has_id ? data.ids[row] : fmt::format("row {}", data.row_number(row));
}

}  // namespace

Examples examples_of(const Dataset& data) {
  constexpr std::size_t most = 500;
  const Labels& labels = data.problem.labels;
  if (data.problem.features.dimensions() == 0) return {};
  arma::uvec rows = counted_rows(data.problem, labels.labeled_rows());
  rows = rows(Random(0, "examples").permutation(rows.n_elem)).eval();
  // The first of every class, then the second of every class, and so on.
  arma::uvec seen(labels.classes());
  arma::uvec turns = rows;
  turns.transform([&](arma::uword row) { return seen[*labels[row]]++; });
  const arma::uvec order = arma::stable_sort_index(turns);
  rows = arma::sort(rows(order.head(std::min<std::size_t>(most, rows.n_elem)))).eval();
  Examples examples{data.problem.features.select(rows), arma::uvec(rows.n_elem)};
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    examples.classes[i] = *labels[rows[i]];
    examples.names.push_back(example_name(data, rows[i]));
  }
  return examples;
}

std::vector<std::string> likenesses(const Model& model, const Dataset& data,
                                    const arma::uvec& answers, const Examples& examples,
                                    const Context& context) {
  constexpr std::size_t named = 2;
  constexpr std::size_t searched = 10;
  const Features& features = data.problem.features;
  std::vector<std::string> texts(features.rows());
  if (examples.names.empty()) return texts;
  const auto* pipeline = dynamic_cast<const PipelineModel*>(&model);
  const auto prepared = [&](const Features& rows) {
    return pipeline != nullptr ? pipeline->transform(rows, context) : rows;
  };
  const Features known = prepared(examples.features);
  const auto filling = imputation(column_statistics(known, context));
  const Features points = filling->apply(known, context);
  const arma::umat nearest =
      NeighborIndex(points, with_search_resolved({}, points))
          .nearest(filling->apply(prepared(features), context), searched, context)
          .rows;
  const Labels& labels = data.problem.labels;
  const auto cited = [&](std::size_t i) {
    const std::size_t k = examples.classes[i];
    const std::vector<std::string>& classes = data.schema.classes;
    return fmt::format("{} ({})", examples.names[i],
                       k < classes.size() ? classes[k] : std::to_string(k));
  };
  for (std::size_t row = 0; row < texts.size(); ++row) {
    std::vector<std::string> supporters;
    std::string rival;
    for (const std::size_t i : nearest.col(row)) {
      const bool itself =
          row < labels.rows() && labels[row] && examples.names[i] == example_name(data, row);
      if (itself || supporters.size() == named) continue;
      if (examples.classes[i] == answers[row]) {
        supporters.push_back(cited(i));
      } else if (supporters.empty() && rival.empty()) {
        rival = cited(i);
      }
    }
    if (!supporters.empty()) {
      texts[row] =
          "like " + list_of(supporters, "and") + (rival.empty() ? "" : ", but nearest to " + rival);
    } else if (!rival.empty()) {
      texts[row] = "no labeled row near it supports this, and it is nearest to " + rival;
    }
  }
  return texts;
}

void check_examples(const Examples& examples, const Model& model) {
  const auto& [features, classes, names] = examples;
  require_consistent(
      names.empty() || (features.rows() == names.size() && classes.n_elem == names.size() &&
                        features.dimensions() == model.dimensions() &&
                        classes.max() < model.classes() && std::ranges::all_of(names, is_text)),
      "examples");
}

Record examples_record(const Examples& examples) {
  // A record's numbers are finite, so the gaps are listed apart.
  std::vector<RowEntries> rows;
  std::vector<arma::uword> gaps;
  const Features& features = examples.features;
  for (std::size_t row = 0; row < features.rows(); ++row) {
    for (auto& [feature, value] : rows.emplace_back(entries_of(features, row))) {
      if (!std::isnan(value)) continue;
      gaps.push_back(row * features.dimensions() + feature);
      value = 0;
    }
  }
  return Record("examples")
      .set_child("features",
                 to_record(features_of(rows, features.dimensions(), features.is_sparse())))
      .set("gaps", arma::umat(arma::uvec(gaps)))
      .set("classes", arma::umat(examples.classes))
      .set("names", examples.names);
}

Examples load_examples(const Record& record, const Model& model) {
  const Features filled = load_features(record.child("features"));
  const auto with_gaps = [&](auto matrix) -> Features {
    for (const std::size_t at : record.indices("gaps", matrix.n_elem))
      matrix[at] = arma::datum::nan;
    return matrix;
  };
  Examples examples{filled.is_sparse() ? with_gaps(filled.sparse()) : with_gaps(filled.dense()),
                    record.indices("classes", model.classes()), record.texts("names")};
  check_examples(examples, model);
  return examples;
}

}  // namespace semisup
