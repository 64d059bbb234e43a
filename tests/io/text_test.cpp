#include <fmt/format.h>

#include <map>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>

#include "core/random.hpp"
#include "io/reading.hpp"
#include "table/terms.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

Names terms_in(std::string_view text) {
  TextList texts;
  texts.push_back(text);
  return TermBags(texts, true, {}).terms();
}

Names sorted_names(Names names) {
  std::ranges::sort(names);
  return names;
}

/// Words of one of two topics among common ones, or common ones alone.
std::string random_message(Random& random, std::optional<int> topic) {
  std::string text;
  for (int i = 0; i < 12; ++i) {
    const char start = topic && i % 2 == 0 ? 'a' + *topic : 'c';
    text += fmt::format("{}{} ", start, random.below(start == 'c' ? 200 : 25));
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(text)

BOOST_AUTO_TEST_CASE(terms_are_words_stems_and_symbols_in_any_script) {
  BOOST_TEST(terms_in("REFUNDED, a refund? €120") ==
             sorted_names({"refunded", "refund", "refu-", "a", "?", "€", "120", "###"}));
  BOOST_TEST(terms_in("Straße STRASSE") == (Names{"stra-", "strasse"}));
  BOOST_TEST(terms_in("caf\u00E9 CAFE\u0301 ca\u00ADfé") == (Names{"café", "café-"}));
  BOOST_TEST(terms_in("Привет\u00A0мир") == sorted_names({"привет", "прив-", "мир"}));
  BOOST_TEST(terms_in("退款了。ok") == sorted_names({"退", "款", "了", "退款", "款了", "ok"}));
  for (const char* mark : {"/", ":", "@", "[", "`", "{", "\x10", "\u00A0"}) {
    BOOST_TEST(terms_in(fmt::format("aZ9{0}Az0{0}        ", mark)) == (Names{"az0", "az9"}));
  }
  BOOST_TEST(terms_in("हिंदी").size() == 2);
  BOOST_TEST(terms_in(" .,- ").empty());
}

BOOST_AUTO_TEST_CASE(words_are_counted_as_a_map_counts_them) {
  Random random(3);
  TextList texts;
  std::vector<std::map<std::string, std::size_t>> expected(300);
  for (auto& counts : expected) {
    std::string text;
    for (std::size_t words = random.below(200); words > 0; --words) {
      // Words of every length, which differ in one letter at any place.
      std::string word(1 + random.below(20), 'a');
      word[random.below(word.size())] += random.below(3);
      text += word + ' ';
      ++counts[word];
      if (word.size() >= 4) ++counts[word.substr(0, 4) + '-'];
    }
    texts.push_back(text);
  }
  const TermBags bags(texts, true, {});
  for (std::size_t row = 0; row < texts.size(); ++row) {
    BOOST_TEST(
        std::ranges::equal(bags[row], expected[row], [&](TermCount found, const auto& entry) {
          return bags.terms()[found.term] == entry.first && found.count == entry.second;
        }));
  }
}

BOOST_AUTO_TEST_CASE(weights_are_tf_idf_of_length_one) {
  const Dataset data = read_text("t,label\na a a b,A\nb c x,B\na b,\nc,\n", {.text = {"t"}});
  BOOST_TEST(data.schema.columns[0].terms == (Names{"a", "b", "c"}));
  const double two = 1 + std::log(5.0 / 3);
  const double three = 1 + std::log(5.0 / 4);
  const arma::mat weights{
      {(1 + std::log(3)) * two, three, 0}, {0, three, two}, {two, three, 0}, {0, 0, two}};
  BOOST_TEST(distance(rows_of(data), arma::normalise(weights, 2, 1)) < 1e-14);
  BOOST_TEST(data.problem.features.is_sparse());
}

BOOST_AUTO_TEST_CASE(prose_is_text_but_names_and_codes_are_not) {
  const auto kind = [](const auto& cell) {
    const Dataset data = read_text(table_with("z", cell));
    return data.schema.columns.size() == 2 && data.schema.columns[0].kind() == ColumnKind::text;
  };
  BOOST_TEST(kind([](int row) { return fmt::format("my order {} is late", row); }));
  BOOST_TEST(
      kind([](int row) { return fmt::format("Stocks Fall As Oil Hits A High Of {}", row); }));
  BOOST_TEST(kind([](int row) { return fmt::format("我的订单{}还没有到货", row); }));
  BOOST_TEST(!kind([](int row) { return fmt::format("Miss Anna Maria Berg{}", row); }));
  BOOST_TEST(!kind([](int row) { return fmt::format("anna.maria.berg{}@example.org", row); }));
  BOOST_TEST(!kind([](int row) { return row % 2 ? "does not own a car" : "owns a car"; }));
}

BOOST_AUTO_TEST_CASE(threads_and_blocks_change_nothing) {
  Random random(1);
  std::string half;
  for (int row = 0; row < 9000; ++row)
    half += fmt::format("w{} x{} y,A\n", random.below(900), random.below(9));
  const Scratch scratch;
  const auto file = scratch.put("a.csv", "text,label\n" + half + half);
  const arma::sp_mat one = read_dataset(file, {}, {.threads = 1}).problem.features.sparse();
  const arma::sp_mat three = read_dataset(file, {}, {.threads = 3}).problem.features.sparse();
  BOOST_TEST(arma::sp_mat(one - three).n_nonzero == 0);
  BOOST_TEST(arma::sp_mat(one.head_cols(9000) - one.tail_cols(9000)).n_nonzero == 0);
}

BOOST_AUTO_TEST_CASE(neither_text_nor_numbers_drown_the_other) {
  for (const bool text_tells : {true, false}) {
    Random random(2);
    std::string table = "message,a,b,c,d,e,f,label\n";
    for (int row = 0; row < 400; ++row) {
      table += random_message(random, text_tells ? std::optional(row % 2) : std::nullopt);
      for (int j = 0; j < 6; ++j) {
        table += fmt::format(
            ",{}", 1000 * (2000 + random.normal() + (!text_tells && j < 2 ? 3 * (row % 2) : 0)));
      }
      table += row < 40 ? fmt::format(",{}\n", row % 2) : ",\n";
    }
    const Dataset data = read_text(table);
    for (const char* method : {"logistic", "spreading"}) {
      const auto found =
          winners(Pipeline({.method = make_learner(method)}).fit(data.problem).probabilities);
      std::size_t right = 0;
      for (std::size_t row = 0; row < 400; ++row) right += found[row] == row % 2;
      BOOST_TEST(right > 340, method << ", text " << text_tells << ": " << right);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_saved_model_classifies_a_raw_message) {
  const Dataset data = read_dataset("datasets/tickets.csv");
  const Fit fit = Pipeline({.method = make_learner("logistic")}).fit(data.problem);
  const SavedModel saved = decode_model(encode_model({fit.model, data.schema}));
  const Dataset rows = read_new_rows(
      {Scratch().put("new.csv", "message\nREFUND my invoices\n\nzzz\n2 lost parcels\n")},
      saved.schema);
  const auto found = winners(saved.model->predict(rows.problem.features));
  BOOST_REQUIRE(found.size() == 4);
  BOOST_TEST(saved.schema.classes[found[0]] == "billing");
  BOOST_TEST(saved.schema.classes[found[3]] == "delivery");
  BOOST_TEST(arma::all(rows.blank == arma::uvec{1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
