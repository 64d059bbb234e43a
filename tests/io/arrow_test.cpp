#include "formats/arrow_abi.hpp"
#include "io/reading.hpp"

// tests/python/frames_test.py covers the types, with the streams of polars and pyarrow.

using namespace semisup;
using namespace semisup::testing;

namespace {

/// One batch of the last three of four rows: x = 9, 1, null, 3 and label = z, A, "", B.
struct HandMadeStream {
  std::array<double, 4> x{9, 1, 0, 3};
  std::uint8_t valid = 0b1011;
  std::array<std::int32_t, 5> offsets{0, 1, 2, 2, 3};
  std::array<const void*, 2> x_buffers{&valid, x.data()};
  std::array<const void*, 3> label_buffers{nullptr, offsets.data(), "zAB"};
  std::array<ArrowSchema, 2> fields{{{"g", "x"}, {"u", "label"}}};
  std::array<ArrowArray, 2> arrays{
      {{3, 1, 1, 2, 0, x_buffers.data()}, {3, 0, 1, 3, 0, label_buffers.data()}}};
  std::array<ArrowSchema*, 2> field_list{&fields[0], &fields[1]};
  std::array<ArrowArray*, 2> array_list{&arrays[0], &arrays[1]};
  int batches = 1;
  int status = 0;
  int releases = 0;

  static HandMadeStream& of(auto* held) {
    return *static_cast<HandMadeStream*>(held->private_data);
  }
  template <class Struct>
  static void release(Struct* held) {
    ++of(held).releases;
    held->release = nullptr;
  }

  ArrowArrayStream stream{
      [](ArrowArrayStream* self, ArrowSchema* out) {
        *out = {"+s", "", nullptr, 0, 2, of(self).field_list.data(), nullptr, release, &of(self)};
        return 0;
      },
      [](ArrowArrayStream* self, ArrowArray* out) {
        *out = {};
        if (of(self).batches-- == 0) return of(self).status;
        *out = {3, 0, 0, 0, 2, nullptr, of(self).array_list.data(), nullptr, release, &of(self)};
        return 0;
      },
      [](ArrowArrayStream*) { return "the disk is gone"; }, release, this};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(arrow_streams)

BOOST_AUTO_TEST_CASE(a_stream_is_read_and_released) {
  HandMadeStream source;
  const Dataset data = read_arrow(source.stream);
  BOOST_TEST(distance(rows_of(data), arma::vec{1, -99, 3}) == 0);
  BOOST_TEST(labels_of(data) == (Names{"A", "?", "B"}));
  BOOST_TEST(source.releases == 3);
  BOOST_TEST(fails_with([&] { read_arrow(source.stream); }, "already been read"));

  HandMadeStream twice{.batches = 2};
  BOOST_TEST(read_arrow(twice.stream).problem.features.rows() == 6);
  HandMadeStream broken{.status = EIO};
  BOOST_TEST(fails_with([&] { read_arrow(broken.stream); }, "the disk is gone"));
  BOOST_TEST(broken.releases == 3);
}

BOOST_AUTO_TEST_SUITE_END()
