#include "graph/neighbors.hpp"

#include <bit>

#include "core/cache.hpp"
#include "core/fail.hpp"
#include "core/huge_pages.hpp"
#include "core/memory.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "data/feature_storage.hpp"
#include "graph/search/byte_grid.hpp"
#include "graph/search/metric.hpp"
#include "graph/search/refinement.hpp"

namespace semisup {
namespace {

/// The number of neighbors for which the probes are chosen, and the least that are searched.
constexpr std::size_t usual_count = 10;

/// Doubles the probes, up to five times, while the sample's recall is short of the goal and rises.
std::size_t probes_for_recall(const std::function<double(std::size_t)>& recall_with,
                              std::size_t rows, const GraphOptions& options) {
  std::size_t probes = std::min(options.probes, rows);
  double recall = recall_with(probes);
  for (int step = 0; step < 5 && recall < options.recall; ++step) {
    const double next = recall_with(2 * probes);
    if (next < std::min(recall + least_recall_gain, options.recall)) break;
    // Where the scan is most of the work, half the step may be enough.
    if (probes >= 128 && next >= options.recall && recall_with(probes * 3 / 2) >= options.recall)
      return probes * 3 / 2;
    probes *= 2;
    recall = next;
  }
  return probes;
}

Neighbors room_for(std::size_t count, std::size_t queries) {
  require_memory(16.0 * count * queries, "the table of neighbors", "ask for fewer neighbors");
  Neighbors room{arma::umat(count, queries, arma::fill::none),
                 arma::mat(count, queries, arma::fill::none),
                 std::vector<std::vector<Neighbor>>(queries)};
  prefer_huge_pages(room.rows.memptr(), room.rows.n_elem);
  prefer_huge_pages(room.distances.memptr(), room.distances.n_elem);
  return room;
}

/// The first `count` neighbors, with the ties of the last of those.
Neighbors first_neighbors(const Neighbors& all, std::size_t count) {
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

std::string search_key(const Features& features, const GraphOptions& options) {
  return fmt::format("{} {} {}", fingerprint(features), options.metric == Metric::cosine,
                     options.search == Search::exact
                         ? "exact"
                         : fmt::format("{} {}", options.probes, options.recall));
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
  const auto index = std::make_shared<NeighborIndex>(
      load_features(record.child("rows")),
      GraphOptions{.metric = metric == "cosine" ? Metric::cosine : Metric::euclidean,
                   .search = probes == 0 ? Search::exact : Search::approximate,
                   .probes = probes,
                   .recall = 0});
  if (probes > 0 && record.has("cells")) {
    index->prepared_ = {load_cell_scanner(index->searched_points(), record)};
  }
  return index;
}

Record NeighborIndex::record() const {
  Record record(kind);
  record.set_child("rows", to_record(features_))
      .set("metric", std::string(options_.metric == Metric::cosine ? "cosine" : "euclidean"))
      .set("probes", options_.search == Search::exact ? 0.0 : probes({}));
  if (options_.search == Search::approximate) prepared({}).scanner->save(record);
  return record;
}

Features NeighborIndex::searched_points() const {
  return metric_points(features_, options_.metric, mostly_zeros(features_));
}

const NeighborIndex::Prepared& NeighborIndex::prepared(const Context& context) const {
  const std::scoped_lock lock(mutex_);
  if (prepared_.scanner) return prepared_;
  const SerialBlas serial_blas;
  const Features points = searched_points();
  const bool exact = options_.search == Search::exact;
  Prepared made{exact ? exact_scanner(points, context) : cell_scanner(points, context)};
  if (!exact && options_.recall > 0 && rows() > 1) {
    made.sample.emplace(points, std::min(usual_count, rows() - 1), context);
  }
  prepared_ = std::move(made);
  return prepared_;
}

std::size_t NeighborIndex::probes(const Context& context) const {
  const Prepared& made = prepared(context);
  if (!made.sample) return options_.probes;
  const std::scoped_lock lock(mutex_);
  if (probes_) return *probes_;
  const SerialBlas serial_blas;
  const Features queries = made.scanner->points().select(made.sample->rows());
  const auto recall_with = [&](std::size_t count) {
    return made.sample->recall(made.scanner->scan(
        queries, {0, queries.rows()}, {.count = made.sample->count() + 1, .probes = count}));
  };
  return probes_.emplace(probes_for_recall(recall_with, rows(), options_));
}

void NeighborIndex::search(const Features& queries, const Wanted& wanted, const Context& context,
                           const NeighborVisitor& visit) const {
  const Scanner& stored = *prepared(context).scanner;
  Wanted scanned = wanted;
  scanned.probes = probes(context);
  const Features points = metric_points(queries, options_.metric, stored.points().is_sparse());
  // In a large block, enough queries go to the same cell to be scanned together.
  const Blocks blocks{points.rows(), options_.search == Search::exact ? 192U : 1024U};
  parallel_for(context, blocks, [&](Block block) {
    report_progress(context, {"finding neighbors", block.begin, blocks.total});
    measure(stored.scan(points, block, scanned), points, stored.points(), wanted, visit);
  });
}

void NeighborIndex::search_others(const Wanted& wanted, const Context& context,
                                  const NeighborVisitor& visit) const {
  const Scanner& stored = *prepared(context).scanner;
  Wanted scanned = wanted;
  ++scanned.count;  // each row finds itself
  scanned.probes = probes(context);
  const std::size_t batches = stored.batches(scanned);
  parallel_for(context, batches, [&](std::size_t batch) {
    report_progress(context, {"finding neighbors", batch, batches});
    measure_others(stored.scan_batch(batch, scanned), stored.points(), wanted, visit);
  });
}

bool NeighborIndex::search_grid(const Wanted& wanted, const Context& context,
                                const NeighborVisitor& visit) const {
  const Prepared& made = prepared(context);
  const ByteGrid* grid = made.scanner->grid();
  if (grid == nullptr || wanted.count > ByteGrid::most_wanted) return false;
  Wanted scanned = wanted;
  ++scanned.count;  // each row finds itself
  scanned.probes = std::min(options_.probes, rows());
  const Candidates trial = grid->scan_rows(Random(0, "grid").sample(rows(), 32), scanned, context);
  if (4 * std::ranges::count_if(trial, lacks_candidates) > std::ssize(trial)) return false;
  if (made.sample) {
    const auto recall_with = [&](std::size_t count) {
      return made.sample->recall(grid->scan_rows(
          made.sample->rows(), {.count = made.sample->count() + 1, .probes = count}, context));
    };
    scanned.probes = probes_for_recall(recall_with, rows(), options_);
  }

  const Features& points = made.scanner->points();
  std::vector<std::vector<arma::uword>> unsettled(grid->batches(scanned));
  parallel_for(context, unsettled.size(), [&](std::size_t batch) {
    report_progress(context, {"finding neighbors", batch, unsettled.size()});
    Candidates candidates = grid->scan_batch(batch, scanned);
    for (const CandidateRows& some : candidates) {
      if (lacks_candidates(some)) unsettled[batch].push_back(some.query);
    }
    std::erase_if(candidates, lacks_candidates);
    measure_others(std::move(candidates), points, wanted, visit);
  });

  std::vector<arma::uword> rest;
  for (const auto& some : unsettled) rest.insert(rest.end(), some.begin(), some.end());
  if (!rest.empty()) scanned.probes = probes(context);
  parallel_for(context, Blocks{rest.size(), 1024}, [&](Block block) {
    const arma::uvec own(&rest[block.begin], block.size());
    Candidates candidates = made.scanner->scan(points.select(own), {0, own.n_elem}, scanned);
    for (CandidateRows& some : candidates) some.query = own[some.query];
    measure_others(std::move(candidates), points, wanted, visit);
  });
  return true;
}

Neighbors NeighborIndex::nearest(const Features& queries, std::size_t count,
                                 const Context& context) const {
  Neighbors found = room_for(std::min(count, rows()), queries.rows());
  if (!found.rows.empty()) search(queries, found.wanted(), context, found.writer());
  return found;
}

Neighbors NeighborIndex::nearest_others(std::size_t count, const Context& context) const {
  Neighbors found = room_for(std::min(count, rows() - 1), rows());
  if (found.rows.empty()) return found;
  if (!search_grid(found.wanted(), context, found.writer()))
    search_others(found.wanted(), context, found.writer());
  if (options_.search == Search::exact) return found;
  const Features& points = prepared(context).scanner->points();
  std::optional<RecallSample> sample = prepared(context).sample;
  if (!sample || sample->count() != found.rows.n_rows) {
    sample.emplace(points, found.rows.n_rows, context);
  }
  refine_neighbors(found, points, *sample, options_.recall, context);
  return found;
}

std::shared_ptr<const NeighborIndex> neighbor_index(const Features& features,
                                                    const GraphOptions& options,
                                                    const Context& context) {
  using Pointer = std::shared_ptr<const NeighborIndex>;
  return *cached<Pointer>(context, search_key(features, with_search_resolved(options, features)),
                          [&] { return std::make_shared<const NeighborIndex>(features, options); });
}

std::shared_ptr<const Neighbors> shared_neighbors(const Features& features, std::size_t count,
                                                  const GraphOptions& options,
                                                  const Context& context) {
  const GraphOptions resolved = with_search_resolved(options, features);
  // More neighbors cost an exact search little. The number must not depend on what is cached.
  count = std::min(count, features.rows());
  const std::size_t searched = resolved.search == Search::exact
                                   ? std::bit_ceil(std::max<std::size_t>(count, 16))
                                   : std::max(count, usual_count);
  auto all = cached<Neighbors>(
      context, fmt::format("{} {}", search_key(features, resolved), searched), [&] {
        return neighbor_index(features, resolved, context)->nearest_others(searched, context);
      });
  if (count >= all->rows.n_rows) return all;
  return std::make_shared<const Neighbors>(first_neighbors(*all, count));
}

Neighbors nearest_neighbors(const Features& features, std::size_t count,
                            const GraphOptions& options, const Context& context) {
  return *shared_neighbors(features, count, options, context);
}

}  // namespace semisup
