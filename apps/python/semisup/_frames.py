"""Hands data frames to the library, which decides what their columns are and encodes them."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from . import _core
from ._features import ArrowTable, as_features
from ._labels import Target, as_column
from ._settings import name_of
from ._warnings import warn

Table: TypeAlias = pd.DataFrame | ArrowTable
Guesses: TypeAlias = Table | Target


def is_table(X: object) -> TypeGuard[Table]:
    """A frame of numbers with no names is only an array."""
    if isinstance(X, pd.DataFrame):
        named = not X.columns.equals(pd.RangeIndex(X.shape[1]))
        return named or not all(map(pd.api.types.is_numeric_dtype, X.dtypes))
    return isinstance(X, ArrowTable) and not isinstance(X, pd.Series)


def text_frame(X: object, name: str | None = None) -> pd.DataFrame | None:
    """A list, a Series or any other single column of texts, as a frame. None for all else."""
    of_pyarrow = hasattr(X, "to_pylist") and hasattr(X, "null_count")
    if isinstance(X, list | tuple):
        cells = pd.Series(X, dtype=object)
    elif of_pyarrow or (len(getattr(X, "shape", ())) == 1 and not sparse.issparse(X)):
        cells = pd.Series(as_column(X), dtype=object)
    else:
        return None
    if pd.api.types.infer_dtype(cells.dropna()) != "string":
        return None
    own = getattr(X, "name", None)
    return cells.to_frame(name or (own if own and isinstance(own, str) else "text"))


def read_table(
    X: Table,
    labels: tuple[NDArray[np.intp], int],
    classes: list[str],
    options: _core.ReadOptions,
    context: _core.Context,
) -> tuple[_core.Dataset, list[str]]:
    """The rows to fit on, and the names of all columns."""
    plain = not (options.text or options.group or options.vote or options.keep_cells)
    if plain and isinstance(X, pd.DataFrame) and _is_sparse_frame(X) and X.columns.is_unique:
        schema = _core.DataSchema([name.strip() for name in _names(X)])
        return _core.Dataset(schema, _sparse_matrix(X)), _names(X)
    frame = _frame(X, options.numeric)
    names = _names(X) if isinstance(X, pd.DataFrame) else frame.names
    return frame.read(labels, classes, options, context), names


def read_new_table(X: Table, schema: _core.DataSchema, context: _core.Context) -> _core.Dataset:
    """New rows for a model. Columns are matched by name, and others are ignored."""
    if isinstance(X, pd.DataFrame) and schema.is_plain and not schema.sources:
        X = X.iloc[:, schema.find(_names(X))]
        if _is_sparse_frame(X):
            return _core.Dataset(schema, _sparse_matrix(X))
    return _frame(X, set(schema.numbers)).read_for(schema, context)


def give_votes(
    data: _core.Dataset, votes: Guesses, options: _core.ReadOptions, context: _core.Context
) -> None:
    """Each column is a source. Those without names are called 1, 2, 3 …"""
    if not is_table(votes):
        name = getattr(votes, "name", None)
        votes = pd.DataFrame(votes if isinstance(votes, pd.DataFrame) else as_column(votes))
        names = [str(j + 1) for j in range(votes.shape[1])]
        votes = votes.set_axis([name] if name else names, axis=1)
    elif isinstance(votes, pd.DataFrame) and isinstance(votes.columns, pd.RangeIndex):
        votes = votes.rename(columns=lambda j: str(j + 1))
    _frame(votes, (), "votes").give_votes(data, options, context)


def read_cells(X: Table) -> _core.Dataset:
    """What a sheet shows of X."""
    return _frame(X, ()).read_cells()


def _names(X: pd.DataFrame) -> list[str]:
    return [str(name) for name in X.columns]


def _frame(X: Table, numbers: Collection[str], called: str = "X") -> _core.Frame:
    if not isinstance(X, pd.DataFrame):
        return _core.Frame.from_arrow(called, X.__arrow_c_stream__())
    # pandas' own stream needs pyarrow, refuses mixed and sparse columns, and adds the index.
    frame = _core.Frame(called, len(X))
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
    elif (kind in "iuf" and not _has_long_integers(cells)) or (kind == "b" and as_numbers):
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
        texts = [name_of(value) for value in values.tolist()]
        declared = kind == "b" or _is_categorical(cells.dtype)
        frame.add_texts(name, ["", *texts], codes + 1, declared)


def _has_long_integers(cells: pd.Series) -> bool:
    """Such an integer is an id, and only text keeps all its digits."""
    return cells.dtype.kind in "iu" and bool((cells.astype("Float64").abs() >= 2**53).any())


def _is_categorical(dtype: object) -> bool:
    of_arrow = hasattr(getattr(dtype, "pyarrow_dtype", None), "index_type")
    return of_arrow or isinstance(dtype, pd.CategoricalDtype)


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
