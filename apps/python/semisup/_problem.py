"""What a learner may see."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _core
from ._features import Column, Features, Matrix, as_features, encode, is_table, plan_columns
from ._labels import Labels, Target, name_of
from ._warnings import warn


@dataclass(frozen=True)
class Problem:
    features: Features | None
    labels: NDArray[np.intp]
    graph: sparse.csr_array | None
    classes: list[str]
    columns: list[Column]
    label_name: str | None
    weights: NDArray[np.float64] | None = None

    @property
    def schema(self) -> _core.Schema:
        return _core.Schema(self.classes, self.columns, self.label_name)


def read_problem(X: Matrix | None, y: Target, labels: Labels, graph: Matrix | None) -> Problem:
    """`labels` is what was read from `y`, which adds only its name and index."""
    label_name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else None
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series) and _reordered(X.index, y.index):
        warn("X and y have one index in different orders, but are matched by position")
    columns: list[Column] = []
    features: Features | None = None
    if isinstance(X, pd.DataFrame) and is_table(X):
        if label_name is not None and label_name in X.columns:
            raise _core.DataError(f"X holds the labels' own column, {label_name!r}; drop it")
        columns = plan_columns(X)
        features = encode(X, columns)
    elif X is not None:
        features = as_features(X)
    if features is not None and features.shape[0] != len(labels.codes):
        raise _core.DataError(f"X has {features.shape[0]} rows, but y has {len(labels.codes)}")

    classes = [name_of(value) for value in labels.classes]
    if len(set(classes)) < len(classes):
        twins = [str(v) for v in labels.classes if classes.count(name_of(v)) > 1]
        raise _core.DataError(f"y spells one class in several ways: {twins}")
    return Problem(
        features,
        labels.codes,
        None if graph is None else sparse.csr_array(as_features(graph)),
        classes,
        columns,
        label_name,
    )


def read_weights(sample_weight: ArrayLike, rows: int) -> NDArray[np.float64]:
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise _core.DataError(f"sample_weight has the shape {weights.shape}, but y has {rows} rows")
    return np.broadcast_to(weights, rows)


def _reordered(first: pd.Index, second: pd.Index) -> bool:
    return not first.equals(second) and first.symmetric_difference(second).empty
