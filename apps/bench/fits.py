"""Whole maximum-likelihood EM fits on 200,000 × 50, beside another commit's: the best of five."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import beside
from em import LIKELIHOOD, gaussians
from harness import SEMISUP, Row, run

ROWS = 200_000


def compare(classes: int, spread: float) -> Row:
    with TemporaryDirectory() as folder:
        samples, labels, summary = (Path(folder, x) for x in ("x.npy", "y.npy", "summary"))
        np.save(samples, gaussians(ROWS, 50, classes, spread))
        np.save(labels, np.where(np.arange(ROWS) < 10 * classes, np.arange(ROWS) % classes, -1))

        def fit(program: Path) -> Any:
            reading = (samples, "--label-file", labels, "--unlabeled=-1", "--scale", "none")
            writing = ("--no-predictions", "--summary", summary)
            run(program, "label", *reading, "--method", LIKELIHOOD, *writing, "--threads", 1)
            return json.loads(summary.read_text())

        turns = [(fit(SEMISUP), fit(beside.program())) for _ in range(5)]
    ours, theirs = (
        min(fits, key=lambda x: x["seconds"]["fit"]) for fits in zip(*turns, strict=True)
    )
    objective = theirs["objective"][-1]
    note = (
        f"{ours['iterations']} and {theirs['iterations']} iterations; our objective is "
        f"{ours['objective'][-1] - objective:+.1e} from its {objective:.1f}"
    )
    seconds = (ours["seconds"]["fit"], theirs["seconds"]["fit"])
    return Row(
        f"{classes} classes, means spread by {spread}",
        "s",
        seconds[0],
        beside.commit(),
        seconds[1],
        note,
    )


def measure() -> list[Row]:
    return [compare(10, 0.5), compare(10, 0.3), compare(100, 0.5)]
