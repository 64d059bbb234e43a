#pragma once

#include <memory>
#include <mutex>
#include <semisup/neighbor_graph.hpp>
#include <span>

#include "core/record.hpp"
#include "graph/search/recall.hpp"

namespace semisup {

/// The same options with `metric` and `search` decided for these features, of which `rows`
/// will be searched; by default all.
GraphOptions with_search_resolved(GraphOptions options, const Features& features,
                                  std::optional<std::size_t> rows = {});

/// Finds the stored rows that are near given ones. A fast scan in low precision names
/// candidates, whose distances are then measured on the features themselves.
class NeighborIndex final : public Recordable {
 public:
  static constexpr const char* kind = "neighbor-index";

  /// Shares the features, and does no work until the first search. Of the options it reads
  /// `metric`, `search`, `probes` and `recall`.
  NeighborIndex(const Features& features, const GraphOptions& options);
  static std::shared_ptr<const NeighborIndex> load(const Record& record);

  std::size_t rows() const { return features_.rows(); }
  std::size_t dimensions() const { return features_.dimensions(); }

  /// The nearest min(count, rows()) stored rows of each query, which may be dense or sparse.
  Neighbors nearest(const Features& queries, std::size_t count, const Context& context) const;
  /// The nearest min(count, rows() − 1) other rows of each stored row.
  Neighbors nearest_others(std::size_t count, const Context& context) const;

  void search(const Features& queries, const Wanted& wanted, const Context& context,
              const NeighborVisitor& visit) const;
  /// The stored rows are the queries, and are not their own neighbors.
  void search_others(const Wanted& wanted, const Context& context,
                     const NeighborVisitor& visit) const;

  Record record() const override;

 private:
  struct Prepared {
    std::unique_ptr<const Scanner> scanner;
    /// What the probes are chosen by, if there is a recall to reach.
    std::optional<RecallSample> sample{};
  };

  Features searched_points() const;
  const Prepared& prepared(const Context& context) const;
  /// The options' probes, or more if the recall needs them.
  std::size_t probes(const Context& context) const;
  /// As search_others(), in the scanner's grid. False if it has none that suits the points.
  bool search_grid(const Wanted& wanted, const Context& context,
                   const NeighborVisitor& visit) const;

  Features features_;
  GraphOptions options_;
  mutable std::mutex mutex_;
  mutable Prepared prepared_;
  mutable std::optional<std::size_t> probes_;
};

/// One index for all that use the context's cache.
std::shared_ptr<const NeighborIndex> neighbor_index(const Features& features,
                                                    const GraphOptions& options,
                                                    const Context& context);

/// NeighborIndex::nearest_others, cached. One search serves every small count.
Neighbors nearest_neighbors(const Features& features, std::size_t count,
                            const GraphOptions& options, const Context& context);
/// The same without a copy.
std::shared_ptr<const Neighbors> shared_neighbors(const Features& features, std::size_t count,
                                                  const GraphOptions& options,
                                                  const Context& context);

}  // namespace semisup
