"""Labeling in rounds, from no labels on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import _core
from ._classifier import Classifier, Training, suggestions
from ._features import Matrix, as_features
from ._files import File, as_files, paths_in, read_files
from ._frames import cells_of, encode
from ._labels import Target, classes_named, labels_named
from ._problem import Data, Problem, problem_of, read_problem, with_reading
from ._settings import Names, listed
from ._warnings import in_python_words, warn


def suggest(
    X: Data, y: Target | None = None, count: int = 10, *, model: Classifier | None = None
) -> pd.DataFrame:
    """The rows most worth labeling next, as from `Classifier.suggest`, but with any labels or none.

    Once two classes have a label, `model` is fitted; by default it is `Auto()`. Before that, the
    picks are typical rows that cover the data.
    """
    model = model or Classifier()
    problem, training, _ = _prepare(X, y, model)
    return suggestions(problem, training, count, model._context())


def write_sheet(
    file: File,
    X: Data,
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
    problem, training, rows = _prepare(X, y, model)
    cells = rows or cells_of(X)
    _core.write_sheet(file, problem, cells, training, suggest, audit, model._context())


def read_sheets(files: File | Sequence[File], X: Matrix, *, literal: Names = ()) -> pd.DataFrame:
    """The `label` of each row of X, or None, and whether it is of an `audit`: both are for `fit`.

    Sheets that disagree, or that were made from other data, are refused. For data in files, give
    the sheets to `Files` as its `label_file` instead.
    """
    options = _core.ReadOptions()
    options.label_file, options.literal = paths_in(files), listed(literal)
    cells = cells_of(X)
    with in_python_words():
        rows = _core.read_sheets(options, cells, None if cells else as_features(X))
    for message in rows.warnings:
        warn(message)
    labels = labels_named(classes_named(rows.schema.classes), rows.labels)
    audit = np.isin(np.arange(len(labels)), np.flatnonzero(rows.audited))
    index = X.index if isinstance(X, pd.DataFrame) else None
    return pd.DataFrame({"label": labels, "audit": audit}, index=index)


def _prepare(
    X: Data, y: Target | None, model: Classifier
) -> tuple[Problem, Training | None, _core.Rows | None]:
    """The problem, its fit if there can be one, and what was read if X is in files."""
    reading, context, rows = model._reading(), model._context(), None
    if files := as_files(X):
        rows = read_files(with_reading(files, y, reading), context, for_round=True)
        problem, labels = problem_of(rows, reading.rest)
    elif y is not None:
        problem, labels = read_problem(X, y, None, reading, context)
    else:
        encoded = encode(X, reading, context)
        if encoded.features is None:
            raise _core.DataError("there are no rows to pick from, since X is None")
        unlabeled = np.full(encoded.features.shape[0], -1)
        return Problem(encoded.features, unlabeled, None, encoded.schema), None, None
    if len(labels.classes) < 2:
        return problem, None, rows
    training = model._fit(problem, labels)._fitted_rows()
    return training.problem, training, rows
