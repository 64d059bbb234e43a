"""Comparisons with methods from outside, on several data sets, and in folders that travel."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import semisup
from scipy import sparse, stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC

ROOT = Path(__file__).resolve().parents[2]
IRIS = ROOT / "datasets/iris.csv"
X = pd.read_csv(IRIS)
y = X.pop("label")
CODES = pd.factorize(y)[0]
SPLITS = [[0, 1, 50, 51, 100, 101], [7, 8, 57, 58, 107, 108]]
QUICK = {"labels_per_class": 3, "repeats": 2}


def hidden(labeled):
    return np.setdiff1d(np.arange(len(y)), labeled)


def of_splits(found, method, measure="accuracy"):
    return found.splits.loc[found.splits["method"] == method, measure].to_numpy()


class Nearest(BaseEstimator):
    """Semi-supervised, though nothing says so."""

    def fit(self, X, y):
        assert (y == -1).any()
        self.inner_ = NearestCentroid().fit(X[y >= 0], y[y >= 0])
        return self

    def predict(self, X):
        return self.inner_.predict(X)


class Naive(Nearest):
    """It takes -1 for a class."""

    def fit(self, X, y):
        self.inner_ = NearestCentroid().fit(X, y)
        return self


class Strict(Naive):
    def fit(self, X, y):
        if y.min() < 0:
            raise ValueError("Invalid classes. Expected: [0 1 2], got [-1 0 1 2]")
        return super().fit(X, y)


def test_scores_are_those_of_fitting_by_hand():
    methods = [LabelSpreading(gamma=2), SelfTrainingClassifier(LogisticRegression()), SVC()]
    found = semisup.compare(X, y, [*methods, LogisticRegression(), "em"], splits=SPLITS)
    for split, labeled in enumerate(SPLITS):
        rows, partial = hidden(labeled), np.full(len(y), -1)
        partial[labeled] = CODES[labeled]
        plain = LogisticRegression().fit(X.iloc[labeled], CODES[labeled])
        for name, answers in {
            "LabelSpreading": methods[0].fit(X, partial).transduction_,
            "SelfTrainingClassifier": methods[1].fit(X, partial).predict(X),
            "SVC": methods[2].fit(X.iloc[labeled], CODES[labeled]).predict(X),
            "LogisticRegression": plain.predict(X),
        }.items():
            assert of_splits(found, name)[split] == pytest.approx((answers == CODES)[rows].mean())
        area = roc_auc_score(CODES[rows], plain.predict_proba(X)[rows], multi_class="ovr")
        assert of_splits(found, "LogisticRegression", "auc")[split] == pytest.approx(area)
    assert np.isnan(of_splits(found, "SVC", "log_loss")).all()
    assert (of_splits(found, "SVC", "auc") > 0.9).all()


def test_an_unknown_estimator_shows_whether_it_takes_unlabeled_rows():
    with pytest.warns(semisup.DataWarning, match="Strict refused the label -1"):
        found = semisup.compare(X, y, [NearestCentroid(), Nearest(), Naive(), Strict()], **QUICK)
    assert found.scores["accuracy"].nunique() == 1
    declared = type("Declared", (Nearest,), {"semi_supervised": False})
    with pytest.warns(semisup.DataWarning, match="2 of the fits failed.*AssertionError"):
        semisup.compare(X, y, declared(), **QUICK)


def test_a_splitter_gives_what_cross_val_score_does():
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    method = make_pipeline(StandardScaler(), LogisticRegression(class_weight={"virginica": 9}))
    found = semisup.compare(X, y, {"mine": method}, splits=folds)
    np.testing.assert_allclose(of_splits(found, "mine"), cross_val_score(method, X, y, cv=folds))


def test_frames_sparse_rows_and_files_reach_any_classifier():
    frame = X.assign(kind=y.str[:2], patient=np.arange(150) // 2)
    own = make_column_transformer((OneHotEncoder(), ["kind"]))
    methods = {"own": make_pipeline(own, LogisticRegression()), "plain": LogisticRegression()}
    found = semisup.compare(frame, y, methods, groups="patient", **QUICK)
    assert found.scores["accuracy"].min() > 0.9
    sets = {"dense": (X, y), "sparse": (sparse.coo_matrix(X), y), "file": IRIS}
    sets["text"] = ROOT / "datasets/tickets.csv"
    found = semisup.compare(sets, methods=RandomForestClassifier(5), **QUICK)
    assert list(found.scores["data"]) == list(sets)
    assert found.scores["accuracy"][:3].nunique() == 1


def test_pairs_across_data_sets_are_scipys():
    sets = {
        f"set {n}": (X + np.random.default_rng(n).normal(size=X.shape) * n / 9, y) for n in range(7)
    }
    found = semisup.compare(sets, methods=["lda", "knn", SVC()], reference="SVC", **QUICK)
    means = found.scores.pivot(index="data", columns="method", values="accuracy")
    ranks = means.round(12).rank(axis=1, ascending=False).mean()
    pd.testing.assert_series_equal(found.ranks.sort_index(), ranks, check_names=False)
    across = found.pairs[found.pairs["data"].isna()]
    assert (len(across), len(found.pairs)) == (3, 17)
    for pair in across.itertuples():
        gains = (means[pair.method] - means[pair.reference]).round(12)
        exact = stats.wilcoxon(gains, method=stats.PermutationMethod())
        assert pair.p_value == pytest.approx(exact.pvalue)


def test_weights_reach_the_fits_and_if_asked_the_scores():
    weights = np.where(CODES == 2, 5.0, 1.0)
    method = LogisticRegression()
    found = semisup.compare(
        X, y, method, splits=SPLITS, sample_weight=weights, weighted_scores=True
    )
    labeled, rows = SPLITS[0], hidden(SPLITS[0])
    method.fit(X.iloc[labeled], y[labeled], weights[labeled])
    expected = method.score(X.iloc[rows], y[rows], weights[rows])
    assert found.splits["accuracy"][0] == pytest.approx(expected)


def test_an_estimator_keeps_its_own_calibration():
    def loss(method, **more):
        return semisup.compare(X, y, method, **QUICK, **more).scores["log_loss"][0]

    raw, calibrated = loss("poisson"), loss("poisson", calibrate=True)
    assert raw != calibrated
    assert loss(semisup.Poisson()) == calibrated
    assert loss(semisup.Poisson(calibrate=False), calibrate=True) == raw


def test_a_changed_estimator_is_not_resumed(tmp_path):
    def resumed(method, **more):
        return semisup.compare(
            X, y, {"mine": method}, out=tmp_path / "out", **QUICK, **more
        ).resumed

    assert (resumed(Nearest()), resumed(Nearest())) == (0, 2)
    edited = type("Nearest", (Nearest,), {"predict": lambda _, X: np.zeros(len(X), int)})
    with pytest.raises(semisup.DataError, match=r"other options or code.*force=True"):
        resumed(edited())
    assert resumed(edited(), force=True) == 0


def test_a_folder_from_python_is_rerun_elsewhere(tmp_path):
    semisup.compare(X, y, ["lda", Nearest()], splits=SPLITS, out=tmp_path / "out")
    moved = shutil.move(tmp_path / "out", tmp_path / "moved")
    with pytest.raises(semisup.DataError, match=r"hash \w+\) needs the file"):
        semisup.compare(moved)
    taken = semisup.compare(moved, data=IRIS)
    assert (taken.matches, len(taken.splits)) == (True, 4)
    with pytest.warns(semisup.DataWarning, match="differ from the original's in 2 of 4 fits"):
        assert not semisup.compare(moved, methods={"Nearest": SVC()}, data=IRIS).matches


def test_an_interrupt_in_an_estimator_stops_the_run():
    class Stopped(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        semisup.compare(X, y, Stopped())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"methods": [SVC]}, r"pass SVC\(\)"),
        ({"methods": [LinearRegression()]}, "LinearRegression is not"),
        ({"methods": [3]}, "int is not"),
        ({"splits": [0, 1, 50]}, "each split is the positions"),
        ({"splits": [[0, 999]]}, "no row 999"),
        ({"splits": SPLITS, "folds": 3}, "only one of"),
        ({"measure": "f1"}, "unknown measure"),
        ({"reference": SVC()}, "reference cannot be"),
    ],
)
def test_mistakes_are_named(arguments, words):
    with pytest.raises(semisup.Error, match=words):
        semisup.compare(X, y, **{"methods": "lda", **arguments})


def test_the_manuals_example_goes_from_an_estimator_to_a_rerun(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("datasets").symlink_to(ROOT / "datasets")
    manual = (ROOT / "docs/experiments.md").read_text()
    names = {"__name__": "example"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert r"\toprule" in Path("elsewhere/paper/summary.tex").read_text()
    assert Path("elsewhere/paper/figures/ranks.svg").exists()
    assert names["again"].matches
