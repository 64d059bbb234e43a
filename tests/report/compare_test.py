"""compare, run and report, as a user calls them."""

import csv
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SEMISUP = os.environ["SEMISUP"]
MPIRUN = os.environ.get("MPIRUN")
IRIS = "datasets/iris.csv"
# Ranks on this machine only: shared memory, and the loopback interface for their launcher.
LOCAL_RANKS = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "LSAN_OPTIONS": "detect_leaks=0",
}


def semisup(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([SEMISUP, *map(str, arguments)], capture_output=True, text=True)


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.out = self.folder / "out"

    def succeed(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        done = semisup(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def summary(self) -> list[dict[str, str]]:
        return list(csv.DictReader((self.out / "summary.csv").read_text().splitlines()))

    def test_a_killed_run_resumes_to_the_same_bytes(self) -> None:
        compare = ["compare", IRIS, "--method", "em|spreading", "--repeats", "100", "--out"]
        self.succeed(*compare, self.folder / "whole", "--threads", 1)
        runs = self.out / "runs.jsonl"
        with subprocess.Popen([SEMISUP, *compare, self.out, "--quiet", "--threads", "1"]) as victim:
            while victim.poll() is None and not (runs.exists() and runs.stat().st_size > 10_000):
                time.sleep(0.001)
            victim.kill()
        self.assertEqual(victim.returncode, -signal.SIGKILL)
        kept = runs.read_text().count("\n")
        self.assertLess(kept, 1600)

        resumed = self.succeed(*compare, self.out, "--threads", 2)
        self.assertIn(f"Took {kept} fits", resumed.stderr)
        whole = (self.folder / "whole/summary.csv").read_bytes()
        self.assertEqual((self.out / "summary.csv").read_bytes(), whole)

    def test_run_and_report_regenerate_what_compare_wrote(self) -> None:
        flags = ["--method", "em", "--labels", "6,30", "--test-fraction", 0.3, "--seed", 4]
        compared = self.succeed(
            "compare", IRIS, *flags, "--ignore", "sepal_width", "--out", self.out
        )
        self.assertRegex(compared.stdout, r"\n30 labels +em +\d+\.\d ± ")
        self.assertEqual([row["unlabeled"] for row in self.summary()], ["99", "99", "75", "75"])
        self.succeed("run", self.out / "experiment.json", "--out", self.folder / "again")
        summary = (self.out / "summary.csv").read_bytes()
        self.assertEqual((self.folder / "again/summary.csv").read_bytes(), summary)

        page = (self.out / "report.html").read_bytes()
        (self.out / "report.html").unlink()
        self.assertEqual(self.succeed("report", self.out).stdout, compared.stdout)
        self.assertEqual((self.out / "report.html").read_bytes(), page)

    def test_a_moved_folder_is_rerun_with_one_command(self) -> None:
        self.succeed("compare", IRIS, "--method", "lda", "--copy-data", "--out", self.out)
        moved = self.out.rename(self.folder / "moved")
        self.assertIn("The numbers match", self.succeed("run", moved, "--quiet").stderr)

    @unittest.skipUnless(shutil.which("pdflatex"), "there is no pdflatex")
    def test_latex_compiles_whatever_the_names(self) -> None:
        letters = "".join(map(chr, range(32, 0x180)))
        names = ["50%_x", "\\input", "[1em]", "*^^5c", letters, "αβ≥猫§©°²³µ·—‘’“”…€"]
        methods = [{"spec": f"knn:neighbors={n + 1}", "name": it} for n, it in enumerate(names)]
        data = [{"generate": {"shape": "circles", "rows": 40}, "name": it} for it in names[:3]]
        file = self.folder / "names.json"
        file.write_text(json.dumps({"data": data, "methods": methods, "labels-per-class": 4}))
        self.succeed("run", file, "--reference", "\\input", "--out", self.out)
        paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{summary}"
        (self.out / "paper.tex").write_text(paper + r"\end{document}")
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "paper"]
        done = subprocess.run(command, cwd=self.out, capture_output=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout)

    @unittest.skipUnless(MPIRUN, "built without MPI")
    def test_three_ranks_leave_the_same_results_as_one_process(self) -> None:
        alone = self.folder / "alone"
        self.succeed("compare", IRIS, "--method", "em|spreading", "--out", alone)
        launch = [MPIRUN, "--oversubscribe", "--bind-to", "none", "-n", 3, SEMISUP]
        command = [*launch, "run", alone / "experiment.json", "--threads", 1, "--out", self.out]
        done = subprocess.run(
            list(map(str, command)),
            env={**os.environ, **LOCAL_RANKS},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout.count("iris: accuracy"), 1)
        summary = (alone / "summary.csv").read_bytes()
        self.assertEqual((self.out / "summary.csv").read_bytes(), summary)

    def test_partly_labeled_data_is_cross_validated(self) -> None:
        data = "datasets/penguins-few-labels.csv"
        self.succeed("compare", data, "--method", "em", "--repeats", 2, "--out", self.out)
        first = self.summary()[0]
        self.assertEqual([first["method"], first["budget"], first["runs"]], ["em", "3 folds", "6"])

    def test_mistakes_have_their_status_and_leave_no_folder(self) -> None:
        for flags, status, words in [
            (["--labels", "5,x"], 2, "whole numbers"),
            (["--labels", "9", "--labels-per-class", "2"], 2, "only one of"),
            (["--repeats", "0"], 2, "repeats is 0"),
            (["--method", "spreding"], 2, "did you mean 'spreading'"),
            (["--labels-per-class", "50"], 1, "to score"),
            (["--splits", "absent.splits"], 1, "absent.splits"),
        ]:
            with self.subTest(flags):
                done = semisup("compare", IRIS, "--method", "em", *flags, "--out", self.out)
                self.assertEqual(done.returncode, status)
                self.assertIn(words, done.stderr)
                self.assertFalse(self.out.exists())
        self.assertEqual(semisup("compare", IRIS, "--method", "em").returncode, 2)
        self.assertEqual(semisup("run", IRIS, "--out", self.out).returncode, 1)


if __name__ == "__main__":
    unittest.main()
