"""Reading a workbook of 100,000 rows and 20 columns that openpyxl wrote, beside pandas."""

import math
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from harness import BUILD, Row, best_time, run

ROWS = 100_000


def write_workbook(path: Path) -> None:
    """18 columns of numbers with 6 decimals, one of words, and a label in every hundredth row."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(ROWS, 18)).round(6)).add_prefix("x")
    table["color"] = random.choice(["red", "green", "blue"], ROWS)
    table["label"] = [None if row % 100 else f"c{row % 3}" for row in range(ROWS)]
    table.to_excel(path, index=False)


def compare(path: Path) -> Row:
    runs = [run(BUILD / "bench_reading", path).json() for _ in range(3)]
    tables = []
    theirs = best_time(lambda: tables.append(pd.read_excel(path)), repeats=1)
    # Each row has a 1 for its color.
    if not math.isclose(runs[0]["sum"], tables[0].filter(like="x").sum().sum() + ROWS):
        raise RuntimeError("semisup and pandas read different numbers")
    seconds = min(each["seconds"] for each in runs)
    return Row("Reading 100,000 × 20 from .xlsx", "s", seconds, "pandas.read_excel", theirs)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.xlsx")
        write_workbook(path)
        return [compare(path)]
