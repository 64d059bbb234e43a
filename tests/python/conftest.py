import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def command_line(tmp_path, monkeypatch):
    """Runs the program in an empty folder, and returns its table or its text."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        command = [ROOT / "build/semisup", *arguments, "--quiet"]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return output if arguments[0] in ("compare", "info") else pd.read_csv(io.StringIO(output))

    return run


@pytest.fixture
def penguins():
    """Numbers, text and truth values, with gaps, and a label on every eighth row."""
    table = pd.read_csv(ROOT / "datasets/penguins-few-labels.csv").drop(columns="label")
    truth = pd.read_csv(ROOT / "datasets/penguins.csv")["label"]
    random = np.random.default_rng(0)
    table["island"] = random.choice(["Torgersen", "Biscoe", "Île Dream"], len(table))
    table["sex"] = random.choice(["male", "female"], len(table))
    table["banded"] = random.random(len(table)) < 0.5
    table.loc[[3, 40], "bill_depth_mm"] = np.nan
    table.loc[[5, 40], ["island", "sex"]] = None
    return table, truth.where(truth.index % 8 == 0).rename("species")


@pytest.fixture
def blobs():
    """Three clear classes: the rows, their labels with -1 for most, and the truth."""
    truth = np.arange(150) % 3
    X = np.random.default_rng(0).normal(size=(150, 3)) + 8 * np.eye(3)[truth]
    return X, np.where(np.arange(150) < 18, truth, -1), truth
