"""What a learner may see."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _core
from ._features import Features, Matrix, as_features, features_of
from ._files import File, Files, as_files, read_files
from ._frames import Reading, encode
from ._labels import (
    Labels,
    Target,
    classes_named,
    labels_named,
    name_of,
    read_labels,
    with_rest,
)
from ._settings import listed
from ._warnings import reworded, warn

Data: TypeAlias = Matrix | Files | File


@dataclass(frozen=True)
class Problem:
    features: Features | None
    labels: NDArray[np.intp]
    graph: sparse.csr_array | None
    schema: _core.Schema
    # The columns of X, if it was a data frame.
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # With it, a comparison learns categories and words from each split's training rows.
    table: _core.Table | None = None
    groups: NDArray[np.uint64] | None = None
    weights: NDArray[np.float64] | None = None
    shares: dict[str, float] = field(default_factory=dict)
    # Whether the last class stands for the rows of no labeled class.
    rest: bool = False
    # True for each row that was drawn at random to be labeled.
    audit: NDArray[np.bool_] | None = None
    # From a file's id column.
    ids: Sequence[str] = ()


def read_problem(
    X: Data | None,
    y: Target | None,
    graph: Matrix | None,
    reading: Reading,
    context: _core.Context,
) -> tuple[Problem, Labels]:
    if files := as_files(X):
        rows = read_files(with_reading(files, y, reading), context)
        problem, labels = problem_of(rows, reading.rest)
    else:
        labels = read_labels(y, reading.unlabeled, reading.literal)
        if reading.rest is not None:
            labels = with_rest(labels, reading.rest)
        problem = _problem_in_memory(X, y, labels, reading, context)
    if reading.groups is not None and not isinstance(reading.groups, str):
        problem = replace(problem, groups=read_groups(reading.groups, len(labels.codes)))
    if graph is not None:
        weights = as_features(graph).astype(np.float64, copy=False)
        problem = replace(problem, graph=sparse.csr_array(weights))
    return problem, labels


def with_reading(files: Files, y: Target | None, reading: Reading) -> Files:
    """Adds what the estimator's own parameters say."""
    if y is not None:
        raise _core.DataError("files bring their own labels, so leave y out; see label_file")
    marker = [] if reading.unlabeled in ("auto", None) else [name_of(reading.unlabeled)]
    return replace(
        files,
        text=listed(files.text) + listed(reading.text),
        numeric=listed(files.numeric) + listed(reading.numeric),
        literal=listed(files.literal) + listed(reading.literal),
        unlabeled=listed(files.unlabeled) + marker,
        group=reading.groups if isinstance(reading.groups, str) else files.group,
    )


def problem_of(rows: _core.Rows, rest: float | str | None) -> tuple[Problem, Labels]:
    """Of data that the library has read from files."""
    schema, codes, graph = rows.schema, rows.labels, rows.graph
    classes = classes_named(schema.classes)
    labels = Labels(labels_named(classes, codes), classes, codes, [], None)
    if rest is not None:
        labels = with_rest(labels, rest)
        schema.classes = [*schema.classes, name_of(rest)]
    problem = Problem(
        features_of(rows) if schema.dimensions else None,
        codes,
        sparse.csr_array(graph[0], graph[1]) if graph else None,
        schema,
        schema.columns,
        [reworded(note, of_files=True) for note in rows.notes],
        rows.table,
        rows.groups,
        rows.weights,
        audit=rows.audited > 0,
        ids=rows.ids,
    )
    return problem, labels


def _problem_in_memory(
    X: Matrix | None, y: Target | None, labels: Labels, reading: Reading, context: _core.Context
) -> Problem:
    """`labels` is what was read from `y`, which adds only its name and index."""
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series) and _reordered(X.index, y.index):
        warn("X and y have one index in different orders, but are matched by position")
    encoded = encode(X, reading, context)
    features, schema = encoded.features, encoded.schema
    if isinstance(name := getattr(y, "name", None), str) and name:
        if name in encoded.names:
            raise _core.DataError(f"X holds the labels' own column, {name!r}; drop it")
        schema.label = name
    if features is not None and features.shape[0] != len(labels.codes):
        raise _core.DataError(f"X has {features.shape[0]} rows, but y has {len(labels.codes)}")

    classes = [name_of(value) for value in labels.classes]
    if len(set(classes)) < len(classes):
        twins = [str(v) for v in labels.classes if classes.count(name_of(v)) > 1]
        raise _core.DataError(f"y spells one class in several ways: {twins}")
    schema.classes = classes
    _warn_of_labels(labels, classes)
    notes = [reworded(note) for note in encoded.notes]
    return Problem(
        features, labels.codes, None, schema, encoded.names, notes, encoded.table, encoded.groups
    )


def read_groups(groups: ArrayLike, rows: int) -> NDArray[np.uint64]:
    """A number for each row. A row with no group is a group of its own."""
    values = np.asarray(groups, dtype=object)
    if values.shape != (rows,):
        raise _core.DataError(f"groups has the shape {values.shape}, but y has {rows} rows")
    codes, _ = pd.factorize(values)
    return np.where(codes < 0, rows + np.arange(rows), codes).astype(np.uint64)


def read_audit(audit: ArrayLike, rows: int) -> NDArray[np.bool_]:
    marks = np.asarray(audit)
    if marks.shape != (rows,) or marks.dtype != bool:
        raise _core.DataError(f"audit needs True or False for each of the {rows} rows")
    return marks


def read_weights(sample_weight: ArrayLike, rows: int) -> NDArray[np.float64]:
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise _core.DataError(f"sample_weight has the shape {weights.shape}, but y has {rows} rows")
    return np.broadcast_to(weights, rows)


def _warn_of_labels(labels: Labels, classes: list[str]) -> None:
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(classes))
    for message in _core.label_warnings(classes, counts, len(labels.codes), labels.blanks):
        # The caller has already said what -1 means.
        if not message.startswith("'-1'"):
            warn(message)
    if labels.unmatched not in (None, "-1"):
        warn(f"no row has the label {labels.unmatched!r}, which unlabeled names")


def _reordered(first: pd.Index, second: pd.Index) -> bool:
    return not first.equals(second) and first.symmetric_difference(second).empty
