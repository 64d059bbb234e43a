import numpy as np
import pandas as pd
import pytest
import semisup


def patients():
    """Each patient's rows are much alike, and say nothing of the class."""
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(80), 8)
    X = random.normal(size=(80, 6))[patient] + random.normal(scale=0.05, size=(640, 6))
    return X, np.where(patient < 40, 1 + patient % 2, -1), patient


def overlapping(labels):
    truth = 1 + np.arange(2000) % 2
    X = np.random.default_rng(0).normal(size=(2000, 2)) + 1.5 * truth[:, None]
    return X, np.where(np.arange(2000) < labels, truth, -1), truth


def test_a_named_method_is_assessed_on_request():
    X, y, truth = overlapping(301)
    assert semisup.Logistic().fit(X, y).summary_.get("accuracy") is None
    fitted = semisup.Logistic(assess=True).fit(X, y)
    right = np.mean(fitted.transduction_[301:] == truth[301:])
    assert fitted.summary_["accuracy"]["low"] < right < fitted.summary_["accuracy"]["high"]
    assert fitted.summary_["beats_guessing"]
    assert [entry["name"] for entry in fitted.summary_["classes"]] == ["1", "2"]


@pytest.mark.filterwarnings("ignore:a group of")
def test_groups_are_an_array_a_named_column_or_repeated_ids():
    X, y, patient = patients()
    frame = pd.DataFrame(X, columns=list("abcdef"))

    def estimate(X, **groups):
        return semisup.Knn(assess=True).fit(X, y, **groups).summary_["accuracy"]["value"]

    apart = semisup.Knn(assess=True).fit(X, y, groups=np.arange(len(X)))
    assert "An audit" in apart.summary_["withheld"]
    assert estimate(X) < 0.75  # as near-copies
    assert estimate(X, groups=patient) < 0.75
    assert estimate(frame.assign(ward=patient), groups="ward") < 0.75
    assert estimate(frame.assign(patient_id=[f"P{number}" for number in patient])) < 0.75
    with pytest.raises(semisup.DataError, match="shape"):
        estimate(X, groups=patient[1:])
    with pytest.raises(semisup.DataError, match="data frame"):
        estimate(X, groups="ward")


def test_folds_keep_a_group_together():
    X, y, patient = patients()
    folds = list(semisup.LabeledKFold(4).split(X, y, patient))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(320))
    for train, test in folds:
        assert not set(patient[train]) & set(patient[test])
        assert set(range(320, 640)) <= set(train)


def test_a_comparison_keeps_a_group_together():
    X, y, patient = patients()

    def accuracy(**groups):
        return semisup.compare(X, y, "knn", folds=4, repeats=1, **groups).scores["accuracy"][0]

    assert accuracy() > 0.9
    assert accuracy(groups=patient) < 0.75


def test_a_precision_leaves_the_unsure_rows_unlabeled_and_is_saved(tmp_path):
    X, y, truth = overlapping(601)
    fitted = semisup.Logistic(precision=0.9).fit(X, y)
    accepted = (y < 0) & (fitted.transduction_ >= 0)
    assert accepted.sum() == round(fitted.summary_["accepted"]["share"] * 1399)
    assert 0 < accepted.sum() < 1399
    # One draw in ten may fall short of the promise; tests/assessment counts how many do.
    assert np.mean(fitted.transduction_[accepted] == truth[accepted]) == pytest.approx(
        0.9, abs=0.05
    )
    assert (fitted.transduction_[:601] == y[:601]).all()
    fitted.save(tmp_path / "model")
    loaded = semisup.load(tmp_path / "model")
    assert loaded.precision == 0.9
    familiar = np.setdiff1d(np.arange(601, 2000), fitted.unfamiliar_)
    assert list(loaded.unsure(X[familiar])) == list(np.flatnonzero(~accepted[familiar]))
    assert list(loaded.unsure([[0, 0], [100, 100]])) == [1]  # sure, but unfamiliar


def test_too_few_labels_promise_nothing():
    X, y, _ = overlapping(10)
    with pytest.warns(semisup.DataWarning, match="no row is accepted"):
        fitted = semisup.Logistic(precision=0.99).fit(X, y)
    assert (fitted.transduction_ == y).all()
