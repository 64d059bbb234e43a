"""`predict` with `auto`'s model, from CSV to CSV, beside reading alone, in processor time."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from em import CLASSES, gaussians
from harness import BUILD, SEMISUP, Row, run
from labeling import draw_per_class

COLUMNS = 50
FITTED_ROWS = 20_000
COPIES = 10


def write_tables(fitted: Path, new: Path) -> None:
    """Rows with six digits a value: some with 100 labels, and copies of others without any."""
    lines = [",".join(f"{x:.6g}" for x in row) for row in gaussians(2 * FITTED_ROWS, COLUMNS)]
    labels = draw_per_class(np.arange(FITTED_ROWS) % CLASSES, 10, 0)
    header = ",".join(f"x{j}" for j in range(COLUMNS))
    labeled = (f"{lines[i]},{f'c{k}' if k >= 0 else ''}\n" for i, k in enumerate(labels))
    fitted.write_text(f"{header},label\n" + "".join(labeled))
    new.write_text(f"{header}\n" + "".join(f"{line}\n" for line in lines[FITTED_ROWS:]) * COPIES)


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        fitted, new, model, out = (Path(folder, x) for x in ("a.csv", "b.csv", "model", "out.csv"))
        write_tables(fitted, new)
        output = ("--out", out, "--threads", 1)
        run(SEMISUP, "label", fitted, "--save", model, *output)
        reading = min(run(BUILD / "bench_reading", new).json()["seconds"] for _ in range(3))
        ours = min(run(SEMISUP, "predict", model, new, *output).processor_seconds for _ in range(3))
    work = f"Predicting {COPIES * FITTED_ROWS:,} rows of {COLUMNS} numbers"
    return [Row(work, "s", ours, "reading them", reading, f"{ours / reading:.1f} times as long")]
