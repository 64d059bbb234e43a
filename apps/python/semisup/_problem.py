"""The arguments of a fit as the library's input."""

import inspect
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _core
from ._features import Features, Matrix, as_features
from ._files import File, Files, Reading, as_files, paths_in
from ._frames import Guesses, give_votes, is_table, read_table, text_frame
from ._labels import Classes, Labels, Target, as_column, read_labels
from ._settings import Groups, listed

Data: TypeAlias = Matrix | Files | File


@dataclass(frozen=True)
class Problem:
    rows: _core.Dataset | Files
    reading: Reading
    # None if files bring them, or if there are none yet.
    labels: Labels | None = None
    # All the columns of a frame, with those that were left out.
    names: list[str] = field(default_factory=list)
    # The array that the rows are a view of.
    array: Features | None = None
    of_files: bool = False


def read_problem(
    X: Data | None,
    y: Target | None,
    reading: Reading,
    context: _core.Context,
    *,
    graph: Matrix | None = None,
    groups: Groups | None = None,
    sample_weight: ArrayLike | None = None,
    audit: ArrayLike | None = None,
    suggested: ArrayLike | None = None,
    votes: Guesses | None = None,
) -> Problem:
    """Files are left to the job, which may sample or stream them, unless more must join them."""
    check_order(
        X,
        y=y,
        groups=groups,
        sample_weight=sample_weight,
        audit=audit,
        suggested=suggested,
        votes=votes,
    )
    if isinstance(groups, str):
        reading, groups = replace(reading, group=groups), None
    beside = (graph, groups, sample_weight, audit, suggested, votes)
    if not (files := as_files(X)):
        problem = _in_memory(X, y, reading, votes is not None, context)
    elif y is not None:
        raise _core.DataError("files bring their own labels, so leave y out; see label_file")
    elif reading.keep_table or any(it is not None for it in beside):
        data = _core.read_files(paths_in(files.paths), reading.options(files), context)
        problem = Problem(data, reading, of_files=True)
    else:
        return Problem(files, reading, of_files=True)

    assert isinstance(problem.rows, _core.Dataset)
    data = problem.rows
    if votes is not None:
        if data.schema.sources:
            raise _core.OptionError("give the votes either as columns of X or as votes, not both")
        give_votes(data, votes, reading.options(), context)
    rows = len(data.labels[0])
    if graph is not None:
        data.graph = _read_graph(graph)
    if groups is not None:
        data.groups = read_groups(groups, rows)
    if sample_weight is not None:
        weights = np.full(rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
        data.weights = _per_row("sample_weight", weights, rows).astype(np.float64)
    if audit is not None:
        data.audited = _marks("audit", audit, rows)
    if suggested is not None:
        data.suggested = _marks("suggested", suggested, rows)
    return problem


def _marks(name: str, values: ArrayLike, rows: int) -> Classes:
    marks = _per_row(name, values, rows)
    if marks.dtype != bool:
        raise _core.DataError(f"{name} needs True or False for each of the {rows} rows")
    return marks


def check_order(X: object, **others: object) -> None:
    """Rows are matched by position, which is a mistake if only one side was sorted."""
    for name, other in others.items():
        if (
            isinstance(X, pd.Series | pd.DataFrame)
            and isinstance(other, pd.Series | pd.DataFrame)
            and not X.index.equals(other.index)
            and X.index.symmetric_difference(other.index).empty
        ):
            raise _core.DataError(
                f"X and {name} have one index in different orders; pass {name}.loc[X.index] to "
                f"match them by it, or {name}.to_numpy() to match them by position"
            )


def read_groups(groups: ArrayLike, rows: int) -> NDArray[np.intp]:
    """A number for each row. A row with no group is a group of its own."""
    codes, _ = pd.factorize(_per_row("groups", groups, rows))
    return np.where(codes < 0, rows + np.arange(rows), codes)


def _per_row(name: str, values: object, rows: int) -> Classes:
    column = as_column(values)
    if column.shape != (rows,):
        raise _core.DataError(f"{name} has the shape {column.shape}, but y has {rows} rows")
    return column


def _in_memory(
    X: Matrix | None, y: Target | None, reading: Reading, voted: bool, context: _core.Context
) -> Problem:
    optional = reading.labels_optional or voted or listed(reading.vote)
    labels = None if y is None and optional else read_labels(y, reading)
    coded = (labels.codes, len(labels.classes)) if labels else (np.empty(0, np.intp), 0)
    classes = labels.found.names if labels else []
    names: list[str] = []
    array = None
    if (texts := text_frame(X)) is not None:
        X, reading = texts, replace(reading, text=list(texts.columns))
    if is_table(X):
        data, names = read_table(X, coded, classes, reading.options(), context)
    elif reading.group or listed(reading.text) or listed(reading.numeric) or listed(reading.vote):
        raise _core.DataError(
            "text, numeric, vote and groups name columns only if X is a data frame"
        )
    else:
        array = None if X is None else as_features(X)
        data = _core.Dataset(_core.DataSchema([]), array)
    if labels is None:
        if X is None and not voted:
            raise _core.DataError("there are no rows to pick from, since X is None")
        if not data.schema.sources:
            data.labels = np.full(data.rows, -1), 0
        return Problem(data, reading, None, names, array)

    if X is not None and data.rows != len(labels.codes):
        raise _core.DataError(f"X has {data.rows} rows, but y has {len(labels.codes)}")
    if isinstance(name := getattr(y, "name", None), str) and name:
        if name in names:
            raise _core.DataError(f"X holds the labels' own column, {name!r}; drop it")
        data.schema.label = name
    if not data.schema.sources:  # which may have added classes
        data.labels, data.schema.classes = coded, classes
    data.schema.literal = reading.options().literal
    data.notes += labels.found.notes
    data.warnings += labels.found.warnings
    return Problem(data, reading, labels, names, array)


def _read_graph(graph: Matrix) -> sparse.csr_array:
    weights = sparse.csr_array(as_features(graph).astype(np.float64, copy=False))
    if weights.shape[0] == weights.shape[1]:
        return weights
    # scikit-learn's cross-validation cuts an argument down to the training rows, but leaves its
    # columns, and passes on no row numbers. Only its own calls, the outermost first, have them.
    columns = np.arange(weights.shape[1])
    for call in reversed(inspect.stack(context=0)):
        if call.function in ("_fit_and_score", "_fit_and_predict"):
            columns = columns[call.frame.f_locals.get("train", slice(None))]
    return weights[:, columns].sorted_indices() if len(columns) == weights.shape[0] else weights
