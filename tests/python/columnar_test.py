"""Parquet files and frames, as Spark, Polars, GeoPandas and pandas make them."""

import datetime
import decimal
import subprocess

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import semisup
from conftest import ROOT

ROWS = 40
SECOND = np.arange(ROWS) % 2
X = np.random.default_rng(0).normal(size=ROWS) + 6 * SECOND
LABELS = ["ab"[k] if row < 10 else None for row, k in enumerate(SECOND)]
LONG = 1234567890123456789


@pytest.fixture
def parquet(tmp_path, monkeypatch):
    """Writes data.parquet, with x, label and these columns."""
    if not (ROOT / "build/lib/libsemisup_parquet.so").exists():
        pytest.skip("this build has no Parquet")
    monkeypatch.chdir(tmp_path)

    def write(**columns):
        table = pa.table({"x": X, "label": LABELS} | columns)
        pq.write_table(table, "data.parquet", use_deprecated_int96_timestamps=True)

    return write


def labeled(data, *flags):
    command = [ROOT / "build/semisup", "label", data, "--method", "lda", "--out", "out.parquet"]
    subprocess.run([*command, "--quiet", "--force", *flags], check=True)
    return pq.read_table("out.parquet").to_pydict()


def columns_of(model):
    return model.summary_["data"]["columns"]


def test_text_stays_text(parquet):
    texts = {
        "label": [label and {"a": "1.1", "b": "1.10"}[label] for label in LABELS],
        "id": [f"{row}E2" for row in range(ROWS)],
        "phone": [f"+4915112000{row:02}" for row in range(ROWS)],
    }
    parquet(**texts, zip=["12345", "54321"] * 20)
    pq.read_table("data.parquet").to_pandas().to_csv("data.csv", index=False)
    for data in ["data.csv", "data.parquet"]:
        out = labeled(data, "--append", "--ignore", "phone")
        assert {name: out[name] for name in texts} == texts
        assert out["predicted"] == ["1.1", "1.10"] * 20
        assert out["x"] == list(X)
    assert out["zip"][0] == "12345"


def test_decimal_ids_keep_every_digit(parquet):
    for ids in [[LONG + row for row in range(ROWS)], [row - 10**30 for row in range(ROWS)]]:
        parquet(id=pa.array(map(decimal.Decimal, ids), pa.decimal128(38, 0)))
        assert list(map(int, labeled("data.parquet")["id"])) == ids


def test_an_unused_column_is_not_decoded(parquet):
    parquet(shape=[b"\x01\x00\xff"] * ROWS, place=[{"a": 1}] * ROWS, page=["x" * 2**21] * ROWS)
    ignore = ["shape", "place", "page"]
    model = semisup.Lda().fit(semisup.Files("data.parquet", ignore=ignore))
    assert columns_of(model) == ["x"]
    assert list(model.predict("data.parquet")) == ["a", "b"] * 20
    with pytest.raises(semisup.DataError, match="'page'"):
        semisup.Lda().fit("data.parquet")


def test_binary_that_is_no_text_is_left_out(parquet):
    parquet(shape=[b"\x01\x00\xff"] * ROWS)
    with pytest.warns(semisup.DataWarning, match="left out 'shape'"):
        model = semisup.Lda().fit("data.parquet")
    assert list(model.predict("data.parquet")) == ["a", "b"] * 20
    assert "shape" not in labeled("data.parquet", "--append", "--ignore", "shape")


def test_a_null_among_fixed_lists_is_a_gap(parquet):
    lists = [None if row == 20 else [x, -x * x] for row, x in enumerate(X)]
    frame = pl.DataFrame({"x": X, "label": LABELS, "e": lists})
    frame.cast({"e": pl.Array(pl.Float64, 2)}).write_parquet("data.parquet")
    expected = semisup.Lda().fit(frame.drop("label"), LABELS).label_distributions_
    np.testing.assert_allclose(semisup.Lda().fit("data.parquet").label_distributions_, expected)


def test_sparks_last_day_does_not_wrap(parquet):
    days = [datetime.datetime(2020, 1, 1), datetime.datetime(9999, 12, 31)] * 20
    parquet(until=pa.array(days, pa.timestamp("us")))
    assert labeled("data.parquet", "--append")["until"][1] == "9999-12-31 00:00:00"


@pytest.mark.parametrize("missing", [["-999.9"], []])
def test_a_marker_finds_single_precision_cells(parquet, missing):
    narrow, gaps = X.astype(np.float32), np.arange(ROWS) % 7 == 6
    parquet(z=np.where(gaps, np.nan, narrow**2))
    expected = semisup.Lda().fit("data.parquet").label_distributions_
    parquet(z=np.where(gaps, np.float32(-999.9), narrow**2))
    model = semisup.Lda().fit(semisup.Files("data.parquet", missing=missing))
    np.testing.assert_allclose(model.label_distributions_, expected)


def test_truth_values_are_the_same_in_csv_and_parquet(parquet):
    parquet(paid=np.arange(ROWS) % 3 == 0)
    pd.DataFrame({"x": [0.5, 6.5], "paid": ["true", "false"]}).to_csv("more.csv", index=False)
    model = semisup.Lda().fit(semisup.Files(["data.parquet", "more.csv"]))
    assert len(model.mixture_["components"][0]["categories"]["paid"]) == 2


def test_the_nulls_of_a_dictionary_are_no_labels():
    coded = pa.array(LABELS).dictionary_encode()
    for y in [coded, pa.chunked_array([coded]), pd.Series(coded, dtype=pd.ArrowDtype(coded.type))]:
        assert list(semisup.Lda().fit(X[:, None], y).status_).count("given") == 10
        groups = semisup._problem.read_groups(y, ROWS)
        assert len(set(groups)) == 2 + 30


def test_an_arrow_dictionary_in_pandas_holds_categories():
    coded = pa.array([10, 20, 30, None] * 10).dictionary_encode()
    frame = pd.DataFrame({"x": X, "shop": pd.Series(coded, dtype=pd.ArrowDtype(coded.type))})
    model = semisup.Lda().fit(frame, LABELS)
    assert set(model.mixture_["components"][0]["categories"]["shop"]) == {"", "10", "20", "30"}


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", "int64[pyarrow]"])
def test_long_integers_stay_apart_as_groups(dtype):
    ids = pd.Series([LONG + row // 2 for row in range(ROWS)], dtype=dtype)
    model = semisup.Lda().fit(pd.DataFrame({"x": X, "user": ids}), LABELS, groups="user")
    assert "'user' gives 20 groups" in " ".join(model.summary_["notes"])
    for groups in [ids, pl.Series([None, *ids.tolist()[1:]])]:
        assert len(set(semisup._problem.read_groups(groups, ROWS)[2:])) == 19


@pytest.mark.parametrize("index", [np.arange(ROWS) * 7 % 41, np.arange(ROWS) % 2, X / 3])
def test_the_index_of_pandas_is_no_feature(index):
    table = pa.Table.from_pandas(pd.DataFrame({"x": X}, index=index))
    assert table.column_names == ["x", "__index_level_0__"]
    model = semisup.Lda().fit(table, LABELS)
    assert columns_of(model) == ["x"]
    assert "group" not in " ".join(model.summary_["notes"])


TEXTS = ["late parcel", "wrong price", "lost parcel", "high price"] * 10


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pl.Series, pa.array])
def test_texts_alone_are_one_text_column(kind):
    model = semisup.Logistic().fit(kind(TEXTS), LABELS)
    expected = semisup.Logistic(text="t").fit(pd.DataFrame({"t": TEXTS}), LABELS)
    np.testing.assert_allclose(model.label_distributions_, expected.label_distributions_)
    for fitted in [model, expected]:
        assert list(fitted.predict(kind(["wrong price", "lost parcel"]))) == ["b", "a"]


def test_a_sheet_is_made_of_a_reader_that_reads_once_or_of_texts(tmp_path):
    table = pa.table({"x": X})
    texts = [f"{text} item{row // 2}" for row, text in enumerate(TEXTS)]
    for once, again in [(table.to_reader(), table), (texts, texts)]:
        file = tmp_path / "sheet.csv"
        semisup.write_sheet(file, once, LABELS, suggest=3, model=semisup.Logistic(), force=True)
        sheet = pd.read_csv(file, dtype=str)
        sheet.assign(label="a").to_csv(file, index=False)
        assert semisup.read_sheets(file, again)["label"].count() == len(sheet) > 0
