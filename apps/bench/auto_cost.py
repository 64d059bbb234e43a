"""What `auto` costs on one thread: on 200,000 × 50, and with many classes."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from em import CLASSES, gaussians
from harness import SEMISUP, Row, best_time, run
from labeling import draw_per_class, label


def many_rows() -> list[Row]:
    samples = gaussians(200_000, 50)
    with TemporaryDirectory() as folder:
        rows, labels, new, model = (Path(folder, x) for x in ("x.npy", "y.npy", "new.npy", "model"))
        np.save(rows, samples)
        np.save(labels, draw_per_class(np.arange(len(samples)) % CLASSES, 10, 0))
        np.save(new, samples[:1] + 0.1)
        reading = (rows, "--label-file", labels, "--unlabeled=-1", "--threads", 1)
        fit = run(SEMISUP, "label", *reading, "--save", model, "--out", Path(folder, "out.csv"))
        answering = best_time(lambda: run(SEMISUP, "predict", model, new, "--threads", 1))
        size = model.stat().st_size
    note = f"the matrix is {samples.nbytes / 1e6:.0f} MB in double precision"
    return [
        Row("From file to labels", "s", fit.seconds),
        Row("Peak memory", "MB", fit.peak_bytes / 1e6, note=note),
        Row("The model file", "MB", size / 1e6),
        Row("Loading it and predicting one row", "ms", 1e3 * answering),
    ]


def many_classes() -> Row:
    truth = np.arange(3000) % 1000
    samples, labels = gaussians(3000, 50, 1000), draw_per_class(truth, 2, 0)
    auto, em = (label(samples, labels, "--method", x, "--threads", 1) for x in ("auto", "em"))
    note = f"{auto.accuracy(truth, labels):.1f}% and {em.accuracy(truth, labels):.1f}% right"
    return Row("3,000 rows of 1,000 classes", "s", auto.run.seconds, "em", em.run.seconds, note)


def measure() -> list[Row]:
    return [*many_rows(), many_classes()]
