"""`--explain` with `auto`, on tables of 1,000 rows in which 3 of 30 columns tell the class."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from harness import SEMISUP, Row, run

ROWS, COLUMNS, LABELS, DRAWS = 1000, 30, 60, 20


def one_draw(seed: int, folder: Path) -> tuple[float, ...]:
    random = np.random.default_rng(seed)
    truth = np.arange(ROWS) % 2
    table = pd.DataFrame(random.normal(size=(ROWS, COLUMNS))).add_prefix("x")
    telling = list(random.choice(table.columns, 3, replace=False))
    table[telling] += 1.5 * truth[:, None]
    file, out, model = (folder / name for name in ("table.csv", "out.csv", "model"))
    table.assign(label=pd.Series(truth[:LABELS])).to_csv(file, index=False)

    command = (SEMISUP, "label", file, "--out", out, "--save", model, "--summary", "-")
    plain = run(*command, "--threads", 1)
    explained = run(*command, "--threads", 1, "--explain")
    first = {column["name"] for column in explained.json()["importance"][:3]}
    answers = pd.read_csv(out)
    stated = [re.findall(r"x\d+", reason) for reason in answers["reason"]]
    others = [random.choice(table.columns.difference(x), len(x), replace=False) for x in stated]

    def confidence(blanks: list[list[str]]) -> float:
        table.mask(np.array([table.columns.isin(x) for x in blanks])).to_csv(file, index=False)
        run(SEMISUP, "predict", model, file, "--out", out)
        probabilities = pd.read_csv(out).filter(regex="^p_").to_numpy()
        return float(100 * probabilities[np.arange(ROWS), answers["predicted"].astype(int)].mean())

    whole = confidence([[]] * ROWS)
    losses = (whole - confidence(stated), whole - confidence([list(x) for x in others]))
    return 100 * (first == set(telling)), *losses, explained.seconds, plain.seconds


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        draws = [one_draw(seed, Path(folder)) for seed in range(DRAWS)]
    first, stated, others, explained, plain = np.mean(draws, axis=0)
    return [
        Row("Draws in which those three are ranked first", "%", first),
        Row("Confidence lost without a row's stated cells", "%", stated, "as many others", others),
        Row("A run with --explain", "s", explained, "without", plain),
    ]
