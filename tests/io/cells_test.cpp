#include <fmt/format.h>

#include <numeric>
#include <semisup/frame.hpp>

#include "files/schema_record.hpp"
#include "formats/csv_cell.hpp"
#include "io/reading.hpp"

using namespace semisup;
using namespace semisup::testing;

namespace {

/// With the schema that a model file gives back.
Dataset saved_and_loaded(const Dataset& data) {
  Dataset loaded{.schema = load_schema(schema_record(data.schema))};
  loaded.schema.dimensions = data.schema.dimensions;
  return loaded;
}

std::vector<std::size_t> blanks_of(const Dataset& data) {
  return {data.blank.begin(), data.blank.end()};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cells)

BOOST_AUTO_TEST_CASE(a_model_remembers_how_its_numbers_were_written) {
  const Dataset points = saved_and_loaded(read_text("amount;rate;label\n336;1.8;a\n4,053;6.2;b\n"));
  const Dataset commas = saved_and_loaded(read_text("amount;rate;label\n336;1,8;a\n4.053;6,2;b\n"));
  BOOST_TEST(rows_of(read_for(points, "amount;rate\n4,500;3\n"))[0] == 4500);
  BOOST_TEST(rows_of(read_for(commas, "amount;rate\n4,500;3\n"))[0] == 4.5);
  BOOST_TEST(rows_of(read_for(commas, "amount;rate\n4.500;3\n"))[0] == 4500);
  BOOST_TEST(rows_of(read_for(points, "amount;rate\n4,500;3,5\n"))[0] == 4.5);
}

BOOST_AUTO_TEST_CASE(whatever_is_written_is_read_back_as_it_was) {
  const Names texts{"+ve",  "-ve",  "@home", "=1+1",  "-5 to 0",   "'+ve",
                    "''=x", "'tis", "-",     "-0.7%", "-3,800.00", "-$5"};
  std::string table = "id,x,label\n";
  for (const std::string& text : texts)
    table += fmt::format("{},{}.5,+ve\n", csv_cell(text), table.size());
  const Dataset data = read_text(table);
  BOOST_TEST(data.ids == texts);
  BOOST_TEST(data.schema.classes == Names{"+ve"});
  BOOST_TEST(csv_cell("+ve") == "'+ve");
  BOOST_TEST(csv_cell("-0.7%") == "-0.7%");
  // As release 0.2.0 wrote it.
  BOOST_TEST(rows_of(read_text("x,label\n'-50%,a\n1%,b\n"))[0] == -0.5);
}

BOOST_AUTO_TEST_CASE(categories_are_matched_in_any_case_unless_the_data_shows_otherwise) {
  const Dataset plans = read_text(table_with(
      "plan", [](int row) { return Names{"basic", "pro plus", "basic", "Basic"}[row % 4]; }));
  BOOST_TEST(plans.schema.columns[0].categories == (Names{"basic", "pro plus"}));
  const char* later = "plan,x\nBASIC,1\nPro_Plus,1\n";
  Dataset model = saved_and_loaded(plans);
  BOOST_TEST(distance(rows_of(read_for(model, later)).col(0), arma::vec{0, 1}) == 0);
  // Models of formats 1 and 2 lack the mark.
  model.schema.columns[0].any_case = false;
  BOOST_TEST(distance(rows_of(read_for(model, later)).col(0), arma::vec{-99, -99}) == 0);

  const Dataset genes =
      read_text(table_with("gene", [](int row) { return Names{"AA", "Aa", "aa"}[row % 3]; }));
  BOOST_TEST(genes.schema.columns[0].categories.size() == 3);
  BOOST_TEST(mentions(read_for(genes, "gene,x\naA,1\n").warnings, "has not seen"));
}

BOOST_AUTO_TEST_CASE(ids_of_a_few_kinds_are_categories_and_those_of_sources_are_groups) {
  const auto with_ids = [](const char* name, int values) {
    return read_text(table_with(name, [&](int row) { return std::to_string(row % values * 3); }));
  };
  for (const auto& [name, values] :
       {std::pair("product_type_id", 6), {"StoreId", 6}, {"category_id", 40}}) {
    const Dataset data = with_ids(name, values);
    BOOST_TEST(data.schema.columns[0].categories.size() == values);
    BOOST_TEST(data.problem.groups.empty());
  }
  for (const auto& [name, values] : {std::pair("patient_id", 6), {"id", 6}, {"order_id", 40}}) {
    const Dataset data = with_ids(name, values);
    BOOST_TEST(columns_of(data) == Names{"x"});
    BOOST_TEST(arma::unique(data.problem.groups).eval().n_elem == values);
  }
}

BOOST_AUTO_TEST_CASE(numbers_may_have_one_unit_throughout) {
  const Dataset data = read_text(
      "bill;mass;term;label\n39,1 mm;3750g;1 year;a\n40 mm;3750g;2 years;b\n;4.200g;3;\n");
  BOOST_TEST(distance(rows_of(data), {{39.1, 3750, 1}, {40, 3750, 2}, {-99, 4200, 3}}) == 0);
  const Dataset model = saved_and_loaded(data);
  BOOST_TEST(distance(rows_of(read_for(model, "bill,mass,term\n38.5mm,3000,4 Years\n")),
                      {{38.5, 3000, 4}}) == 0);
  BOOST_TEST(
      fails_with([&] { read_for(model, "bill,mass,term\n38,3 kg,4\n"); }, "'3 kg' is not in 'g'"));
  const Dataset mixed = read_text(
      table_with("time", [](int row) { return fmt::format("{} {}", row, row % 2 ? "m" : "ms"); }));
  BOOST_TEST(columns_of(mixed) == Names{"x"});
}

BOOST_AUTO_TEST_CASE(repeated_nines_far_from_all_else_are_gaps) {
  const auto with_code = [](double code, int every, double step, const ReadOptions& options = {}) {
    return read_text(
        table_with(
            "v",
            [&](int row) { return fmt::to_string(row % every == 1 ? code : (row - 20) * step); }),
        options);
  };
  for (const double code : {-999.0, -9999.0, -999.25, 999.0}) {
    const Dataset data = with_code(code, 10, 0.25);
    BOOST_TEST(distance(rows_of(data).submat(0, 0, 1, 1), {{-5, 0}, {-99, 1}}) == 0);
  }
  const Dataset rows = read_for(saved_and_loaded(with_code(-999, 10, 0.25)), "v,x\n-999.0,-999\n");
  BOOST_TEST(distance(rows_of(rows), {{-99, 1, -99}}) == 0);
  BOOST_TEST(rows_of(with_code(-999, 100, 0.25))(1, 0) == -999);
  BOOST_TEST(rows_of(with_code(-999, 10, 30.5))(1, 0) == -999);
  BOOST_TEST(rows_of(with_code(99999, 10, 400.5))(1, 0) == 99999);
  BOOST_TEST(rows_of(with_code(-999, 10, 0.25, {.literal = {"-999"}}))(1, 0) == -999);
}

BOOST_AUTO_TEST_CASE(a_column_that_is_filled_only_where_the_label_is_stays_out) {
  const auto with_twin = [](const char* name, const char* gap, int more,
                            const ReadOptions& options = {}) {
    std::string text = fmt::format("x,{},label\n", name);
    for (int row = 0; row < 100; ++row) {
      text += fmt::format("{},{},{}\n", row * 0.37, row < 10 + more ? std::to_string(row % 2) : gap,
                          row >= 10 ? ""
                          : row % 2 ? "bad"
                                    : "ok");
    }
    return read_text(text, options);
  };
  for (const Dataset& data :
       {with_twin("label_num", "", 0), with_twin("code", "-1", 0), with_twin("code", "", -3),
        with_twin("rater_id", "", 0), with_twin("label_id", "", 90)}) {
    BOOST_TEST(columns_of(data) == Names{"x"});
    BOOST_TEST(data.problem.groups.empty());
    BOOST_TEST(!data.schema.id);
  }
  const std::string spaced = "x,y,label\n" + repeated("1,2,a\n,,\n3,5,b\n", 20);
  BOOST_TEST(columns_of(read_text(spaced)).size() == 2);
  BOOST_TEST(columns_of(with_twin("code", "", 1)).size() == 2);
  BOOST_TEST(columns_of(with_twin("code", "", 0, {.numeric = {"code"}})).size() == 2);
}

BOOST_AUTO_TEST_CASE(rows_with_nothing_to_go_by_are_listed) {
  const Dataset fitted =
      read_text("x,c,t,label\n1,a,my parcel?,A\n2,b,my refund?,B\n,,,\n,,alone,\n,c,,\n3,a,,\n",
                {.text = {"t"}});
  BOOST_TEST(blanks_of(fitted) == (std::vector<std::size_t>{2, 3}));
  const Dataset rows = read_for(fitted, "x,c,t\n,,\n,z,mein Paket?\n,a,\n,,my Paket\n7,,\n");
  BOOST_TEST(blanks_of(rows) == (std::vector<std::size_t>{0, 1}));
  const std::array<double, 4> values{1, NAN, NAN, NAN};
  const std::string array =
      npy_file("<f8", "(2, 2)", {reinterpret_cast<const char*>(values.data()), sizeof values});
  BOOST_TEST(blanks_of(read_text(array, {.labels_optional = true}, "x.npy")) ==
             std::vector<std::size_t>{1});
}

BOOST_AUTO_TEST_CASE(a_frames_columns_are_judged_as_a_files_are) {
  std::vector<double> counter(40);
  std::iota(counter.begin(), counter.end(), 1);
  std::vector<double> real(40);
  std::ranges::transform(counter, real.begin(), [](double x) { return std::sin(x); });
  std::vector<double> twin(40, NAN);
  std::vector<Label> labels(40);
  for (std::size_t row = 0; row < 6; ++row) twin[row] = labels[row].emplace(row % 2);
  Frame frame("X", 40);
  frame.add_numbers("id", counter);
  frame.add_numbers("step", counter);
  frame.add_numbers("year", std::vector<double>(40, 1998));
  frame.add_numbers("code", twin);
  frame.add_numbers("class", real);
  const Dataset data = frame.read(labels);
  BOOST_TEST(columns_of(data) == Names{"class"});
  BOOST_TEST(data.ids.back() == "40");
}

BOOST_AUTO_TEST_SUITE_END()
