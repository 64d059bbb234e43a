import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import semisup
from conftest import ROOT
from scipy import sparse


def split_entries(X):
    """Each value as two halves, with the columns in falling order."""
    rows, columns = X.shape
    halves = np.repeat(X[:, ::-1], 2, axis=1) / 2
    indices = np.tile(np.repeat(np.arange(columns)[::-1], 2), rows)
    return sparse.csr_array((halves.ravel(), indices, 2 * columns * np.arange(rows + 1)))


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda X: X.astype(">f8"),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        pd.DataFrame,
        lambda X: pd.DataFrame(X, columns=["a", "b", "c"]).astype("Float64"),
        lambda X: pd.DataFrame(X, columns=["a", "b", "c"]).astype(str),
        lambda X: pd.DataFrame(X, columns=["a", "b", "c"]).astype(pd.SparseDtype(float, 0)),
        sparse.csc_matrix,
        sparse.coo_array,
        split_entries,
    ],
)
def test_every_layout_gives_the_same_fit(convert, blobs):
    X, y, _ = blobs
    expected = semisup.Logistic().fit(X, y).predict_proba(X)
    found = semisup.Logistic().fit(convert(X), y).predict_proba(convert(X))
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_an_array_is_neither_copied_nor_needed_afterwards():
    X = np.random.default_rng(0).normal(size=(4000, 200))
    y = np.where(np.arange(4000) < 20, 1 + (X[:, 0] > 0), -1)
    rows = X[:50].copy()
    tracemalloc.start()
    model = semisup.Knn(scale="none").fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
    before = model.predict_proba(rows)
    X[:] = 0
    assert np.array_equal(model.predict_proba(rows), before)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_narrow_floats_are_read_in_place_and_give_the_answers_of_doubles(dtype):
    X = np.random.default_rng(0).normal(size=(4000, 200)).astype(dtype)
    y = np.where(np.arange(4000) < 20, 1 + (X[:, 0] > 0), -1)
    tracemalloc.start()
    model = semisup.Logistic(scale="none").fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes
    wide = X.astype(np.float64)
    expected = semisup.Logistic(scale="none").fit(wide, y).predict_proba(wide)
    assert np.allclose(model.predict_proba(X), expected, rtol=0, atol=1e-12)


def test_columns_are_matched_by_name(penguins):
    X, y = penguins
    model = semisup.Em().fit(X, y)
    expected = model.predict_proba(X)
    shuffled = X.iloc[:, ::-1].assign(extra=1).rename(columns={"sex": "Sex"})
    assert np.array_equal(model.predict_proba(shuffled), expected)
    np.testing.assert_allclose(model.predict_proba(X.iloc[[40]]), expected[[40]])
    with pytest.warns(semisup.DataWarning, match="in order"):
        assert np.array_equal(model.predict_proba(X.to_numpy()), expected)
    with pytest.raises(semisup.DataError, match=r"lacks.*'sex'"):
        model.predict(X.drop(columns="sex"))
    with pytest.raises(semisup.DataError, match="several columns called 'sex'"):
        model.predict(pd.concat([X, X["sex"]], axis=1))


def test_a_new_category_is_a_gap(penguins):
    X, y = penguins
    model = semisup.Em().fit(X, y)
    with pytest.warns(semisup.DataWarning, match="'Atlantis'"):
        found = model.predict_proba(X.assign(island="Atlantis"))
    assert np.array_equal(found, model.predict_proba(X.assign(island=None)))


def test_ids_and_dates_are_left_out_with_a_note(penguins):
    X, y = penguins
    more = X.assign(name=[f"bird {i}" for i in X.index], seen=pd.Timestamp("2020-01-01"))
    model = semisup.Em().fit(more, y)
    assert re.search("left out.*'name'.*'seen'", " ".join(model.summary_["notes"]))
    assert np.array_equal(model.predict_proba(more), semisup.Em().fit(X, y).predict_proba(X))


def test_an_id_that_follows_the_classes_is_no_feature(command_line):
    table = pd.read_csv(ROOT / "datasets/penguins.csv").sort_values("label", kind="stable")
    train, new = table[::2].copy(), table[1::2].copy()
    train.insert(0, "id", 1 + np.arange(len(train)))
    new.insert(0, "id", 1 + len(train) + np.arange(len(new)))
    train["label"] = train["label"].where(train["id"] % 6 == 0)
    train.to_csv("train.csv", index=False)
    new.to_csv("new.csv", index=False)
    model = semisup.Em().fit(train.drop(columns="label"), train["label"])
    command_line("label", "train.csv", "--method", "em", "--save", "model")
    assert list(model.predict(new)) == list(
        command_line("predict", "model", "new.csv")["predicted"]
    )
    assert model.score(new, new["label"]) > 0.95


def test_rows_in_another_order_than_their_labels_are_refused(penguins):
    X, y = penguins
    model, moved = semisup.Lda().fit(X, y), X.sort_values("body_mass_g")
    for call in (model.score, semisup.Lda().fit, semisup.LabeledKFold().split, semisup.compare):
        with pytest.raises(semisup.DataError, match=r"y\.loc\[X\.index\]"):
            next(call(moved, y))
    with pytest.raises(semisup.DataError, match=r"sample_weight\.loc"):
        model.fit(moved, y.loc[moved.index], sample_weight=pd.Series(1, X.index))
    assert model.score(moved, y.loc[moved.index]) == model.score(X, y)


def test_predicting_unfamiliar_or_blank_rows_warns(penguins):
    X, y = penguins
    model = semisup.Em().fit(X, y)
    kilograms = X.assign(body_mass_g=X["body_mass_g"] / 1000)
    with pytest.warns(semisup.DataWarning, match="rows are unlike all that were labeled"):
        model.predict(kilograms)
    assert len(model.unfamiliar(kilograms)) > 0.9 * len(X)
    blank = X.reindex([0, -1])
    with pytest.warns(semisup.DataWarning, match="1 of the rows hold nothing"):
        model.predict(blank)
    assert list(model.status(blank)) == ["inferred", "blank"]
    assert list(model.unsure(blank)) == [1]


def test_bad_frames(penguins):
    X, y = penguins
    with pytest.raises(semisup.DataError, match="own column"):
        semisup.Em().fit(X.assign(species=y), y)
    mass = X["body_mass_g"].astype(object).where(X.index != 9, "heavy")
    with pytest.raises(semisup.DataError, match=r"'body_mass_g'.*'heavy'"):
        semisup.Em().fit(X.assign(body_mass_g=mass), y)


def test_a_graph_alone_leaves_unreached_rows_unlabeled():
    graph = sparse.coo_array(([1.0] * 3, ([0, 2, 4], [1, 3, 5])), shape=(6, 6))
    y = ["a", None, "b", None, None, None]
    with pytest.warns(semisup.DataWarning):
        model = semisup.Harmonic().fit(None, y, graph=graph + graph.T)
    assert list(model.transduction_) == ["a", "a", "b", "b", None, None]
    with pytest.raises(semisup.DataError, match="graph alone"):
        model.predict([[1.0]])
    with pytest.raises(semisup.DataError, match="symmetric"):
        semisup.Harmonic().fit(None, y, graph=graph)
