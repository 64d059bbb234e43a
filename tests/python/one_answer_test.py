"""Random tables get the same classes and statuses from every front end, by every road."""

import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import semisup
from conftest import ROOT

# In MB. Under the small limit a few thousand rows are too many, so they are sampled or streamed.
SMALL, LARGE = 4, 2000
ROWS = 4000
ANSWER = ["predicted", "status"]

PYTHON = """
import sys, warnings
import pandas as pd, semisup
warnings.simplefilter("ignore", semisup.DataWarning)
data, labels, method, precision, seed, name = sys.argv[1:]
model = semisup.Classifier(method, precision=float(precision) or None, random_state=int(seed))
model.fit(semisup.Files(data, label_file=labels or ()))
fitted = pd.DataFrame({"predicted": model.transduction_, "status": model.status_})
fitted.to_csv(name + "-fitted.csv")
model.save(name + ".model")
loaded = semisup.load(name + ".model")
again = pd.DataFrame({"predicted": loaded.predict(data), "status": loaded.status(data)})
again = again.astype(object)
again.loc[loaded.unsure(data), "predicted"] = None
again.to_csv(name + "-again.csv")
"""


@dataclass
class Case:
    seed: int
    method: str
    precision: float
    data: str
    label_file: str
    X: pd.DataFrame | np.ndarray
    y: np.ndarray
    # The rows of a class without a label.
    novel: np.ndarray


def draw_case(seed, method, as_array):
    """Three classes that overlap, and for an odd seed a fourth, far off, that has no label."""
    random = np.random.default_rng(seed)
    truth = random.choice(4, ROWS, p=[0.4, 0.3, 0.2, 0.1] if seed % 2 else [0.5, 0.3, 0.2, 0])
    width = random.integers(4, 7)
    centers = np.eye(4, width) * np.array([3, 3, 3, 15])[:, None]
    numbers = (centers[truth] + random.normal(size=(ROWS, width))).round(3)
    labeled = (random.random(ROWS) < 0.06) & (truth < 3)
    precision = 0.9 if seed % 4 > 1 else 0
    if as_array:
        y = np.where(labeled, truth, -1)
        np.save("x.npy", numbers)
        np.save("y.npy", y)
        return Case(seed, method, precision, "x.npy", "y.npy", numbers, y, truth == 3)

    X = pd.DataFrame(numbers).add_prefix("x")
    colors = np.array(["red", "green", "blue", "gray"])
    X["color"] = colors[np.where(random.random(ROWS) < 0.5, truth, random.integers(4, size=ROWS))]
    X["count"] = random.poisson(3 + truth)
    X["flag"] = random.choice(["yes", "no"], ROWS)
    X = X.mask(random.random(X.shape) < 0.02)
    X.iloc[np.flatnonzero(~labeled)[:2]] = None
    ids = random.permutation(ROWS) + 100
    X.insert(0, "id", ids if random.random() < 0.5 else [f"r{number}" for number in ids])
    y = np.where(labeled, np.array(["2", "10+", "other", ""])[truth], None)
    X.assign(label=y).to_csv("table.csv", index=False)
    return Case(seed, method, precision, "table.csv", "", X, y, truth == 3)


def run(command, megabytes):
    settings = {"SLURM_MEM_PER_NODE": str(megabytes), "PYTHONPATH": str(ROOT / "build/python")}
    done = subprocess.run(
        list(map(str, command)), env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def answers(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False)[ANSWER]


def assert_agree(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def by_every_front_end(case, megabytes):
    """The roads of the fit and of the saved model, and the answers of each."""
    program, cli, cpp, py = ROOT / "build/semisup", *(f"{it}{megabytes}" for it in "abc")
    flags = ["--method", case.method, "--seed", case.seed, "--save", f"{cli}.model"]
    flags += ["--precision", case.precision] if case.precision else []
    flags += ["--label-file", case.label_file] if case.label_file else []
    run([program, "label", case.data, *flags, "--out", f"{cli}-fitted.csv"], megabytes)
    run([program, "predict", f"{cli}.model", case.data, "--out", f"{cli}-again.csv"], megabytes)
    job = [case.data, case.label_file, case.method, case.precision, case.seed]
    roads = run([ROOT / "build/tests/label_table", *job, megabytes * 2**20, cpp], LARGE)
    run([sys.executable, "-c", PYTHON, *job, py], megabytes)
    fitted, again = answers(f"{cli}-fitted.csv"), answers(f"{cli}-again.csv")
    for name in (cpp, py):
        assert_agree(answers(f"{name}-fitted.csv"), fitted)
        assert_agree(answers(f"{name}-again.csv"), again)
    return roads.split(), fitted, again


def in_memory(case):
    model = semisup.Classifier(
        case.method, precision=case.precision or None, random_state=case.seed
    )
    model.fit(case.X, case.y)
    classes = ["" if it in (None, -1) else str(it) for it in model.transduction_]
    return pd.DataFrame({"predicted": classes, "status": model.status_})


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
@pytest.mark.parametrize(
    ("seed", "method", "as_array", "road"),
    [
        (0, "em", False, "sample"),
        (1, "spreading", False, "sample"),
        (2, "auto", False, "sample"),
        (3, "forest", False, "sample"),
        (4, "lda", True, "stream"),
        (5, "em", True, "stream"),
        (7, "em", True, "sample"),  # a fit for a precision is never streamed
    ],
)
def test_one_answer(seed, method, as_array, road, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = draw_case(seed, method, as_array)
    roads, whole, whole_again = by_every_front_end(case, LARGE)
    assert roads == ["memory", "memory"]
    assert_agree(in_memory(case), whole)
    roads, limited, limited_again = by_every_front_end(case, SMALL)
    assert roads == [road, "stream"]
    if road == "stream":  # it fitted the same rows
        assert_agree(limited, whole)

    # A model gives the same answers to rows in memory and to rows that are streamed.
    model = f"a{LARGE}.model"
    run([ROOT / "build/semisup", "predict", model, case.data, "--out", "streamed.csv"], SMALL)
    assert_agree(answers("streamed.csv"), whole_again)

    for fitted, again in [(whole, whole_again), (limited, limited_again)]:
        inferred = fitted["status"] != "given"
        # Graph methods answer for fitted rows by their links, which a model does not keep.
        if method in ("auto", "spreading"):
            for status in ("unfamiliar", "blank"):
                assert list(again["status"][inferred] == status) == list(
                    fitted["status"][inferred] == status
                )
        else:
            assert_agree(again[inferred], fitted[inferred])
        # The case holds what it was drawn to hold.
        status = fitted["status"].to_numpy()
        assert (status == "blank").sum() == (0 if as_array else 2)
        assert (status == "unsure").any() == bool(case.precision)
        assert (status[case.novel] == "unfamiliar").sum() >= 0.9 * case.novel.sum()
