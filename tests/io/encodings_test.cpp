#include "io/reading.hpp"

namespace semisup::testing {
namespace {

std::string in_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(encodings)

BOOST_AUTO_TEST_CASE(text_is_read_in_the_encoding_that_is_named) {
  const auto classes = [](std::string_view bytes, const char* encoding) {
    return read_text(bytes, {.encoding = encoding}).schema.classes;
  };
  BOOST_TEST(classes("x,label\n1,caf\xE9\n2,\x80\n", "windows-1252") == (Names{"café", "€"}));
  BOOST_TEST(classes(gzipped("x,label\n1,\xD6\xD0\n2,a\n"), "gbk") == (Names{"a", "中"}));
  // This one holds a letter back, in case an accent follows.
  BOOST_TEST(classes("x,label\n1,b\n2,a", "windows-1258") == (Names{"a", "b"}));
  // Some of these pairs of units lie across two reads.
  std::u16string text = u"\uFEFFx\tlabel\r\n";
  for (int row = 0; row < 20'000; ++row) text += row % 2 == 0 ? u"1\t😀😀😀\r\n" : u"25\té\r\n";
  for (const bool big_endian : {false, true})
    BOOST_TEST(classes(in_utf16(text, big_endian), "utf-16") == (Names{"é", "😀😀😀"}));
}

BOOST_AUTO_TEST_CASE(it_holds_for_labels_and_edges_but_not_for_arrays_or_marked_files) {
  const Scratch scratch;
  const ReadOptions options{.label_files = {scratch.put("a.csv", "id,label\n\xE4,\xE9\n"),
                                            scratch.put("b.csv", "\xEF\xBB\xBFid,label\nö,é\n")},
                            .graph = scratch.put("edges.csv", "source,target\n\xE4,\xF6\n"),
                            .encoding = "latin1"};
  BOOST_TEST(labels_of(read_text("id,x\n\xE4,1\n\xF6,2\nu,4\n", options)) ==
             (Names{"é", "é", "?"}));
  const Dataset array =
      read_text(npy_file("|u1", "(2, 1)", "\xE9\x01"),
                {.label_files = {scratch.put("c.txt", "\xE9\nb\n")}, .encoding = "latin1"});
  BOOST_TEST(rows_of(array)[0] == 0xE9);
  BOOST_TEST(labels_of(array) == (Names{"é", "b"}));
}

BOOST_AUTO_TEST_CASE(text_in_another_names_the_option) {
  BOOST_TEST(refused("x,label\n1,caf\xE9\n", "encoding"));
  BOOST_TEST(refused(in_utf16(u"\uFEFFx,label\n", false), "utf-16"));
  BOOST_TEST(refused("x,label\n1,a\n2,\xFF\n", "line 3 is not gbk text", {.encoding = "gbk"}));
  BOOST_TEST(refused("x,label\n1,\xD6", "line 2 is not gbk text", {.encoding = "gbk"}));
  for (const char* name : {"klingon", ""})
    BOOST_TEST(fails_with<OptionError>([&] { read_text("x\n", {.encoding = name}); }, "iconv -l"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
