#include <fmt/format.h>

#include <csignal>

#include "cli/shell.hpp"
#include "core/host.hpp"

using namespace semisup;
using namespace semisup::testing;

/// A shell with a file from an earlier run, which must come through unharmed.
struct EarlierRun : Shell {
  EarlierRun() { put("out.csv", "earlier"); }

  bool is_whole() const {
    for (const auto& file : std::filesystem::directory_iterator(folder())) {
      if (file.path().extension() == ".tmp") return false;
    }
    return text("out.csv") == "earlier";
  }
};

BOOST_FIXTURE_TEST_SUITE(safety, EarlierRun)

BOOST_AUTO_TEST_CASE(bad_data_writes_nothing) {
  put("data.csv", "x,label\n1,A\n2,B\n\033[2Jtwo,\n");
  const Outcome done = run("semisup label data.csv --out out.csv --force");
  BOOST_TEST(done.ended(1, "data.csv, line 4, column 'x'"));
  BOOST_TEST(done.err.find('\033') == std::string::npos);
  BOOST_TEST(is_whole());
}

BOOST_AUTO_TEST_CASE(an_output_never_replaces_an_input) {
  for (const char* commands : {
           "semisup label out.csv --out ./out.csv",
           "ln -s out.csv link; semisup label link --save out.csv",
           "semisup label - --out out.csv <out.csv",
           "semisup label datasets/iris.csv --graph out.csv --summary out.csv",
           "semisup label datasets/iris.csv --out new --save ./new",
           "semisup predict out.csv datasets/iris.csv --out out.csv",
       }) {
    BOOST_TEST(run(commands).ended(2, "would replace"), commands);
    BOOST_TEST(is_whole());
  }
}

BOOST_AUTO_TEST_CASE(only_force_replaces_what_a_run_cannot_make_again) {
  const std::string label = "semisup label datasets/penguins-few-labels.csv --method lda ";
  for (const std::string& command :
       {label + "--out", label + "--save", label + "--summary", label + "--report",
        label + "--suggest 1 --sheet", std::string("semisup generate circles --out")}) {
    put("out.csv", "earlier");
    BOOST_TEST(run(command + " out.csv").ended(1, "--force"), command);
    BOOST_TEST(is_whole());
    BOOST_TEST(run(command + " out.csv --force").ended(0), command);
    BOOST_TEST(run(command + " out.csv --seed 1").ended(0), command);
    put("out.csv", "");
    BOOST_TEST(run(command + " out.csv").ended(0), command);
  }
  // Own output of another kind is lost just the same.
  BOOST_TEST(run(label + "--save model && " + label + "--out model").ended(1, "--force"));
}

BOOST_AUTO_TEST_CASE(labels_that_were_typed_into_an_output_are_kept) {
  const std::string label =
      "semisup label datasets/penguins-few-labels.csv --method lda --out x.csv";
  BOOST_TEST(run(label + " --append && " + label + " --append").ended(0));
  BOOST_TEST(run("sed -i '0,/,,/s//,Gentoo,/' x.csv").ended(0));
  const std::string typed = text("x.csv");
  BOOST_TEST(run(label + " --append").ended(1, "--force"));
  BOOST_TEST(text("x.csv") == typed);

  // A copy of plain predictions shows by itself whether it was corrected.
  BOOST_TEST(run(label + " --force && cp x.csv y.csv && cp y.csv x.csv && " + label).ended(0));
  BOOST_TEST(run("sed -i '3s/,Adelie,/,Gentoo,/' x.csv; " + label).ended(1, "--force"));
}

BOOST_AUTO_TEST_CASE(a_file_has_the_format_of_its_name) {
  const std::string label = "semisup label datasets/iris.csv --method lda --out ";
  BOOST_TEST(run(label + "a.tsv && semisup generate circles --out g.tsv").ended(0));
  BOOST_TEST(text("a.tsv").starts_with("row\tpredicted\tconfidence\tstatus\tp_"));
  BOOST_TEST(text("a.tsv").find(',') == std::string::npos);
  BOOST_TEST(text("g.tsv").starts_with("x1\tx2\tlabel\n"));
  for (const std::string& command : {label + "a.json", label + "a.npy", label + "a.XLSX.gz",
                                     std::string("semisup generate circles --out g.parquet")}) {
    BOOST_TEST(run(command).ended(2, "the format of its name"), command);
  }
}

BOOST_AUTO_TEST_CASE(messages_that_nobody_reads_stop_nothing) {
  run("semisup label datasets/digits.csv --method lda --out a.csv --save a.model 2>&1 | true");
  BOOST_TEST(column("a.csv", 1).size() == 1797);
  BOOST_TEST(run("semisup info a.model").ended(0));
}

BOOST_AUTO_TEST_CASE(a_second_signal_leaves_no_draft) {
  // It is stopped meanwhile, so that both signals arrive before it can clean up.
  const Outcome done = run(R"sh(set -m
    env --default-signal semisup generate gaussians --rows 2000000 --force --out out.csv &
    until [ -n "$(find . -name '*.tmp' -size +1)" ] || ! kill -0 $!; do sleep 0.01; done
    set +m; kill -STOP $!; kill -INT $!; kill -TERM $!; kill -CONT $!
    while kill -0 $! 2>/dev/null; do sleep 0.01; done)sh");
  BOOST_TEST(!done.ended(0, "stopped\n"));
  BOOST_TEST(is_whole());
}

BOOST_AUTO_TEST_CASE(an_unwritable_output_is_refused_before_the_work) {
  const Outcome done = run("semisup label datasets/iris.csv --out absent/out.csv");
  BOOST_TEST(done.ended(1, "cannot write absent/out.csv"));
  BOOST_TEST(done.err.find("Read") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(running_out_of_space_leaves_the_earlier_file) {
  BOOST_TEST(
      run("ulimit -f 4; semisup label datasets/digits.csv --method lda --out out.csv --force")
          .ended(1, "cannot write out.csv"));
  BOOST_TEST(is_whole());
  BOOST_TEST(run("semisup label datasets/iris.csv --method lda >/dev/full").ended(1, "No space"));
}

BOOST_AUTO_TEST_CASE(all_outputs_change_or_none) {
  for (const char* flag :
       {"--save", "--summary", "--report", "--suggest 1 --sheet new.csv --save"}) {
    const std::string command =
        "semisup label datasets/iris.csv --method lda --force --out /dev/full";
    BOOST_TEST(run(fmt::format("{} {} out.csv", command, flag)).ended(1, "No space"), flag);
    BOOST_TEST(is_whole());
    BOOST_TEST(!std::filesystem::exists(path("new.csv")));
  }
}

BOOST_AUTO_TEST_CASE(a_closed_pipe_ends_the_run_with_the_model_saved) {
  run("semisup label datasets/digits.csv --method lda --save model --quiet | head -n 1");
  BOOST_TEST(text(".out").starts_with("row,"));
  BOOST_TEST(is_whole());
  BOOST_TEST(run("semisup predict model datasets/digits.csv").ended(0));
}

BOOST_AUTO_TEST_CASE(a_signal_while_writing_leaves_the_earlier_file) {
  for (const int signal : {SIGINT, SIGHUP}) {
    // Job control gives the background job its own Ctrl-C.
    const Outcome done = run(fmt::format(R"sh(set -m
      env --default-signal semisup generate gaussians --rows 2000000 --force --out out.csv &
      until [ -n "$(find . -name '*.tmp' -size +1)" ] || ! kill -0 $!; do sleep 0.01; done
      kill -{} $!; wait $!; echo $?)sh",
                                         signal));
    BOOST_TEST(done.out == fmt::format("{}\n", 128 + signal));
    BOOST_TEST(is_whole());
  }
}

// A sanitizer reserves terabytes of addresses.
BOOST_AUTO_TEST_CASE(under_an_address_limit_it_answers_or_refuses,
                     *boost::unit_test::precondition([](auto) {
                       return address_space_used() < 1e12;
                     })) {
  const auto under = [&](int kilobytes, int threads) {
    return run(
        fmt::format("ulimit -v {}; timeout -s KILL 60 semisup label "
                    "datasets/penguins-few-labels.csv --threads {}",
                    kilobytes, threads));
  };
  const std::string expected = run("semisup label datasets/penguins-few-labels.csv").out;
  BOOST_TEST((under(500'000, 2).out == expected));
  BOOST_TEST((under(2'000'000, 16).out == expected));
  // Some builds of OpenBLAS take a buffer as they load, and refuse before the program starts.
  const bool starts = run("ulimit -v 170000; timeout -s KILL 60 semisup --version").ended(0);
  BOOST_TEST(under(170'000, 2).ended(1, starts ? "ulimit -v" : "OpenBLAS error: Memory"));
}

BOOST_AUTO_TEST_CASE(the_memory_that_slurm_grants_is_the_limit) {
  for (const std::string grant :
       {"SLURM_MEM_PER_NODE=20", "SLURM_MEM_PER_CPU=20",
        "SLURM_MEM_PER_CPU=10 SLURM_CPUS_PER_TASK=2",
        "SLURM_MEM_PER_CPU=5 SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=1"}) {
    BOOST_TEST(
        run(grant +
            " semisup label datasets/digits.csv --method harmonic:graph=full --labels-per-class 5")
            .ended(1, "the limit here is 21 MB"));
  }
}

BOOST_AUTO_TEST_CASE(too_many_classes_for_the_memory_are_refused_by_name) {
  // With copies of rows, which the folds keep together, and with unlabeled rows.
  for (const auto& [classes, labeled] : {std::pair(10'000, 20'000), std::pair(9'999, 9'999)}) {
    std::string table = "x,label\n";
    for (int row = 0; row < labeled + 100; ++row) {
      table += fmt::format("{}.5,{}\n", row % 1100,
                           row < labeled ? fmt::format("c{}", row % classes) : "");
    }
    put("classes.csv", table);
    BOOST_TEST(run("SLURM_MEM_PER_NODE=8000 semisup label classes.csv")
                   .ended(1, fmt::format("with {} classes", classes)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
