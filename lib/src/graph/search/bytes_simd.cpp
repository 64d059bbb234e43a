#include "graph/search/bytes_simd.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <limits>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/search/bytes_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace semisup::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::int32_t, panel_width / 2> ints;
constexpr std::size_t int_lanes = hn::MaxLanes(ints);
using Ints = hn::Vec<decltype(ints)>;
using PanelInts = std::array<std::int32_t, panel_width>;

HWY_INLINE Ints load_words(const std::uint32_t* words) {
  return hn::Load(ints, reinterpret_cast<const std::int32_t*>(words));
}

/// Adds to each lane the product of a stored word with a query's, which is held as its even and its
/// odd coordinates in 16 bits each.
struct PairProducts {
  static constexpr std::size_t parts = 2;
  static constexpr std::size_t together = int_lanes == 16 ? 8 : 4;

  static void unpack(std::uint32_t word, std::int32_t* to) {
    const auto half = [&](int byte) { return ((word >> 8 * byte & 0xFF) - 128) & 0xFFFF; };
    to[0] = static_cast<std::int32_t>(half(0) | half(2) << 16);
    to[1] = static_cast<std::int32_t>(half(1) | half(3) << 16);
  }

  static HWY_INLINE Ints add(Ints sum, Ints stored, const std::int32_t* query) {
#if HWY_TARGET == HWY_SCALAR
    for (int byte = 0; byte < 4; ++byte) {
      sum.raw += (stored.raw >> 8 * byte & 0xFF) *
                 static_cast<std::int16_t>(query[byte % 2] >> 16 * (byte / 2));
    }
    return sum;
#else
    constexpr hn::Repartition<std::int16_t, decltype(ints)> shorts;
    const auto pairs = [&](Ints words, Ints own) HWY_ATTR {
      Ints second = hn::Zero(ints);
      const Ints first = hn::ReorderWidenMulAccumulate(
          ints, hn::BitCast(shorts, hn::And(words, hn::Set(ints, 0x00FF00FF))),
          hn::BitCast(shorts, own), hn::Zero(ints), second);
      return hn::RearrangeToOddPlusEven(first, second);
    };
    return hn::Add(sum, hn::Add(pairs(stored, hn::Set(ints, query[0])),
                                pairs(hn::ShiftRight<8>(stored), hn::Set(ints, query[1]))));
#endif
  }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
/// The same in one instruction of AVX-512 VNNI, for which Highway 1.0 has no name.
struct QuadProducts {
  static constexpr std::size_t parts = 1;
  static constexpr std::size_t together = 8;

  static void unpack(std::uint32_t word, std::int32_t* to) {
    *to = static_cast<std::int32_t>(word ^ 0x80808080);
  }

  static HWY_INLINE Ints add(Ints sum, Ints stored, const std::int32_t* query) {
    auto raw = sum.raw;
    asm("vpdpbusd %2, %1, %0" : "+v"(raw) : "v"(stored.raw), "v"(hn::Set(ints, *query).raw));
    return Ints{raw};
  }
};
#endif

/// Points one after another, as the side of a product that is broadcast.
template <class Products>
class UnpackedPoints {
 public:
  explicit UnpackedPoints(std::size_t words) : words_(words) {}

  void add(const std::uint32_t* point, std::size_t stride) {
    values_.resize(values_.size() + words_ * Products::parts);
    std::int32_t* to = &values_[size() * words_ * Products::parts];
    std::int32_t squares = 0;
    for (std::size_t w = 0; w < words_; ++w) {
      const std::uint32_t word = point[w * stride];
      Products::unpack(word, to + w * Products::parts);
      for (int byte = 0; byte < 4; ++byte) {
        const auto raised = static_cast<std::int32_t>(word >> 8 * byte & 0xFF);
        squares += raised * raised - 128 * 128;
      }
    }
    offsets_.push_back(squares / 2);
  }

  std::size_t size() const { return offsets_.size(); }
  /// A closeness is this less half the squared distance.
  std::int32_t offset(std::size_t i) const { return offsets_[i]; }

  /// Calls take(i, lane, low, high) with the closeness of the i-th chosen point to two vectors of
  /// the panel's points. `chosen` goes on with valid numbers for Products::together places.
  template <class Take>
  HWY_INLINE void multiply(const std::uint32_t* panel, const std::uint32_t* chosen,
                           std::size_t count, const Take& take) const {
    constexpr std::size_t together = Products::together;
    std::size_t first = 0;
    for (; first + together / 2 < count; first += together)
      multiply_group<together>(panel, chosen, first, count, take);
    if (first < count) multiply_group<together / 2>(panel, chosen, first, count, take);
  }

 private:
  template <std::size_t together, class Take>
  HWY_INLINE void multiply_group(const std::uint32_t* panel, const std::uint32_t* chosen,
                                 std::size_t first, std::size_t count, const Take& take) const {
    const std::size_t words = words_;
    std::array<const std::int32_t*, together> points{};
    for (std::size_t q = 0; q < together; ++q)
      points[q] = values_.data() + chosen[first + q] * words * Products::parts;
    for (std::size_t lane = 0; lane < panel_width; lane += 2 * int_lanes) {
      Ints low[together];
      Ints high[together];
      for (std::size_t q = 0; q < together; ++q) {
        low[q] = load_words(panel + lane);
        high[q] = load_words(panel + lane + int_lanes);
      }
      for (std::size_t w = 0; w < words; ++w) {
        const Ints a = load_words(panel + (w + 1) * panel_width + lane);
        const Ints b = load_words(panel + (w + 1) * panel_width + lane + int_lanes);
#pragma GCC unroll 8
        for (std::size_t q = 0; q < together; ++q) {
          low[q] = Products::add(low[q], a, points[q] + w * Products::parts);
          high[q] = Products::add(high[q], b, points[q] + w * Products::parts);
        }
      }
#pragma GCC unroll 8
      for (std::size_t q = 0; q < together; ++q) {
        if (first + q < count) take(first + q, lane, low[q], high[q]);
      }
    }
  }

  std::size_t words_;
  std::vector<std::int32_t> values_;
  std::vector<std::int32_t> offsets_;
};

HWY_INLINE std::uint32_t bits_where_less(Ints a, Ints b) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(ints, hn::Lt(a, b), bytes.data());
  return boost::endian::load_little_u16(bytes.data());
}

/// For each lane of queries, a score that about `visits` of the stops stay below. It bisects, on a
/// sample of the stops.
Ints score_limits(const ByteSearch& search, const PanelInts* to_centers, std::size_t lane) {
  if (search.visits >= search.stops.size())
    return hn::Set(ints, std::numeric_limits<std::int32_t>::max());
  const std::size_t stride = search.visits / 64 | 1;
  AlignedVector<std::int32_t> scores((search.stops.size() + stride - 1) / stride * int_lanes);
  Ints low = hn::Set(ints, std::numeric_limits<std::int32_t>::max());
  Ints high = hn::Zero(ints);
  for (std::size_t i = 0; i < scores.size(); i += int_lanes) {
    const PanelStop& stop = search.stops[i / int_lanes * stride];
    const Ints score =
        hn::Add(hn::Load(ints, &to_centers[stop.center][lane]), hn::Set(ints, stop.penalty));
    hn::Store(score, ints, &scores[i]);
    low = hn::Min(low, score);
    high = hn::Max(high, score);
  }
  high = hn::Add(high, hn::Set(ints, 1));
  const auto wanted = static_cast<std::int32_t>(search.visits / stride);
  for (auto open = hn::Eq(low, low); !hn::AllFalse(ints, open);) {
    const Ints middle = hn::Add(low, hn::ShiftRight<1>(hn::Sub(high, low)));
    Ints below = hn::Zero(ints);
    for (std::size_t i = 0; i < scores.size(); i += int_lanes)
      below = hn::Sub(below, hn::ShiftRight<31>(hn::Sub(hn::Load(ints, &scores[i]), middle)));
    const auto too_few = hn::Lt(below, hn::Set(ints, wanted));
    low = hn::IfThenElse(hn::And(open, too_few), middle, low);
    high = hn::IfThenElse(hn::AndNot(too_few, open), middle, high);
    const auto too_many = hn::Gt(below, hn::Set(ints, wanted + wanted / 8));
    open = hn::And(hn::And(open, hn::Or(too_few, too_many)),
                   hn::Gt(hn::Sub(high, low), hn::Set(ints, 1)));
  }
  return high;
}

/// For each panel of queries and each stop, a bit for each query that goes there.
template <class Products>
std::vector<std::uint32_t> plan_visits(const ByteSearch& search) {
  const std::size_t words = search.points.words;
  UnpackedPoints<Products> centers(words);
  for (std::size_t at = 0; at < search.centers.size(); at += words)
    centers.add(&search.centers[at], 1);
  std::vector<std::uint32_t> all(centers.size() + Products::together);
  std::iota(all.begin(), all.begin() + centers.size(), 0);
  AlignedVector<PanelInts> to_centers(centers.size());

  const std::size_t panels = search.queries.size();
  std::vector<std::uint32_t> visits(search.stops.size() * panels);
  for (std::size_t p = 0; p < panels; ++p) {
    const QueryPanel own = search.queries[p];
    centers.multiply(search.points.panel(own.panel), all.data(), centers.size(),
                     [&](std::size_t c, std::size_t lane, Ints low, Ints high) HWY_ATTR {
                       const Ints offset = hn::Set(ints, centers.offset(c));
                       hn::Store(hn::Sub(offset, low), ints, &to_centers[c][lane]);
                       hn::Store(hn::Sub(offset, high), ints, &to_centers[c][lane + int_lanes]);
                     });
    constexpr std::size_t vectors = panel_width / int_lanes;
    Ints limits[vectors];
    for (std::size_t v = 0; v < vectors; ++v)
      limits[v] = score_limits(search, to_centers.data(), v * int_lanes);
    for (std::uint32_t* to = &visits[p * search.stops.size()];
         const PanelStop stop : search.stops) {
      std::uint32_t near = stop.center == own.center ? own.askers : 0;
      for (std::size_t v = 0; v < vectors; ++v) {
        const Ints to_center = hn::Load(ints, &to_centers[stop.center][v * int_lanes]);
        near |= bits_where_less(hn::Add(to_center, hn::Set(ints, stop.penalty)), limits[v])
                << v * int_lanes;
      }
      *to++ = near & own.askers;
    }
  }
  return visits;
}

/// The closest points so far for each query, in order. A key holds top − closeness and then the
/// row, and compares as a double, for which every processor has a vector minimum.
class ClosestLists {
 public:
  ClosestLists(std::size_t queries, std::size_t length)
      : length_(length),
        keys_(queries * (length + lead), std::bit_cast<double>(std::uint64_t{top - none} << 32)),
        floors_(queries, none) {
    for (std::size_t query = 0; query < queries; ++query) keys_of(query)[-1] = 0;
  }

  /// Only a closer point can enter. One that ties with the last may have the earlier row.
  std::int32_t floor(std::size_t query) const { return floors_[query]; }

  void insert(std::size_t query, std::int32_t closeness, std::uint32_t row) {
    constexpr hn::CappedTag<double, lead> tag;
    const auto key = hn::Set(
        tag, std::bit_cast<double>(static_cast<std::uint64_t>(top - closeness) << 32 | row));
    double* const keys = keys_of(query);
    for (double* at = keys + length_; at != keys;) {
      at -= hn::MaxLanes(tag);
      hn::Store(hn::Min(hn::Load(tag, at), hn::Max(key, hn::LoadU(tag, at - 1))), tag, at);
    }
    floors_[query] = closeness_in(keys[length_ - 1]) - 1;
  }

  std::vector<ByteNeighbor> found(std::size_t query, std::int32_t offset) {
    std::vector<ByteNeighbor> nearest;
    if (closeness_in(*keys_of(query)) != none) nearest.reserve(length_);
    for (const double key : std::span(keys_of(query), length_)) {
      if (closeness_in(key) == none) break;
      nearest.push_back({offset - closeness_in(key),
                         static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(key))});
    }
    return nearest;
  }

 private:
  static constexpr std::int32_t top = 1 << 28;
  static constexpr std::int32_t none = BytePanels::absent / 2;
  /// The room before each list, which ends in a key below all others.
  static constexpr std::size_t lead = 8;

  static std::int32_t closeness_in(double key) {
    return top - static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(key) >> 32);
  }
  double* keys_of(std::size_t query) { return &keys_[query * (length_ + lead) + lead]; }

  std::size_t length_;
  AlignedVector<double> keys_;
  std::vector<std::int32_t> floors_;
};

/// The stops that have visitors, the busiest first: there the lists fill with good points at once.
std::vector<std::uint32_t> busiest_first(const std::vector<std::uint32_t>& visits,
                                         std::size_t stops) {
  std::vector<std::uint32_t> visitors(stops);
  for (std::size_t first = 0; first < visits.size(); first += stops) {
    for (std::size_t stop = 0; stop < stops; ++stop)
      visitors[stop] += std::popcount(visits[first + stop]);
  }
  std::vector<std::vector<std::uint32_t>> by_visitors(std::ranges::max(visitors) / 8 + 1);
  for (std::uint32_t stop = 0; stop < stops; ++stop) {
    if (visitors[stop] > 0)
      by_visitors[by_visitors.size() - 1 - visitors[stop] / 8].push_back(stop);
  }
  std::vector<std::uint32_t> order;
  for (const auto& some : by_visitors) order.insert(order.end(), some.begin(), some.end());
  return order;
}

/// Writes the queries that go to the stop, and returns how many there are. There must be room for
/// eight more.
std::size_t list_visitors(const std::vector<std::uint32_t>& visits, std::size_t stop,
                          std::size_t stops, std::uint32_t* visitors) {
  // For each byte, the numbers of its bits that are set.
  static constexpr auto set_bits = [] {
    std::array<std::array<std::uint32_t, 8>, 256> all{};
    for (unsigned byte = 0; byte < all.size(); ++byte) {
      for (unsigned bits = byte, i = 0; bits != 0; bits &= bits - 1)
        all[byte][i++] = std::countr_zero(bits);
    }
    return all;
  }();
  std::size_t count = 0;
  for (std::uint32_t first = 0; stop < visits.size(); stop += stops, first += panel_width) {
    const std::uint32_t bits = visits[stop];
    if (bits == 0) continue;
    for (std::uint32_t shift = 0; shift < panel_width; shift += 8) {
      const std::uint32_t byte = bits >> shift & 0xFF;
      constexpr hn::CappedTag<std::uint32_t, 8> tag;
      for (std::size_t i = 0; i < 8; i += hn::MaxLanes(tag)) {
        hn::StoreU(hn::Add(hn::LoadU(tag, &set_bits[byte][i]), hn::Set(tag, first + shift)), tag,
                   visitors + count + i);
      }
      count += std::popcount(byte);
    }
  }
  return count;
}

/// The products with a panel that may enter a list. They are put aside without a branch, which
/// would be mispredicted.
class Hits {
 public:
  explicit Hits(std::size_t queries)
      : hits_(queries * panel_width / (2 * int_lanes) + 1),
        values_(hits_.size()),
        open_(hits_.size()) {}

  /// The caller holds `count`, where it can stay in a register.
  HWY_INLINE void offer(std::uint32_t query, std::size_t first_lane, Ints low, Ints high,
                        std::int32_t floor, std::size_t& count) {
    hits_[count] = {query, static_cast<std::uint32_t>(first_lane)};
    hn::Store(low, ints, values_[count].data());
    hn::Store(high, ints, values_[count].data() + int_lanes);
    count += static_cast<std::size_t>(
        !hn::AllFalse(ints, hn::Gt(hn::Max(low, high), hn::Set(ints, floor))));
  }

  /// Takes one point from each hit in turn, so that no insertion waits for the one before.
  void enter(std::size_t count, const std::uint32_t* rows, ClosestLists& lists) {
    for (std::uint32_t h = 0; h < count; ++h) open_[h] = {h, lanes_above_floor(h, lists)};
    for (std::size_t left = 0; count > 0; count = std::exchange(left, 0)) {
      for (const auto [h, lanes] : std::span(open_).first(count)) {
        const int lane = std::countr_zero(lanes);
        lists.insert(hits_[h].query, values_[h][lane], rows[hits_[h].first_lane + lane]);
        const std::uint32_t rest = lanes & (lanes - 1) & lanes_above_floor(h, lists);
        open_[left] = {h, rest};
        left += static_cast<std::size_t>(rest != 0);
      }
    }
  }

 private:
  struct Hit {
    std::uint32_t query;
    std::uint32_t first_lane;
  };
  struct Open {
    std::uint32_t hit;
    /// A bit for each lane that is still to enter.
    std::uint32_t lanes;
  };

  HWY_INLINE std::uint32_t lanes_above_floor(std::size_t h, const ClosestLists& lists) const {
    const Ints floor = hn::Set(ints, lists.floor(hits_[h].query));
    return bits_where_less(floor, hn::Load(ints, values_[h].data())) |
           bits_where_less(floor, hn::Load(ints, values_[h].data() + int_lanes)) << int_lanes;
  }

  std::vector<Hit> hits_;
  AlignedVector<std::array<std::int32_t, 2 * int_lanes>> values_;
  std::vector<Open> open_;
};

template <class Products>
std::vector<std::vector<ByteNeighbor>> search_with(const ByteSearch& search) {
  const BytePanels& points = search.points;
  UnpackedPoints<Products> queries(points.words);
  for (const QueryPanel& own : search.queries) {
    for (std::size_t lane = 0; lane < panel_width; ++lane)
      queries.add(points.panel(own.panel) + panel_width + lane, panel_width);
  }
  const std::vector<std::uint32_t> visits = plan_visits<Products>(search);
  const std::vector<std::uint32_t> order = busiest_first(visits, search.stops.size());

  Hits hits(queries.size());
  std::vector<std::uint32_t> visitors(queries.size() + panel_width);
  ClosestLists lists(queries.size(), search.listed);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t next = search.stops[order[std::min(i + 1, order.size() - 1)]].panel;
    for (const auto* at = points.panel(next); at != points.panel(next + 1); at += 16)
      __builtin_prefetch(at);
    __builtin_prefetch(points.rows + next * panel_width);
    __builtin_prefetch(points.rows + next * panel_width + 16);

    const std::size_t panel = search.stops[order[i]].panel;
    const std::size_t count = list_visitors(visits, order[i], search.stops.size(), visitors.data());
    std::fill_n(&visitors[count], Products::together, 0);
    std::size_t hit_count = 0;
    queries.multiply(points.panel(panel), visitors.data(), count,
                     [&](std::size_t v, std::size_t lane, Ints low, Ints high) HWY_ATTR {
                       hits.offer(visitors[v], lane, low, high, lists.floor(visitors[v]),
                                  hit_count);
                     });
    hits.enter(hit_count, points.rows + panel * panel_width, lists);
  }
  std::vector<std::vector<ByteNeighbor>> found(queries.size());
  for (std::size_t q = 0; q < found.size(); ++q) found[q] = lists.found(q, queries.offset(q));
  return found;
}

std::vector<std::vector<ByteNeighbor>> search_all_bytes(const ByteSearch& search) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) return search_with<QuadProducts>(search);
#endif
  return search_with<PairProducts>(search);
}

}  // namespace semisup::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace semisup {

HWY_EXPORT(search_all_bytes);

std::vector<std::vector<ByteNeighbor>> search_bytes(const ByteSearch& search) {
  return HWY_DYNAMIC_DISPATCH(search_all_bytes)(search);
}

}  // namespace semisup
#endif
