"""One table gives the same answers in every form."""

import datetime
import decimal
import io
import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import semisup
from conftest import ROOT
from scipy import sparse

needs_parquet = pytest.mark.skipif(
    not (ROOT / "build/lib/libsemisup_parquet.so").exists()
    and "SEMISUP_REQUIRE_PARQUET" not in os.environ,
    reason="built without Parquet",
)


@pytest.fixture
def tickets():
    """Text, numbers, categories, truth values and dates, with gaps."""
    table = pd.read_csv(ROOT / "datasets/tickets-few-labels.csv").drop(columns="id")
    random = np.random.default_rng(0)
    table["amount"] = np.where(random.random(90) < 0.2, np.nan, random.normal(50, 9, 90).round(2))
    table["items"] = random.integers(1, 9, 90)
    table["channel"] = random.choice(["phone", "électronique", "a rather long channel", None], 90)
    table["urgent"] = random.random(90) < 0.5
    table["day"] = [datetime.date(2024, 1, 1 + row % 5) for row in range(90)]
    return table


def arff(table):
    def cell(value):
        return "?" if pd.isna(value) else f"'{value}'"

    types = {"amount": "real", "items": "integer", "urgent": "{True,False}", "day": "date"}
    lines = [f"@attribute {name} {types.get(name, 'string')}" for name in table]
    rows = [",".join(map(cell, row)) for row in table.itertuples(index=False)]
    return "\n".join(["@relation tickets", *lines, "@data", *rows])


def fitted(X, y, **parameters):
    return semisup.Logistic(**parameters).fit(X, y)


def assert_same_fit(X, expected, y, **parameters):
    model = fitted(X, y, **parameters)
    found = fitted(expected, y, **parameters)
    np.testing.assert_allclose(model.label_distributions_, found.label_distributions_, atol=1e-6)
    np.testing.assert_allclose(found.predict_proba(X), found.predict_proba(expected), atol=1e-9)


@pytest.mark.parametrize("form", ["csv", "arff", pytest.param("parquet", marks=needs_parquet)])
def test_files_and_frames_give_the_same_predictions(form, tickets, command_line, tmp_path):
    write = {
        "csv": lambda file: tickets.to_csv(file, index=False),
        "arff": lambda file: file.write_text(arff(tickets), encoding="utf-8"),
        "parquet": lambda file: tickets.to_parquet(file, row_group_size=40),
    }
    write[form](tmp_path / f"t.{form}")
    flags = ["--method", "logistic", "--numeric", "day", "--save", "model"]
    expected = command_line("label", f"t.{form}", *flags).filter(regex="^p_")
    X, y = tickets.drop(columns="label"), tickets["label"]
    for frame in [X, X.convert_dtypes(dtype_backend="pyarrow"), pl.from_pandas(X), pa.table(X)]:
        model = fitted(frame, y, numeric="day")
        np.testing.assert_allclose(model.label_distributions_, expected, atol=1e-5)
        np.testing.assert_allclose(semisup.load("model").predict_proba(frame), expected, atol=1e-9)


@needs_parquet
def test_predictions_as_parquet(tickets, command_line):
    tickets.assign(id=2**60 + np.arange(90), zip="007").to_parquet("t.parquet")
    for flags in [[], ["--append", "--min-confidence", "0.5"]]:
        arguments = ["label", "t.parquet", "--method", "logistic", *flags]
        expected = command_line(*arguments).drop(columns=["urgent", "zip"], errors="ignore")
        subprocess.run([ROOT / "build/semisup", *arguments, "--out", "out.parquet"], check=True)
        found = pd.read_parquet("out.parquet")
        pd.testing.assert_frame_equal(found[expected.columns], expected)
        assert list(found["id"]) == list(2**60 + np.arange(90))
    assert set(found["zip"]) == {"007"}


@needs_parquet
def test_a_damaged_parquet_file_is_refused(tickets, tmp_path):
    whole = io.BytesIO()
    pq.write_table(pa.table(tickets), whole, write_page_checksum=True)
    good = whole.getvalue()
    for bad in [good[:-20], good[:200] + bytes(50) + good[250:]]:
        (tmp_path / "bad.parquet").write_bytes(bad)
        command = [ROOT / "build/semisup", "label", tmp_path / "bad.parquet"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (1, "")
        assert "bad.parquet" in done.stderr


@pytest.mark.parametrize(
    "kind",
    [
        "int8",
        "uint16",
        "int32",
        "uint64",
        "float16",
        "float32",
        pa.decimal128(9, 2),
        pa.decimal256(40, 3),
    ],
)
def test_arrow_numbers_in_slices_and_chunks(kind):
    values = [7, 1, None, 3, 100, 2, 90, 80]
    if not str(kind).startswith("u"):
        values[1] = -1
    exact = [v if v is None or isinstance(kind, str) else decimal.Decimal(v) for v in values]
    column = pa.array(exact).cast(kind)
    X = pa.table({"x": pa.chunked_array([column[1:4], column[4:]]), "z": range(7)})
    expected = pd.DataFrame({"x": np.array(values[1:], dtype=float), "z": range(7)})
    assert_same_fit(X, expected, [0, 0, 0, 1, 0, 1, 1])


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("zone", [None, "Asia/Kolkata"])
def test_times_are_days_on_request(unit, zone):
    days = np.array([-400.25, -0.5, 3, 19000.75, 20000])
    times = pd.Series(pd.to_datetime(days, unit="D", utc=True)).dt.tz_convert(zone).dt.as_unit(unit)
    y = [0, 0, -1, 1, 1]
    expected = fitted(days[:, None], y, scale="standard", unlabeled=-1).label_distributions_
    for X in [times.to_frame("t"), pa.table({"t": times})]:
        model = fitted(X, y, numeric=["t"], scale="standard", unlabeled=-1)
        np.testing.assert_allclose(model.label_distributions_, expected, atol=1e-6)


def test_dates_that_repeat_are_no_categories(tickets):
    X, y = tickets.drop(columns="label"), tickets["label"]
    for frame in [X, pl.from_pandas(X)]:
        summary = fitted(frame, y).summary_
        assert "day" not in summary["data"]["columns"]
        assert "'day' (dates or times; the parameter numeric" in " ".join(summary["notes"])


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_arrow_columns_are_matched_by_name(convert, penguins):
    X, y = penguins
    X["island"] = X["island"].astype("category")
    model = fitted(convert(X), pl.from_pandas(y))
    assert list(model.feature_names_in_) == list(X.columns)
    expected = fitted(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(convert(X.iloc[:, ::-1])), expected)


def test_a_list_column_is_that_many_features(blobs):
    X, y, _ = blobs
    expected = fitted(X, y, scale="none").label_distributions_
    fixed = pa.FixedSizeListArray.from_arrays(np.vstack([X[:2], X]).ravel(), 3)[2:]
    for frame in [
        pd.DataFrame({"v": X.tolist()}),
        pd.DataFrame({"v": list(X)}),
        pl.DataFrame({"v": X.tolist()}),
        pa.table({"v": X.tolist()}),
        pa.table({"v": fixed}),
    ]:
        np.testing.assert_allclose(fitted(frame, y).label_distributions_, expected)


def test_a_column_of_another_type_is_left_out_with_a_warning(blobs):
    X, y, _ = blobs
    frame = pd.DataFrame({"x": X[:, 0], "odd": [{"a": 1}] * len(X)})
    for table in [frame, pa.table(frame)]:
        with pytest.warns(semisup.DataWarning, match="left out 'odd'"):
            fitted(table, y)


def test_a_sparse_frame_gives_the_answers_of_its_matrix(blobs):
    X, y, _ = blobs
    matrix = sparse.csr_array(np.where(X > 2, X, 0))
    frame = pd.DataFrame.sparse.from_spmatrix(matrix, columns=["a", "b", "c"])
    expected = fitted(matrix, y).predict_proba(matrix)
    np.testing.assert_allclose(fitted(frame, y).predict_proba(frame[["c", "a", "b"]]), expected)
    assert_same_fit(
        frame.assign(d=X[:, 0]),
        pd.DataFrame(matrix.toarray(), columns=frame.columns).assign(d=X[:, 0]),
        y,
    )


def test_masked_labels_are_no_labels(blobs):
    X, y, truth = blobs
    masked = np.ma.array(np.where(y < 0, 0, truth), mask=y < 0)
    assert np.array_equal(fitted(X, masked).label_distributions_, fitted(X, y).label_distributions_)


def test_a_pickle_keeps_the_vocabulary(tickets):
    model = fitted(tickets[["message"]], tickets["label"], text="message")
    copy = pickle.loads(pickle.dumps(model))
    assert list(copy.predict(pd.DataFrame({"message": ["forgot the password"]}))) == ["account"]
    assert copy.suggest(3).equals(model.suggest(3))


def test_pandas_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd, semisup
table = pd.read_csv("datasets/tickets.csv")
X, y = table[["message"]], table["label"]
assert semisup.Logistic().fit(X, y).score(X, y) > 0.9
"""
    path = {"PYTHONPATH": str(ROOT / "build/python")}
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | path, check=True)
