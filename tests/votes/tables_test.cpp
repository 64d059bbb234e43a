#include "../io/scratch.hpp"
#include "crowds.hpp"
#include "support/checks.hpp"

namespace semisup::testing {
namespace {

using Names = std::vector<std::string>;

constexpr const char* voted_tickets = "datasets/tickets-votes.csv";

Dataset read_voted(const std::string& text, const ReadOptions& options = {.votes = {"v*"}}) {
  const Scratch scratch;
  return read_dataset(scratch.put("votes.csv", text), options);
}

std::string repeated_lines(const std::string& lines, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += lines;
  return text;
}

bool has_note(const Dataset& data, std::string_view words) {
  return std::ranges::any_of(
      data.notes, [&](const Remark& note) { return note.text().find(words) != std::string::npos; });
}

}  // namespace

BOOST_AUTO_TEST_CASE(votes_are_read_as_they_were_typed) {
  const Dataset data = read_voted(
      "vote,label\nBilling.,\n billing,billing\n\"\"\"billing\"\"\",\n**Delivery**,\n"
      "I am not sure,\n\"billing, delivery\",\n,tech\nUnknown,\ndelivery,\ndelivery,\n");
  BOOST_TEST(data.schema.classes == (Names{"billing", "delivery", "tech"}));
  BOOST_TEST((data.problem.labels[6] == Label(2)));
  const arma::mat expected{{1, 1, 1, 0, 0, 0, 0, 0, 0, 0},
                           {0, 0, 0, 1, 0, 0, 0, 0, 1, 1},
                           {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}};
  BOOST_TEST(distance(arma::mat(data.problem.votes.cast()), expected) == 0);
  BOOST_TEST(has_note(data, "took 3 votes as no opinion"));
  BOOST_TEST(distance(arma::conv_to<arma::mat>::from(data.blank), arma::vec{4, 5, 6, 7}) == 0);
}

BOOST_AUTO_TEST_CASE(a_rare_slip_adds_no_class_and_none_may_be_one) {
  const Dataset data = read_voted("v\n" + repeated_lines("for\nagainst\nnone\n", 30) + "agianst\n");
  BOOST_TEST(data.schema.classes == (Names{"against", "for", "none"}));
  BOOST_TEST(has_note(data, "agianst"));
}

BOOST_AUTO_TEST_CASE(minus_one_is_no_opinion_unless_it_may_be_a_class) {
  BOOST_TEST(read_voted("v1,v2\n-1,-1\n0,-1\n-1,1\n").schema.classes == (Names{"0", "1"}));
  const std::string open = "v1,v2\n-1,1\n0,0\n1,1\n";
  BOOST_TEST(fails_with([&] { read_voted(open); }, "the votes are -1, 0 and 1"));
  BOOST_TEST(read_voted(open, {.literal = {"-1"}, .votes = {"v*"}}).schema.classes.size() == 3U);
  const Dataset told = read_voted(open, {.unlabeled = {"-1"}, .votes = {"v*"}});
  BOOST_TEST((told.schema.classes.size() == 2 && told.warnings.empty()));
}

BOOST_AUTO_TEST_CASE(columns_of_probabilities_are_one_source) {
  const ReadOptions options{.votes = {"p_*"}};
  const Dataset data = read_voted("p_a,p_B,label\n0.2,0.8,b\n,,c\n0.5,0.25,\n", options);
  BOOST_TEST(data.problem.votes.names() == Names{"p_*"});
  BOOST_TEST(distance(arma::mat(data.problem.votes.cast()),
                      {{0.2, 0, 0.5}, {0.8, 0, 0.25}, {0, 0, 0.25}}) < 1e-12);
  BOOST_TEST(fails_with([&] { read_voted("p_a,p_b\n0.7,0.7\n", options); }, "sum to 1.4"));
  BOOST_TEST(fails_with([&] { read_voted("p_a,p_b\nyes,no\n", options); }, "not a probability"));
}

BOOST_AUTO_TEST_CASE(a_column_that_holds_no_votes_on_these_classes_is_refused) {
  BOOST_TEST(fails_with([] { read_dataset(voted_tickets, {.votes = {"message"}}); },
                        "most of these do not: 'My refund"));
  BOOST_TEST(fails_with([] { read_voted("v,label\n0,ham\n1,spam\n1,\n"); }, "spell them alike"));
  BOOST_TEST(fails_with([] { read_voted("v1,v2\nyes,ham\nno,spam\n"); }, "spell them alike"));
  BOOST_TEST(fails_with([] { read_voted("x,label\n1,a\n"); }, "has no column 'v*'"));
}

BOOST_AUTO_TEST_CASE(a_pattern_gives_way_to_a_name) {
  const Dataset data = read_voted("v1,v2,x[1],x[2],label\na,b,1,2,a\nb,a,2,1,b\n",
                                  {.ignore = {"v2", "X[*"}, .votes = {"*"}});
  BOOST_TEST(data.problem.votes.names() == Names{"v1"});
  BOOST_TEST(data.schema.dimensions == 0U);
}

BOOST_AUTO_TEST_CASE(a_saved_model_answers_with_any_of_its_votes_or_none) {
  const Scratch scratch;
  const Labeling job =
      label(voted_tickets,
            {.reading = {.votes = {"vote_*"}},
             .outputs = {.model = scratch.path("model"), .report = scratch.path("page.html")}});
  const Labels truth = read_dataset("datasets/tickets.csv").problem.labels;
  BOOST_TEST(accuracy(job.fit().probabilities, truth) > 0.8);
  BOOST_TEST(scratch.text("page.html").find("Sources of votes") != std::string::npos);
  BOOST_TEST(job.summary().find("\"coverage\"") != std::string::npos);

  const SavedModel saved = read_model(scratch.path("model"));
  BOOST_TEST((saved.model->kept_rows() == 0 && saved.assessment.value().votes.size() == 3));
  BOOST_TEST(accuracy(predict(saved, "datasets/tickets.csv").predictions().probabilities, truth) >
             0.7);
  const auto file = scratch.put(
      "new.csv", "vote_generated_a,vote_rule,message\nBilling.,billing,zzz\nsales,,zzz\n");
  const Predictions answers = predict(saved, file).predictions(true);
  BOOST_TEST(saved.schema.classes.at(answers.predicted[0].value()) == "billing");
  BOOST_TEST(answers.reasons[0].starts_with("voted by vote_generated_a"));
  BOOST_TEST((answers.status[1] == Status::blank));
}

BOOST_AUTO_TEST_CASE(a_model_of_votes_alone_repeats_its_fit_and_keeps_its_promise) {
  Crowd crowd(1200, 3, 1);
  for (const double share : {0.7, 0.5, 0.6}) crowd.add(crowd.knowing(share));
  const Problem problem = crowd.problem(300);
  const Labeling job = label(Dataset{problem}, {.precision = 0.93});
  const SavedModel saved = decode_model(encode_model(job.model()));
  const Predictions again = predict(saved, Dataset{{.votes = problem.votes}}).predictions();
  BOOST_TEST(distance(again.probabilities, job.fit().probabilities) < 1e-9);
  const auto unsure = std::ranges::count(again.status, Status::unsure);
  BOOST_TEST((unsure > 0 && unsure < 1200));
  BOOST_TEST(fails_with([&] { saved.model->predict({}); }, "new rows need votes"));
}

BOOST_AUTO_TEST_CASE(a_sheet_hides_the_votes_and_its_audit_gives_the_estimates) {
  const Scratch scratch;
  const auto sheet = scratch.path("sheet.csv");
  label(voted_tickets,
        {.reading = {.votes = {"vote_*"}}, .outputs = {.sheet = sheet, .audit = 30}});
  BOOST_TEST(scratch.text("sheet.csv").find("vote_") == std::string::npos);

  const Dataset truth = read_dataset("datasets/tickets.csv");
  std::istringstream lines(scratch.text("sheet.csv"));
  std::string filled;
  std::getline(lines, filled);
  for (std::string line; std::getline(lines, line);)
    filled += '\n' + line + truth.schema.classes.at(truth.problem.labels[std::stoul(line)].value());
  const Labeling job =
      label(voted_tickets,
            {.reading = {.label_files = {scratch.put("sheet.csv", filled)}, .votes = {"vote_*"}}});
  const Assessment& assessment = job.fit().summary.assessment.value();
  BOOST_TEST((assessment.basis.value().audited == 30 && assessment.accuracy &&
              assessment.votes.at(0).accuracy));
}

// votes-3.csv holds what `semisup predict` said of the rows in votes.csv.
BOOST_AUTO_TEST_CASE(a_stored_model_with_votes_still_predicts_as_it_did) {
  const SavedModel saved = read_model("tests/io/samples/votes-3.model");
  BOOST_TEST(distance(predict(saved, "tests/io/samples/votes.csv").predictions().probabilities,
                      read_numbers("tests/io/samples/votes-3.csv", 5, 2)) < 1e-5);
}

}  // namespace semisup::testing
