"""Hands data frames to the library, which decides what their columns are and encodes them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from . import _core
from ._features import ArrowTable, Features, Matrix, as_features, features_of
from ._labels import Unlabeled, name_of
from ._settings import Groups, Names, listed
from ._warnings import in_python_words, warn

Table: TypeAlias = pd.DataFrame | ArrowTable


@dataclass(frozen=True)
class Reading:
    """The parameters that say how to read X and y."""

    text: Names = ()
    numeric: Names = ()
    literal: Names = ()
    groups: Groups | None = None
    unlabeled: Unlabeled = "auto"
    rest: float | str | None = None


@dataclass(frozen=True)
class Encoded:
    features: Features | None
    schema: _core.Schema
    # Of all the frame's columns, with those that were left out.
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    table: _core.Table | None = None
    # From the named column, or from one of repeated ids.
    groups: NDArray[np.uint64] | None = None


def is_table(X: object) -> TypeGuard[Table]:
    """A frame of numbers with no names is only an array."""
    if isinstance(X, pd.DataFrame):
        named = not X.columns.equals(pd.RangeIndex(X.shape[1]))
        return named or not all(map(pd.api.types.is_numeric_dtype, X.dtypes))
    return isinstance(X, ArrowTable) and not isinstance(X, pd.Series)


def encode(X: Matrix | None, reading: Reading, context: _core.Context) -> Encoded:
    """The features to fit on."""
    text, numeric = listed(reading.text), listed(reading.numeric)
    group = reading.groups if isinstance(reading.groups, str) else None
    if not is_table(X):
        if group:
            raise _core.DataError("groups names a column, so X must be a data frame")
        if text or numeric:
            raise _core.DataError("text and numeric name columns, so X must be a data frame")
        return Encoded(None if X is None else as_features(X), _core.Schema([]))
    plain = not text and not group
    if plain and isinstance(X, pd.DataFrame) and _is_sparse_frame(X) and X.columns.is_unique:
        names = _names(X)
        return Encoded(_sparse_matrix(X), _core.Schema([name.strip() for name in names]), names)
    with in_python_words():
        frame = _frame(X, numeric)
        names = _names(X) if isinstance(X, pd.DataFrame) else frame.names
        options = _core.ReadOptions()
        options.text, options.numeric, options.literal = text, numeric, listed(reading.literal)
        options.group, options.keep_table = group, True
        rows = frame.read(options, context)
    groups = rows.groups if rows.groups.size else None
    return Encoded(_features(rows), rows.schema, names, rows.notes, rows.table, groups)


def encode_for(X: Table, schema: _core.Schema, context: _core.Context) -> Features:
    """New rows for a model. Columns are matched by name, and others are ignored."""
    with in_python_words():
        if isinstance(X, pd.DataFrame) and schema.is_plain:
            X = X.iloc[:, schema.find(_names(X))]
            if _is_sparse_frame(X):
                return _sparse_matrix(X)
        return _features(_frame(X, set(schema.numbers)).read_for(schema, context))


def cells_of(X: Matrix | None) -> _core.Rows | None:
    """What a sheet shows of X; nothing of an array."""
    return _frame(X, ()).read_cells() if is_table(X) else None


def _features(rows: _core.Rows) -> Features:
    for message in rows.warnings:
        warn(message)
    return features_of(rows)


def _names(X: pd.DataFrame) -> list[str]:
    return [str(name) for name in X.columns]


def _frame(X: Table, numbers: Collection[str]) -> _core.Frame:
    if not isinstance(X, pd.DataFrame):
        return _core.Frame.from_arrow(X.__arrow_c_stream__())
    # pandas' own stream needs pyarrow, refuses mixed and sparse columns, and adds the index.
    frame = _core.Frame(len(X))
    for name, (_, cells) in zip(_names(X), X.items(), strict=True):
        try:
            _add_column(frame, name, cells, name in numbers)
        except (TypeError, ValueError):
            frame.add_unreadable(name)
    return frame


def _add_column(frame: _core.Frame, name: str, cells: pd.Series, as_numbers: bool) -> None:
    kind = cells.dtype.kind
    if _is_sparse(cells.dtype):
        frame.add_numbers(name, _sparse_matrix(cells.to_frame()).toarray().ravel())
    elif kind in "iuf" or (kind == "b" and as_numbers):
        frame.add_numbers(name, cells.to_numpy(dtype=np.float64, na_value=np.nan))
    elif kind == "m":
        _add_column(frame, name, cells.dt.total_seconds(), True)
    elif kind == "c":
        frame.add_unreadable(name)
    elif _holds_lists(cells):
        gaps = cells.isna()
        lists = [np.ravel([] if gap else cell) for cell, gap in zip(cells, gaps, strict=True)]
        starts = np.cumsum([0, *map(len, lists)])
        frame.add_lists(name, np.concatenate(lists).astype(np.float64), starts)
    else:
        codes, values = cells.factorize()
        texts = [value if isinstance(value, str) else name_of(value) for value in values.tolist()]
        declared = kind == "b" or isinstance(cells.dtype, pd.CategoricalDtype)
        frame.add_texts(name, ["", *texts], codes + 1, declared)


def _holds_lists(cells: pd.Series) -> bool:
    return any(isinstance(cell, list | np.ndarray) for cell in cells.dropna().head(1))


def _is_sparse(dtype: object) -> bool:
    return (
        isinstance(dtype, pd.SparseDtype)
        and dtype.kind in "iuf"
        and (pd.isna(dtype.fill_value) or dtype.fill_value == 0)
    )


def _is_sparse_frame(X: pd.DataFrame) -> bool:
    return X.shape[1] > 0 and all(map(_is_sparse, X.dtypes))


def _sparse_matrix(X: pd.DataFrame) -> sparse.csr_array:
    """What a column leaves out is 0, though DataFrame.sparse.from_spmatrix calls it NaN."""
    arrays: Sequence[Any] = [cells.array for _, cells in X.items()]
    if any(pd.isna(array.fill_value) and (array.sp_values == 0).any() for array in arrays):
        warn("X has sparse columns that leave out NaN, which is taken as 0; for gaps, use to_dense")
    values = np.concatenate([array.sp_values for array in arrays])
    rows = np.concatenate([array.sp_index.to_int_index().indices for array in arrays])
    starts = np.cumsum([0, *(array.npoints for array in arrays)])
    return sparse.csr_array(as_features(sparse.csc_array((values, rows, starts), X.shape)))
