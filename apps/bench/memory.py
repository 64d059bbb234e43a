"""`auto` on a million embeddings in single precision, and on a CSV file larger than its memory."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from em import CLASSES, gaussians
from harness import SEMISUP, Row, run
from labeling import draw_per_class, label


def embeddings() -> list[Row]:
    classes, dimensions = 50, 384
    random = np.random.default_rng(0)
    means = 0.2 * random.standard_normal((classes, dimensions), np.float32)
    runs, accuracies = [], []
    for rows in (100_000, 1_000_000):
        truth = np.arange(rows) % classes
        labels = draw_per_class(truth, 10, 0)
        with TemporaryDirectory() as folder:
            file = Path(folder, "embeddings.npy")
            np.save(file, random.standard_normal((rows, dimensions), np.float32) + means[truth])
            file_bytes = file.stat().st_size
            result = label([file], labels, "--threads", 2)
        runs.append(result.run)
        accuracies.append(result.accuracy(truth, labels))
    small, large = runs
    note = "{:.1f}% and {:.1f}% right".format(*accuracies)
    return [
        Row("100,000 × 384, 50 classes", "s", small.seconds, "1,000,000 rows", large.seconds, note),
        Row(
            "Peak memory on the million", "MB", large.peak_bytes / 1e6, "its file", file_bytes / 1e6
        ),
    ]


def table() -> list[Row]:
    """The file repeats 200,000 rows, and only the first 100 have a label."""
    samples = pd.DataFrame(gaussians(200_000, 50)).add_prefix("x")
    unlabeled = samples.assign(label="").to_csv(index=False, header=False, float_format="%.6f")
    first = samples.head(10 * CLASSES).assign(label=np.arange(10 * CLASSES) % CLASSES)
    with TemporaryDirectory() as folder:
        file, out = Path(folder, "rows.csv"), Path(folder, "out.csv")
        with file.open("w") as text:
            text.write(first.to_csv(index=False, float_format="%.6f"))
            while text.tell() < 4e9:
                text.write(unlabeled)
        limit = ("prlimit", "--as=1000000000")
        done = run(*limit, SEMISUP, "label", file, "--out", out, "--threads", 1)
        predicted = pd.read_csv(out, usecols=["predicted"])["predicted"].to_numpy()
        file_bytes = file.stat().st_size
    right = 100 * np.mean(predicted == np.arange(len(predicted)) % CLASSES)
    note = f"{len(predicted):,} rows in {done.seconds:.0f} s, {right:.1f}% right"
    work = "Peak memory on CSV, under a limit of 1 GB"
    return [Row(work, "MB", done.peak_bytes / 1e6, "its file", file_bytes / 1e6, note)]


def measure() -> list[Row]:
    return embeddings() + table()
