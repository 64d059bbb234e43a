"""Labeling in rounds, from no labels on."""

from collections.abc import Iterable
from os import PathLike
from typing import TypeAlias

import numpy as np
import pandas as pd

from . import _core
from ._classifier import Classifier, Training, suggestions
from ._features import Matrix, as_features
from ._frames import Reading, cells_of, encode
from ._labels import Target, classes_named, read_labels
from ._problem import Problem, read_problem
from ._settings import Names, listed
from ._warnings import warn

File: TypeAlias = str | PathLike[str]


def suggest(
    X: Matrix, y: Target | None = None, count: int = 10, *, model: Classifier | None = None
) -> pd.DataFrame:
    """The rows most worth labeling next, as from `Classifier.suggest`, but with any labels or none.

    Once two classes have a label, `model` is fitted; by default it is `Auto()`. Before that, the
    picks are typical rows that cover the data.
    """
    model = model or Classifier()
    return suggestions(*_prepare(X, y, model), count, model._context())


def write_sheet(
    file: File,
    X: Matrix,
    y: Target | None = None,
    *,
    suggest: int = 10,
    audit: int = 0,
    model: Classifier | None = None,
) -> None:
    """Write the picks of `suggest`, and `audit` random rows, as a CSV table to fill in.

    A file that holds labels is never overwritten.
    """
    if min(suggest, audit) < 0:
        raise _core.OptionError("suggest and audit must not be negative")
    model = model or Classifier()
    problem, training = _prepare(X, y, model)
    _core.write_sheet(file, problem, cells_of(X), training, suggest, audit, model._context())


def read_sheets(files: File | Iterable[File], X: Matrix, *, literal: Names = ()) -> pd.DataFrame:
    """The `label` of each row of X, or None, and whether it is of an `audit`: both are for `fit`.

    Sheets that disagree, or that were made from other data, are refused.
    """
    paths: list[File] = [files] if isinstance(files, str | PathLike) else list(files)
    frame = cells_of(X)
    features = as_features(X) if frame is None else None
    classes, codes, audited, warnings = _core.read_sheets(paths, frame, features, listed(literal))
    for message in warnings:
        warn(message)
    labels = np.array([*classes_named(classes).tolist(), None], dtype=object)[codes]
    index = X.index if isinstance(X, pd.DataFrame) else None
    audit = np.isin(np.arange(len(codes)), audited)
    return pd.DataFrame({"label": labels, "audit": audit}, index=index)


def _prepare(X: Matrix, y: Target | None, model: Classifier) -> tuple[Problem, Training | None]:
    reading = Reading(model.text, model.numeric, model.literal)
    if y is None:
        encoded = encode(X, reading, model._context())
        if encoded.features is None:
            raise _core.DataError("there are no rows to pick from, since X is None")
        unlabeled = np.full(encoded.features.shape[0], -1)
        return Problem(encoded.features, unlabeled, None, encoded.schema), None
    labels = read_labels(y, model.unlabeled, model.literal)
    if len(labels.classes) < (2 if model.rest is None else 1):
        return read_problem(X, y, labels, None, reading, model._context()), None
    training = model.fit(X, y)._fitted_rows()
    return training.problem, training
