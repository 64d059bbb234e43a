"""From no labels to 5 K, for K classes: 2 K rows at first, then three rounds of K."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness import ROOT, SEMISUP, Row, run

DATA = ("digits", "wine", "penguins", "iris")
DRAWS = 10

Rows = NDArray[np.intp]
# From the labeled rows and a count, that many more.
Picker = Callable[[Rows, int], Rows]


class Table:
    """A fully labeled table, of which the program sees only some labels."""

    def __init__(self, name: str, folder: Path) -> None:
        self.table = pd.read_csv(ROOT / f"datasets/{name}.csv", dtype={"label": str})
        self.truth = self.table["label"]
        self.classes = self.truth.nunique()
        self.file, self.out = folder / "table.csv", folder / "out.csv"

    def label(self, rows: Rows, *flags: object) -> str:
        given = self.truth.where(self.truth.index.isin(rows))
        self.table.assign(label=given).to_csv(self.file, index=False)
        return run(SEMISUP, "label", self.file, *flags).output

    def answers(self, rows: Rows) -> pd.DataFrame:
        """For the other rows. With one class known, all get that one."""
        if self.found(rows) == 1:
            return pd.DataFrame({"predicted": self.truth[rows[0]]}, self.truth.index).drop(rows)
        self.label(rows, "--out", self.out)
        return pd.read_csv(self.out, dtype={"predicted": str}).drop(rows)

    def found(self, rows: Rows) -> int:
        return int(self.truth[rows].nunique())

    def accuracy(self, rows: Rows) -> float:
        return float(100 * (self.answers(rows)["predicted"] == self.truth.drop(rows)).mean())

    def random(self, count: int, seed: int) -> Rows:
        return np.random.default_rng(seed).permutation(len(self.truth))[:count]

    def suggested(self, rows: Rows, count: int) -> Rows:
        summary = self.label(rows, "--suggest", count, "--no-predictions", "--summary", "-")
        return np.array([pick["row"] for pick in json.loads(summary)["suggestions"]])

    def least_margin(self, rows: Rows, count: int) -> Rows:
        answers = self.answers(rows).filter(regex="^p_")
        ranked = np.sort(np.c_[np.zeros((len(answers), 2)), answers])
        return np.array(answers.index[np.argsort(ranked[:, -1] - ranked[:, -2])[:count]], np.intp)

    def grown(self, rows: Rows, pick: Picker) -> Rows:
        for _ in range(3):
            rows = np.r_[rows, pick(rows, self.classes)]
        return rows


def compare(name: str, table: Table) -> Iterator[Row]:
    classes = table.classes
    first = table.suggested(np.array([], np.intp), 2 * classes)
    starts = [table.random(2 * classes, seed) for seed in range(DRAWS)]
    by_chance = mean(map(table.found, starts))
    yield Row(f"{name}: classes in 2 K picks", "", table.found(first), "random", by_chance)

    work, ours = f"{name}: 5 K labels", table.accuracy(table.grown(first, table.suggested))
    margin = mean(table.accuracy(table.grown(rows, table.least_margin)) for rows in starts)
    yield Row(work, "%", ours, "margin sampling from 2 K random", margin)
    for times in (5, 10):
        chance = mean(table.accuracy(table.random(times * classes, seed)) for seed in range(DRAWS))
        yield Row(work, "%", ours, f"{times} K random", chance)


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        return [row for name in DATA for row in compare(name, Table(name, Path(folder)))]
