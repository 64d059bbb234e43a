import numpy as np
import pandas as pd
import pytest
import semisup


def clumps():
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], [100, 200, 300])
    return random.normal(size=(600, 2)) + np.array([[0, 0], [8, 0], [0, 8]])[truth], truth


@pytest.mark.filterwarnings("ignore:a group of")
def test_a_known_share_holds_beside_a_text_column():
    random = np.random.default_rng(0)
    notes = [" ".join(random.choice(["red", "green", "blue", "gray"], 6)) for _ in range(400)]
    X = pd.DataFrame({"x": random.normal(size=400), "y": random.normal(size=400), "note": notes})
    y = np.array(["a", "b"] * 5 + [None] * 390, dtype=object)
    fitted = semisup.Logistic(share={"a": 0.8}, text="note").fit(X, y)
    assert (fitted.label_distributions_[10:, 0].sum() + 5) / 400 == pytest.approx(0.8, abs=1e-4)


@pytest.mark.filterwarnings("ignore:a group of")
def test_a_known_share_sets_the_mean_probability():
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = np.array(["a", "b"] * 5 + [None] * 390, dtype=object)
    fitted = semisup.Logistic(share={"a": 0.8}).fit(X, y)
    assert (fitted.label_distributions_[10:, 0].sum() + 5) / 400 == pytest.approx(0.8, abs=1e-4)
    with pytest.raises(semisup.DataError, match="no class"):
        semisup.Logistic(share={"c": 0.8}).fit(X, y)


def test_one_labeled_class_is_enough_with_a_rest(tmp_path):
    X, truth = clumps()
    y = np.array(["known"] * 20 + [None] * 580, dtype=object)
    fitted = semisup.Em(rest="another").fit(X, y)
    assert list(fitted.classes_) == ["another", "known"]
    assert np.mean((fitted.transduction_ == "known") == (truth == 0)) > 0.97
    fitted.save(tmp_path / "model")
    assert (semisup.load(tmp_path / "model").predict(X) == fitted.predict(X)).all()
    y[np.flatnonzero(truth != 0)[:3]] = "another"
    again = semisup.Em(rest="another").fit(X, y)
    assert list(again.classes_) == ["another", "known"]
    assert np.mean((again.transduction_ == "known") == (truth == 0)) > 0.97
