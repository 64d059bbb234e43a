"""Runs the public benchmark, and writes its tables here and its page in docs/: ./run accuracy"""

import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import semisup
import sklearn
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAM = ROOT / "build/semisup"
WORK = ROOT / "build/accuracy"
RESULTS = WORK / "results"
PAGE = ROOT / "docs/accuracy.md"
MARK = "<!-- ./run accuracy writes the rest of this page. -->\n"

# LabelSpreading gets the graph's size and the α of semisup's spreading, and steps enough for them.
SCIKIT_LEARN = {
    "LabelSpreading": LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.99, max_iter=1000),
    "SelfTraining": SelfTrainingClassifier(LogisticRegression()),
}


class MixedUnitScaler(StandardScaler):  # type: ignore[misc]
    """Standardizes a table of mixed units. On any other, that would cost the peers many points."""

    def fit(self, X: NDArray[np.float64], y: object = None) -> object:
        deviations = X.std(axis=0)
        self.with_std = bool(deviations.max() > 30 * np.median(deviations))
        return super().fit(X)


def run(*command: object) -> str:
    return subprocess.run(
        [*map(str, command)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def write_tables(folder: Path) -> None:
    """Each data set as NAME.csv."""
    folder.mkdir(exist_ok=True)
    for data in json.loads((RESULTS / "experiment.json").read_text())["data"]:
        table = folder / f"{data['name']}.csv"
        if "file" in data:
            shutil.copy(RESULTS / data["file"][0], table)
        else:
            options = data["generate"]
            flags = [f"--{name}={value}" for name, value in options.items() if name != "shape"]
            table.write_text(run(PROGRAM, "generate", options["shape"], *flags, "--quiet"))


def mclust_predictions(version: str) -> Path:
    """They are slow and depend on no method of ours, so they are kept while their inputs are."""
    tables = WORK / "tables"
    write_tables(tables)
    inputs = [HERE / "mclust.R", *sorted(tables.iterdir()), *sorted(RESULTS.glob("splits/*"))]
    key = hashlib.sha256(b"".join(map(Path.read_bytes, inputs)) + version.encode()).hexdigest()
    kept = WORK / key[:16] / "mclust.csv"
    if not kept.exists():
        run("Rscript", HERE / "mclust.R", RESULTS, tables, WORK / "unfinished.csv")
        kept.parent.mkdir(exist_ok=True)
        (WORK / "unfinished.csv").rename(kept)
    return kept


def write_page(peers: str) -> None:
    summary = (RESULTS / "summary.md").read_text(encoding="utf-8")
    overview = summary.partition("\n")[2].partition("\n**Gain across")[0]
    figure = (
        "![Mean ranks, and which methods cannot be told apart](../datasets/benchmark/ranks.svg)"
    )
    overview = re.sub(r"\n(?=\*\*)", f"\n{figure}\n\n", overview, count=1)
    opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(f"{opening}{MARK}\n## Results\n\nWith {peers}:\n{overview}", encoding="utf-8")


def main() -> None:
    # Earlier fits would be resumed, though the methods may have changed since.
    shutil.rmtree(RESULTS, ignore_errors=True)
    peers = {name: make_pipeline(MixedUnitScaler(), it) for name, it in SCIKIT_LEARN.items()}
    semisup.compare(HERE / "experiment.json", methods=peers, out=RESULTS)
    mclust = run("Rscript", "-e", 'cat(format(packageVersion("mclust")))')
    run(PROGRAM, "report", RESULTS, "--add", f"MclustSSC={mclust_predictions(mclust)}")

    for name in ("summary.csv", "pairs.csv", "figures/ranks.svg"):
        shutil.copy(RESULTS / name, HERE)
    shutil.copy(RESULTS / "figures/6-two-moons-regions.svg", ROOT / "docs/two-moons.svg")
    write_page(f"scikit-learn {sklearn.__version__} and mclust {mclust}")


if __name__ == "__main__":
    main()
