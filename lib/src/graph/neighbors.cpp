#include "graph/neighbors.hpp"

#include <bit>

#include "core/cache.hpp"
#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "data/feature_storage.hpp"
#include "graph/search/metric.hpp"
#include "graph/search/recall.hpp"

namespace semisup {
namespace {

void sort_with_ties_by_row(std::vector<Neighbor>& neighbors) {
  std::ranges::sort(neighbors, {}, &Neighbor::distance);
  for (auto first = neighbors.begin(); first != neighbors.end();) {
    const double limit = first->distance * (1 + tie_tolerance);
    const auto end = std::find_if(first, neighbors.end(),
                                  [&](const Neighbor& other) { return other.distance > limit; });
    if (end - first > 1) std::ranges::sort(first, end, {}, &Neighbor::row);
    first = end;
  }
}

/// Measures the candidates, and hands on those that are wanted.
void measure(Candidates candidates, const Features& queries, const Features& points,
             const Wanted& wanted, bool skip_self, const NeighborIndex::Visitor& visit) {
  std::vector<Neighbor> neighbors;
  for (std::size_t i = 0; i < candidates.queries.size(); ++i) {
    const std::size_t query = candidates.queries[i];
    neighbors.clear();
    const std::vector<std::uint32_t> rows = candidates.lists[i].rows();
    prefetch_rows(points, rows);
    for (const std::size_t row : rows) {
      if (skip_self && row == query) continue;
      const double distance = row_distance(queries, query, points, row);
      if (distance <= wanted.radius * (1 + tie_tolerance)) neighbors.push_back({distance, row});
    }
    sort_with_ties_by_row(neighbors);
    const std::size_t most = std::min(wanted.count + wanted.ties, neighbors.size());
    std::size_t end = std::min(wanted.count, most);
    while (end < most && are_tied(neighbors[end].distance, neighbors[wanted.count - 1].distance))
      ++end;
    visit(query, std::span(neighbors).first(end));
  }
}

Neighbors room_for(std::size_t count, std::size_t queries) {
  require_memory(16.0 * count * queries, "the table of neighbors", "ask for fewer neighbors");
  return {arma::umat(count, queries, arma::fill::none), arma::mat(count, queries, arma::fill::none),
          std::vector<std::vector<Neighbor>>(queries)};
}

Wanted wanted_for(const Neighbors& table) {
  return {.count = table.rows.n_rows, .ties = most_ties(table.rows.n_rows)};
}

/// The first `count` neighbors, with the ties of the last of those.
Neighbors first_neighbors(const Neighbors& all, std::size_t count) {
  if (count >= all.rows.n_rows) return all;
  Neighbors first{all.rows.head_rows(count), all.distances.head_rows(count),
                  std::vector<std::vector<Neighbor>>(all.tied.size()), all.recall};
  for (std::size_t query = 0; query < all.tied.size() && count > 0; ++query) {
    std::vector<Neighbor>& tied = first.tied[query];
    const auto offer = [&](const Neighbor& next) {
      if (tied.size() < most_ties(count) &&
          are_tied(next.distance, all.distances.at(count - 1, query))) {
        tied.push_back(next);
      }
    };
    for (std::size_t k = count; k < all.rows.n_rows; ++k) {
      offer({all.distances.at(k, query), all.rows.at(k, query)});
    }
    std::ranges::for_each(all.tied[query], offer);
  }
  return first;
}

NeighborIndex::Visitor writer_to(Neighbors& table) {
  return [&table](std::size_t query, std::span<const Neighbor> neighbors) {
    for (std::size_t k = 0; k < table.rows.n_rows; ++k) {
      table.rows.at(k, query) = neighbors[k].row;
      table.distances.at(k, query) = neighbors[k].distance;
    }
    table.tied[query].assign(neighbors.begin() + table.rows.n_rows, neighbors.end());
  };
}

std::string search_key(const Features& features, const GraphOptions& options) {
  return fmt::format("{} {} {}", fingerprint(features), options.metric == Metric::cosine,
                     options.search == Search::exact ? 0 : options.probes);
}

}  // namespace

GraphOptions with_search_resolved(GraphOptions options, const Features& features,
                                  std::optional<std::size_t> rows) {
  const bool documents = mostly_zeros(features);
  if (options.metric == Metric::automatic) {
    options.metric = documents ? Metric::cosine : Metric::euclidean;
  }
  if (options.search == Search::automatic) {
    const bool small = rows.value_or(features.rows()) <= (documents ? 50'000 : 20'000);
    options.search = small ? Search::exact : Search::approximate;
  }
  return options;
}

NeighborIndex::NeighborIndex(const Features& features, const GraphOptions& options)
    : features_(owned(features)), options_(with_search_resolved(options, features)) {
  if (rows() == 0 || dimensions() == 0) fail("there are no features in which to find neighbors");
  if (rows() >= 0x1p32) fail("a neighbor search takes fewer than 2³² rows, not {}", rows());
  if (features.has_missing()) fail("the features hold missing values (NaN), so have no distances");
}

std::shared_ptr<const NeighborIndex> NeighborIndex::load(const Record& record) {
  const std::string& metric = record.text("metric");
  require_consistent(metric == "euclidean" || metric == "cosine", kind);
  const std::size_t probes = record.count("probes");
  return std::make_shared<NeighborIndex>(
      load_features(record.child("rows")),
      GraphOptions{.metric = metric == "cosine" ? Metric::cosine : Metric::euclidean,
                   .search = probes == 0 ? Search::exact : Search::approximate,
                   .probes = probes});
}

Record NeighborIndex::record() const {
  Record record(kind);
  record.set_child("rows", to_record(features_))
      .set("metric", std::string(options_.metric == Metric::cosine ? "cosine" : "euclidean"))
      .set("probes", options_.search == Search::exact ? 0.0 : options_.probes);
  return record;
}

const Scanner& NeighborIndex::scanner(const Context& context) const {
  const std::scoped_lock lock(mutex_);
  if (!scanner_) {
    const Features points = metric_points(features_, options_.metric, mostly_zeros(features_));
    scanner_ = options_.search == Search::exact ? exact_scanner(points, context)
                                                : cell_scanner(points, options_.probes, context);
  }
  return *scanner_;
}

void NeighborIndex::search(const Features& queries, const Wanted& wanted, const Context& context,
                           const Visitor& visit) const {
  const Scanner& stored = scanner(context);
  const Features points = metric_points(queries, options_.metric, stored.points().is_sparse());
  // In a large block, enough queries go to the same cell to be scanned together.
  const Blocks blocks{points.rows(), options_.search == Search::exact ? 192U : 1024U};
  parallel_for(context, blocks, [&](Block block) {
    report_progress(context, {"finding neighbors", block.begin, blocks.total});
    measure(stored.scan(points, block, wanted), points, stored.points(), wanted, false, visit);
  });
}

void NeighborIndex::search_others(const Wanted& wanted, const Context& context,
                                  const Visitor& visit) const {
  const Scanner& stored = scanner(context);
  Wanted with_self = wanted;
  ++with_self.count;
  parallel_for(context, stored.batches(), [&](std::size_t batch) {
    report_progress(context, {"finding neighbors", batch, stored.batches()});
    measure(stored.scan_batch(batch, with_self), stored.points(), stored.points(), wanted, true,
            visit);
  });
}

Neighbors NeighborIndex::nearest(const Features& queries, std::size_t count,
                                 const Context& context) const {
  Neighbors found = room_for(std::min(count, rows()), queries.rows());
  if (!found.rows.empty()) search(queries, wanted_for(found), context, writer_to(found));
  return found;
}

Neighbors NeighborIndex::nearest_others(std::size_t count, const Context& context) const {
  Neighbors found = room_for(std::min(count, rows() - 1), rows());
  if (found.rows.empty()) return found;
  search_others(wanted_for(found), context, writer_to(found));
  if (options_.search == Search::approximate) {
    found.recall = estimate_recall(scanner(context).points(), found, context);
  }
  return found;
}

std::shared_ptr<const NeighborIndex> neighbor_index(const Features& features,
                                                    const GraphOptions& options,
                                                    const Context& context) {
  using Pointer = std::shared_ptr<const NeighborIndex>;
  return *cached<Pointer>(context, search_key(features, with_search_resolved(options, features)),
                          [&] { return std::make_shared<const NeighborIndex>(features, options); });
}

Neighbors nearest_neighbors(const Features& features, std::size_t count,
                            const GraphOptions& options, const Context& context) {
  const GraphOptions resolved = with_search_resolved(options, features);
  // More neighbors cost an exact search little. The number must not depend on what is cached.
  count = std::min(count, features.rows());
  const std::size_t searched = resolved.search == Search::exact
                                   ? std::bit_ceil(std::max<std::size_t>(count, 16))
                                   : std::max<std::size_t>(count, 10);
  const auto all = cached<Neighbors>(
      context, fmt::format("{} {}", search_key(features, resolved), searched), [&] {
        return neighbor_index(features, resolved, context)->nearest_others(searched, context);
      });
  return first_neighbors(*all, count);
}

}  // namespace semisup
