import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import semisup
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score

X = np.array([[0.0], [10], [1], [9], [0.5], [9.5]])


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        ([1, 2, -1, -1, -1, -1], [1, 2]),
        ([0, 1, None, None, None, None], [0, 1]),
        ([0, 1, np.nan, np.nan, np.nan, np.nan], [0.0, 1.0]),
        (pd.Series([0, 1, None, None, None, None], dtype="Int64"), [0, 1]),
        (pd.Series([False, True, None, None, None, None], dtype="boolean"), [False, True]),
        (pd.Series(["a", "b", None, None, None, None], dtype="category"), ["a", "b"]),
        (pd.Series(["a", "b", None, None, None, None], dtype="string"), ["a", "b"]),
        (np.array(["a", "b", -1, None, np.nan, pd.NA], dtype=object), ["a", "b"]),
        (np.array([b"a", b"b", b"", b"", b"", b""]), [b"a", b"b"]),
        (pa.chunked_array([["a", "b", None, None, None, None]]).dictionary_encode(), ["a", "b"]),
        (["a", "b", "Unlabeled", "Unlabeled", "Unlabeled", "Unlabeled"], ["a", "b"]),
        (["a", "b", -1, np.nan, "", "?"], ["a", "b"]),
    ],
)
def test_ways_to_say_no_label(y, classes):
    model = semisup.Em().fit(X, y)
    assert repr(model.classes_.tolist()) == repr(classes)
    assert model.transduction_.tolist() == classes * 3
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    "y",
    [[-1, 1, -1, 1, -1, 1], [-1, 1, np.nan, np.nan, -1, 1], [-2, -1, 0, 1, 2, 2], [-1, 0, 1] * 2],
)
def test_minus_one_that_may_be_a_class_is_refused(y):
    both_ways = 'literal="-1".*unlabeled="-1"'
    with pytest.raises(semisup.DataError, match=both_ways):
        semisup.Em().fit(X, y)
    with pytest.raises(semisup.DataError, match=both_ways):
        next(semisup.LabeledKFold(2).split(X, y))
    assert -1 in semisup.Knn(unlabeled=None).fit(X, y).classes_
    assert -1 in semisup.Knn(literal="-1").fit(X, y).classes_


def test_the_caller_says_which_of_minus_one_zero_and_one_is_no_label():
    y = [-1, 1, 0, 0, 0, 0]
    assert list(semisup.Knn(unlabeled="-1").fit(X, y).classes_) == [0, 1]
    assert list(semisup.Knn(unlabeled=0).fit(X, y).transduction_) == [-1, 1] * 3
    with pytest.warns(semisup.DataWarning, match="no row has the label 'typo'") as caught:
        semisup.Knn(unlabeled="typo").fit(X, [1, 2] * 3)
    assert caught[0].filename == __file__


def test_spellings_of_one_class_are_one():
    y = ["cat", "dog", "cat", "Dog ", "Cat", "dog"]
    model = semisup.Lda().fit(X, y)
    assert list(model.transduction_) == ["cat", "dog"] * 3
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    ("y", "rest", "classes"),
    [
        (["2", "10+"], None, ["10+", "2"]),
        (["spam", None], "ham", ["ham", "spam"]),
        ([7, -1], 3, [3, 7]),
    ],
)
def test_classes_are_sorted_as_scikit_learn_needs(y, rest, classes, blobs, tmp_path):
    rows, first = blobs[0], blobs[2] == 0
    labels = [y[0] if is_first else y[1] for is_first in first]
    labels[60:] = [-1 if y[1] == -1 else None] * 90
    truth = np.where(first, y[0], rest or y[1])
    model = semisup.Em(rest=rest, assess=True).fit(rows, labels)
    assert list(model.classes_[model.label_distributions_.argmax(axis=1)]) == list(truth)
    model.save(tmp_path / "model")
    for each in (model, semisup.load(tmp_path / "model")):
        assert list(each.classes_) == classes
        assert get_scorer("roc_auc")(each, rows, truth) == 1
        assert each.score(rows, truth) == 1
        if rest is None:
            shares = each.assessment().classes["share"]
            assert list(shares.index) == classes
            assert shares["2"] == pytest.approx(1 / 3, abs=0.05)


def test_a_splitter_tests_a_literal_class(blobs):
    rows, y, truth = blobs
    names = np.where(y < 0, None, np.array(["EU", "NA", "ASIA"], dtype=object)[truth])
    folds = semisup.LabeledKFold(3, literal="NA")
    assert all(list(names[test]).count("NA") == 2 for _, test in folds.split(rows, names))
    assert cross_val_score(semisup.Lda(literal="NA"), rows, names, cv=folds).min() == 1
    with pytest.raises(semisup.DataError, match='literal="NA"'):
        next(semisup.LabeledKFold(3).split(rows, names))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.array(["a", 2, None, None, None, None], dtype=object), "mixes text with numbers"),
        ([["a"], ["a", "b"], ["b"], None, None, None], "one class"),
        ([["a", "b"], ["b", "c"]] * 3, "one class"),
        (pd.Series([["a"], ["a", "b"]] * 3), "one class"),
        (["a", "b", "a;b", None, None, None], "several classes"),
        ([0.5, 1.5, 2.5, 3, 4, 5], "continuous"),
        ([-1] * 6, "no row is labeled"),
        ([1, 2], "6 rows"),
    ],
)
def test_bad_labels(y, message):
    with pytest.raises(semisup.DataError, match=message):
        semisup.Em().fit(X, y)


def test_a_score_counts_labeled_rows_only():
    model = semisup.Em().fit(X, [1, 2, -1, -1, -1, -1])
    assert model.score(X, [1, 1, 3, 2, -1, -1]) == 0.5
    assert model.score(X, [1, 1, -1, -1, -1, -1], sample_weight=[3, 1, 9, 9, 9, 9]) == 0.75
    with pytest.raises(semisup.DataError, match="LabeledKFold"):
        model.score(X, [-1] * 6)
