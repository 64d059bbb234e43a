#include "cli/shell.hpp"

namespace semisup::testing {

BOOST_FIXTURE_TEST_SUITE(rounds, Shell)

BOOST_AUTO_TEST_CASE(a_round_with_no_labels_gives_picks_and_no_predictions) {
  put("table.csv", "x,y\n1,1\n1.1,1\n9,8\n9,8.2\n");
  BOOST_TEST(run("semisup label table.csv").ended(1, "no column called label"));
  const Outcome outcome = run("semisup label table.csv --suggest 2 --out out.csv --summary -");
  BOOST_TEST(outcome.ended(0, "out.csv is not written, since no row is labeled"));
  BOOST_TEST(outcome.ended(0, "typical of 2 rows"));
  BOOST_TEST(mentions({outcome.out}, "\"covers\": 2"));
  BOOST_TEST(!std::filesystem::exists(path("out.csv")));
  BOOST_TEST(run("semisup label table.csv --audit 2").ended(2, "--audit needs --sheet"));
}

BOOST_AUTO_TEST_CASE(a_sheet_of_an_array_is_read_back_and_then_kept_from_every_output) {
  put("rows.npy", npy_file("|u1", "(4, 1)", "\x01\x02\x08\x09"));
  put("other.npy", npy_file("|u1", "(4, 1)", "\x11\x12\x18\x19"));
  BOOST_TEST(
      run("semisup label rows.npy --suggest 2 --sheet s.csv && sed -i '2s/$/a/; 3s/$/b/' s.csv")
          .ended(0));
  const std::string filled = text("s.csv");
  BOOST_TEST(
      run("semisup label rows.npy --label-file s.csv --method lda").ended(0, "2 rows are labeled"));
  BOOST_TEST(run("semisup label other.npy --label-file s.csv --method lda").ended(1, "other data"));
  for (const char* flag : {"--sheet", "--out", "--summary"}) {
    BOOST_TEST(run(fmt::format("semisup label rows.npy --suggest 2 {} s.csv", flag))
                   .ended(1, "not overwritten"));
  }
  BOOST_TEST(text("s.csv") == filled);
}

BOOST_AUTO_TEST_CASE(reasons_come_last_stay_text_and_are_never_learned_from) {
  put("table.csv", "=<b>,reason,label\n1,5,a\n2,5,a\n8,5,b\n9,5,b\n1.5,5,\n8.5,5,\n");
  BOOST_TEST(
      run("semisup label table.csv --method lda --explain --append --out out.csv --report r.html")
          .ended(0));
  BOOST_TEST(text("out.csv").starts_with(
      "'=<b>,input_reason,label,predicted,confidence,status,p_a,p_b,reason\n"));
  BOOST_TEST(mentions({text("out.csv")}, ",\"'=<b> = 8.5; like row "));
  BOOST_TEST(mentions({text("r.html")}, "=&lt;b&gt;"));
  BOOST_TEST(!mentions({text("r.html")}, "=<b>"));
  BOOST_TEST(run("semisup label out.csv --method lda").ended(0, "Read 6 rows and 1 feature."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::testing
