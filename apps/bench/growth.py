"""From file to predictions as the rows grow: 50 features, 10 classes, 100 labels, one thread."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from em import CLASSES, gaussians
from harness import SEMISUP, Row, run
from labeling import draw_per_class, label

THREADS = ("--threads", 1)


def tenfold(method: str) -> list[Row]:
    runs, accuracies = [], []
    for rows in (100_000, 1_000_000):
        truth = np.arange(rows) % CLASSES
        labels = draw_per_class(truth, 10, 0)
        result = label(gaussians(rows, 50), labels, "--method", method, *THREADS)
        runs.append(result.run)
        accuracies.append(result.accuracy(truth, labels))
    small, large = runs
    work, beside = f"{method}, 100,000 rows", "1,000,000 rows"
    note = "{:.1f}% and {:.1f}% right".format(*accuracies)
    return [
        Row(work, "s", small.processor_seconds, beside, large.processor_seconds, note),
        Row("its peak memory", "MB", small.peak_bytes / 1e6, beside, large.peak_bytes / 1e6),
    ]


def streamed() -> list[Row]:
    shard = gaussians(1_000_000, 50).astype(np.float32)
    labels = np.full(20 * len(shard), -1, np.int8)
    labels[: 10 * CLASSES] = np.arange(10 * CLASSES) % CLASSES
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{i}.npy") for i in range(20)]
        for file in files:
            np.save(file, shard)
        np.save(Path(folder, "labels.npy"), labels)
        flags = ("--label-file", Path(folder, "labels.npy"), "--unlabeled=-1", "--quiet", *THREADS)
        done = run(SEMISUP, "label", *files, "--method", "em", *flags, "--out", os.devnull)
    work, note = "em, 20,000,000 rows: peak memory", f"in {done.processor_seconds:.0f} s"
    return [Row(work, "MB", done.peak_bytes / 1e6, "its files", 20 * shard.nbytes / 1e6, note)]


def measure() -> list[Row]:
    methods = ("em", "spreading", "s3vm", "auto")
    return [row for method in methods for row in tenfold(method)] + streamed()
