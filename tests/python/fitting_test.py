import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import semisup

ROOT = Path(__file__).parents[2]


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/python.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert names["search"].best_score_ > 0.8
    for estimator in semisup.Classifier.__subclasses__():
        assert f"`{estimator.__name__}`" in manual


def test_it_can_be_imported_before_anything_else():
    code = "import semisup, scipy.spatial"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "build/python", check=True)


def test_verdict_and_advice(blobs):
    X, y, truth = blobs
    y[4] = 2
    model = semisup.Auto().fit(X, y)
    assert model.verdict_ in ("helped", "hurt", "cannot-tell")
    assert model.summary_["data"]["labeled"] == 18
    assert model.transduction_[4] == 2
    assert model.suspects().iloc[0][["row", "given", "likely"]].tolist() == [4, 2, truth[4]]
    assert list(y[model.suggest(3)["row"]]) == [-1] * 3
    assert list(model.unfamiliar([X[0], X[0] + 100])) == [1]
    assert semisup.Lda().fit(X, y).suspects()["row"][0] == 4


def test_a_bad_option_names_what_is_allowed(blobs):
    with pytest.raises(semisup.OptionError, match="shared, diagonal"):
        semisup.Em(covariance="round").fit(*blobs[:2])


def test_an_option_that_would_hide_a_method_is_renamed(blobs):
    assert "fit=all" in semisup.SoftHarmonic(fit_to="all").fit(*blobs[:2]).summary_["method"]


def test_the_librarys_warnings_are_pythons(blobs):
    with pytest.warns(semisup.DataWarning, match="iteration"):
        model = semisup.Logistic(max_iterations=1).fit(*blobs[:2])
    assert not model.summary_["converged"]


def test_ctrl_c_from_another_thread_stops_an_endless_fit(blobs):
    # A shell starts a background job with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the fit has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    X = np.random.default_rng(0).normal(size=(2000, 20))
    y = np.where(np.arange(2000) < 9, np.arange(2000) % 3, -1)
    with pytest.raises(KeyboardInterrupt):
        semisup.Em(init="random", restarts=100_000).fit(X, y)
    assert semisup.Em().fit(*blobs[:2]).score(blobs[0], blobs[2]) == 1


def test_a_sample_weight_counts_as_copies(blobs):
    X, y, _ = blobs
    weights = 1 + np.arange(len(y)) % 4
    weighted = semisup.Logistic().fit(X, y, sample_weight=weights).predict_proba(X)
    copied = semisup.Logistic().fit(X.repeat(weights, axis=0), y.repeat(weights)).predict_proba(X)
    assert np.allclose(weighted, copied, atol=1e-6)
    assert not np.allclose(weighted, semisup.Logistic().fit(X, y).predict_proba(X), atol=1e-3)
    with pytest.raises(semisup.DataError, match="sample_weight has the shape"):
        semisup.Logistic().fit(X, y, sample_weight=weights[1:])
