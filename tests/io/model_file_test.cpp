#include <semisup/gaussian_model.hpp>
#include <semisup/model_file.hpp>
#include <semisup/pipeline.hpp>
#include <semisup/predictions.hpp>

#include "files/record_bytes.hpp"
#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

constexpr const char* sample_model = "tests/io/samples/format-1.model";

}  // namespace

BOOST_AUTO_TEST_SUITE(model_files)

BOOST_AUTO_TEST_CASE(every_methods_model_is_read_back_exactly) {
  const Dataset data = read_dataset("tests/io/samples/birds.csv");
  const Scratch scratch;
  for (const std::string& name : method_names()) {
    BOOST_TEST_CONTEXT(name) {
      const Fit fit = Pipeline({.method = make_learner(name)}).fit(data.problem);
      write_model(scratch.path("model.gz"), {fit.model, data.schema, fit.summary.method});
      const SavedModel saved = read_model(scratch.path("model.gz"));
      const Dataset rows = read_new_rows({"tests/io/samples/birds.csv"}, saved.schema);
      BOOST_TEST(distance(saved.model->predict(rows.problem.features),
                          fit.model->predict(data.problem.features)) == 0);
      BOOST_TEST(saved.schema.classes == data.schema.classes);
      BOOST_TEST(saved.method == fit.summary.method);
      BOOST_TEST(rows.ids == data.ids);
    }
  }
}

// format-1.csv holds what `semisup label birds.csv --method em` said when it saved the model.
BOOST_AUTO_TEST_CASE(a_model_of_format_1_still_predicts_as_it_did) {
  const SavedModel saved = read_model(sample_model);
  const Dataset rows = read_new_rows({"tests/io/samples/birds.csv"}, saved.schema);
  BOOST_TEST(saved.schema.classes == (Names{"Adélie", "Gentoo"}));
  BOOST_TEST(distance(saved.model->predict(rows.problem.features),
                      read_numbers("tests/io/samples/format-1.csv", 5, 2)) < 1e-9);
}

// Beside each model lies what `semisup predict` said of the file that it was fitted on.
BOOST_AUTO_TEST_CASE(each_kind_of_model_still_predicts_as_it_did) {
  const std::filesystem::path folder = "tests/io/samples";
  for (const std::string name :
       {"kinds-1/birds-auto", "kinds-1/birds-rbf", "kinds-1/birds-network",
        "kinds-1/birds-diffusion", "kinds-1/birds-eigenmaps", "kinds-1/birds-autoencoder",
        "kinds-1/words-bayes", "kinds-1/words-spreading", "kinds-2/birds-auto",
        "kinds-2/birds-forest", "kinds-2/birds-kernel", "kinds-2/birds-mixed", "kinds-2/birds-rest",
        "kinds-2/birds-shares", "kinds-2/words-auto", "kinds-3/birds-auto", "kinds-3/birds-em",
        "kinds-3/birds-rank", "kinds-3/birds-embedding"}) {
    const bool birds = name.find("birds") != std::string::npos;
    const SavedModel saved = read_model(folder / (name + ".model"));
    const Dataset rows =
        read_new_rows({folder / (birds ? "birds.csv" : "words.svm")}, saved.schema);
    const arma::mat said =
        read_numbers(folder / (name + ".csv"), birds ? 5 : 4, saved.schema.classes.size());
    BOOST_TEST(distance(saved.model->predict(rows.problem.features), said) < 1e-5, name);
  }
}

// format-2.csv holds what `semisup predict` said of orders.csv, which has every kind of column.
BOOST_AUTO_TEST_CASE(a_model_of_format_2_still_predicts_as_it_did) {
  const SavedModel saved = read_model("tests/io/samples/format-2.model");
  const Dataset rows = read_new_rows({"tests/io/samples/orders.csv"}, saved.schema);
  BOOST_TEST(columns_of(rows) == (Names{"message", "amount", "zone", "day", "place"}));
  BOOST_TEST(distance(saved.model->predict(rows.problem.features),
                      read_numbers("tests/io/samples/format-2.csv", 4, 2)) < 1e-9);
}

// The same for format-3.csv, from `auto` with its examples.
BOOST_AUTO_TEST_CASE(a_model_of_format_3_still_predicts_as_it_did) {
  const SavedModel saved = read_model("tests/io/samples/format-3.model");
  const Dataset rows = read_new_rows({"tests/io/samples/orders.csv"}, saved.schema);
  BOOST_TEST(distance(saved.model->predict(rows.problem.features),
                      read_numbers("tests/io/samples/format-3.csv", 4, 2)) < 1e-9);
  BOOST_TEST((saved.rows == 6 && saved.examples.names.size() == 4));
  BOOST_TEST(std::abs(saved.assessment.value().accuracy.value().value - 0.77) < 0.005);
}

// notes.csv has two-digit years and Turkish letters, which earlier formats read otherwise.
BOOST_AUTO_TEST_CASE(a_model_of_format_3_still_reads_cells_as_it_did) {
  const SavedModel saved = read_model("tests/io/samples/kinds-3/notes-logistic.model");
  const Dataset rows = read_new_rows({"tests/io/samples/notes.csv"}, saved.schema);
  BOOST_TEST(distance(saved.model->predict(rows.problem.features),
                      read_numbers("tests/io/samples/kinds-3/notes-logistic.csv", 4, 2)) < 1e-9);
}

// The figures are those that `semisup info` gave for `em:covariance=auto`.
BOOST_AUTO_TEST_CASE(a_gaussian_model_of_format_3_still_has_its_findings) {
  const auto model = gaussians_of(read_model("tests/io/samples/kinds-3/birds-em.model"));
  const MixtureSummary found = model->summary().value();
  BOOST_TEST(std::abs(found.bic() - 233.22) < 0.005);
  BOOST_TEST((found.parameters == 14 && found.tried.size() == 5 && found.changed() == 1));
  BOOST_TEST(std::abs(model->means()(1, 1) - 4859) < 0.5);
  BOOST_TEST(std::abs(found.mean_errors(1, 1) - 304) < 0.5);
  BOOST_TEST(std::abs(model->covariance(0)(0, 1) - 1156) < 0.5);
}

BOOST_AUTO_TEST_CASE(an_old_model_marks_the_rows_that_it_did_even_when_saved_again) {
  const Scratch scratch;
  const auto file = scratch.put("new.csv", "bill,mass,island\n39,3700,north\n39,3700000,north\n");
  for (const char* name : {sample_model, "tests/io/samples/kinds-2/birds-auto.model"}) {
    const SavedModel old = read_model(name);
    for (const SavedModel& saved : {old, decode_model(encode_model(old))}) {
      const Features rows = read_new_rows({file}, saved.schema).problem.features;
      BOOST_TEST(arma::all(saved.model->unfamiliar(rows) == arma::uvec{1}));
      BOOST_TEST(saved.model->kept_rows() >= 10);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_model_without_names_takes_columns_in_order) {
  const Fit fit =
      Pipeline({.method = make_learner("lda")}).fit({arma::mat{{0, 1}, {5, 7}}, {0, 1}});
  const SavedModel saved = decode_model(encode_model({fit.model}));
  BOOST_TEST(saved.schema.classes == (Names{"0", "1"}));
  const Scratch scratch;
  const Dataset rows = read_new_rows({scratch.put("a.csv", "b,label,a\n3,,4\n")}, saved.schema);
  BOOST_TEST(distance(rows_of(rows), {3, 4}) == 0);
  BOOST_TEST(mentions(rows.notes, "in order"));
  BOOST_TEST(fails_with([&] { read_new_rows({scratch.put("a.csv", "a\n3\n")}, saved.schema); },
                        "2 columns by position"));
}

BOOST_AUTO_TEST_CASE(any_cut_or_changed_byte_is_refused) {
  const std::string whole = bytes_of(sample_model);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    BOOST_CHECK_THROW(decode_model(changed), DataError);
    BOOST_CHECK_THROW(decode_model(whole.substr(0, at)), DataError);
  }
  BOOST_TEST(fails_with([&] { decode_model(whole.substr(0, 500)); }, "damaged or cut off"));
  BOOST_TEST(
      fails_with([&] { decode_model("semisup model 4" + whole.substr(15)); }, "a newer one"));
  BOOST_TEST(fails_with([] { read_model("datasets/iris.csv"); }, "iris.csv: this is not a model"));
}

BOOST_AUTO_TEST_CASE(no_size_in_a_record_is_trusted) {
  Record record("all");
  record.set("dense", arma::mat(2, 2, arma::fill::eye))
      .set("sparse", arma::sp_mat(arma::speye(3, 3)))
      .set("texts", Names{"a", "b"});
  std::string whole;
  encode_record(record, whole);
  BOOST_TEST(distance(arma::mat(decode_record(whole).sparse("sparse")), arma::eye(3, 3)) == 0);
  std::size_t refusals = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = '\x70';
    try {
      decode_record(changed);
    } catch (const DataError&) {
      ++refusals;
    }
  }
  // All but the bytes of names and values.
  BOOST_TEST(refusals >= whole.size() - 7 * sizeof(double) - 24);

  for (int depth = 0; depth < 64; ++depth) record = Record(Record("deep").set_child("in", record));
  whole.clear();
  encode_record(record, whole);
  BOOST_TEST(fails_with([&] { decode_record(whole); }, "deeper than the limit"));
}

BOOST_AUTO_TEST_SUITE_END()
