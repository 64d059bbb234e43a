"""Loads the reports from their files in Chromium, at the widths of a desktop and of a phone."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from chromium import Chromium

HOSTILE = '<img src=x onerror="console.error(1)">&amp; 猫'
CHARTS = "[...document.querySelectorAll('svg[role=img]')]"
NAMES = f"{CHARTS}.map(chart => chart.ariaLabel)"
NARROWEST = f"Math.min(...{CHARTS}.map(chart => chart.getBoundingClientRect().width))"
# The words that a chart's edge cuts off. A line's box is taller than its letters.
CLIPPED = f"""{CHARTS}.flatMap(chart => [...chart.querySelectorAll('text')].filter(text => {{
  const a = chart.getBoundingClientRect(), b = text.getBoundingClientRect();
  return Math.max(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) > 3;
}}).map(text => text.textContent))"""


def semisup(*arguments: object) -> str:
    command = [os.environ["SEMISUP"], *map(str, arguments), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class BrowserTest(unittest.TestCase):
    folder: Path
    data: Path
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        cls.data = cls.folder / "moons.csv"
        _, *rows = csv.reader(semisup("generate", "two-moons", "--rows", 200).splitlines())
        with cls.data.open("w", encoding="utf-8") as file:
            csv.writer(file).writerow(["</svg><b>across", "up", "label"])
            csv.writer(file).writerows([x, y, HOSTILE if k == "0" else k] for x, y, k in rows)
        methods = ["--method", "em|spreading", "--labels-per-class", "1,3", "--repeats", 4]
        semisup("compare", cls.data, *methods, "--unlabeled-rows", "20,150", "--out", cls.folder)
        cls.browser = Chromium(os.environ["CHROMIUM"], cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def check_page(self, page: Path, charts: set[str]) -> None:
        for width in (1200, 360):
            with self.subTest(width=width):
                visit = self.browser.visit(page, width)
                self.assertEqual(visit.requests, [page.as_uri()])
                self.assertEqual(visit.complaints, [])
                look = self.browser.evaluate
                self.assertEqual(charts - set(look(NAMES)), set())
                self.assertGreater(look(NARROWEST), 150)
                self.assertEqual(look(CLIPPED), [])
                self.assertLessEqual(look("document.documentElement.scrollWidth"), width)
                self.assertIn(HOSTILE, look("document.body.innerText"))
                self.assertEqual(look("document.querySelectorAll('img, script').length"), 0)

    def test_the_report_of_a_comparison(self) -> None:
        charts = {
            "Learning curves",
            "Gain over the supervised counterpart",
            "Accuracy against time, 2 labels",
            "Accuracy with 2 labels",
            "Decision regions of spreading",
            "Decision regions of lda",
            "Confusions of em",
            "em",
        }
        self.check_page(self.folder / "report.html", charts)

    def test_the_report_of_a_fit(self) -> None:
        page = self.folder / "fit.html"
        semisup("label", self.data, "--labels-per-class", 5, "--report", page)
        self.check_page(page, {"Classes", "Confidence", "Rows in each class: given + inferred"})

    def test_the_report_of_a_gaussian_model(self) -> None:
        page = self.folder / "gaussians.html"
        label = ["label", self.data, "--labels-per-class", 5, "--report", page]
        for more, axis in [([], "First discriminant"), (["--ignore", "up"], "After EM")]:
            semisup(*label, "--method", "em:unlabeled-weight=1", *more)
            self.check_page(page, {"From the labels alone", axis, "The likelihood's climb"})

    def test_each_figure_is_a_valid_file(self) -> None:
        figures = list(self.folder.glob("figures/*"))
        self.assertEqual(len(figures), 5)
        for figure in figures:
            root = ElementTree.parse(figure).getroot()
            self.assertEqual(root.tag, "{http://www.w3.org/2000/svg}svg")

    def test_a_faulty_page_would_be_noticed(self) -> None:
        page = self.folder / "faulty.html"
        text = (self.folder / "report.html").read_text(encoding="utf-8")
        page.write_text(text.replace('cx="', 'cx="nan', 1), encoding="utf-8")
        self.assertIn("attribute cx", "".join(self.browser.visit(page, 1200).complaints))
        page.write_text(text.replace("<h1>", '<img src="absent.png"><h1>'), encoding="utf-8")
        self.assertEqual(len(self.browser.visit(page, 1200).requests), 2)


if __name__ == "__main__":
    unittest.main()
