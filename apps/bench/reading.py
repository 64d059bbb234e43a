"""Reading a numeric CSV file of 100 MB, beside pandas, in processor time."""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from harness import BUILD, Row, best_time, run

COLUMNS = 50


def write_table(path: Path, digits: int) -> None:
    """Normal values with this many significant digits, and a label in every hundredth row."""
    rows = np.random.default_rng(0).normal(size=(1000, COLUMNS))
    block = "".join(
        ",".join(f"{value:.{digits}g}" for value in row) + ("," if i % 100 else f",c{i}") + "\n"
        for i, row in enumerate(rows)
    )
    header = ",".join(f"x{j}" for j in range(COLUMNS)) + ",label\n"
    path.write_text(header + block * round(100e6 / len(block)))


def compare(path: Path, digits: int) -> list[Row]:
    write_table(path, digits)
    runs = [run(BUILD / "bench_reading", path) for _ in range(3)]
    result = runs[0].json()
    if not math.isclose(result["sum"], pd.read_csv(path).iloc[:, :-1].sum().sum(), rel_tol=1e-6):
        raise RuntimeError("semisup and pandas read different numbers")
    work = f"Reading a 100 MB CSV, {digits} digits a value"
    seconds = min(each.json()["seconds"] for each in runs)
    peak = runs[0].peak_bytes / 1e6
    theirs = best_time(lambda: pd.read_csv(path), clock=time.process_time)
    return [
        Row(work, "s", seconds, "pandas.read_csv", theirs),
        Row(f"{work}: peak memory", "MB", peak, "the matrix", 8 * result["values"] / 1e6),
    ]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return [row for digits in (2, 6, 17) for row in compare(Path(folder, "data.csv"), digits)]
