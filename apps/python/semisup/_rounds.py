"""Labeling in rounds, from no labels on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import _core
from ._classifier import Classifier, suggestions
from ._features import Matrix, as_features
from ._files import File, Reading, paths_in
from ._frames import is_table, read_cells, text_frame
from ._labels import Target, classes_named, labels_of
from ._problem import Data
from ._settings import Names
from ._warnings import warn_of


def suggest(
    X: Data, y: Target | None = None, count: int = 10, *, model: Classifier | None = None
) -> pd.DataFrame:
    """The rows most worth labeling next, as from `Classifier.suggest`, but with any labels or none.

    Once two classes have a label, `model` is fitted; by default it is `Auto()`. Before that, the
    picks are typical rows that cover the data.
    """
    labeling, context = (model or Classifier())._round(X, y)
    return suggestions(labeling, count, context)


def write_sheet(
    file: File,
    X: Data,
    y: Target | None = None,
    *,
    suggest: int = 10,
    audit: int = 0,
    model: Classifier | None = None,
    force: bool = False,
) -> None:
    """Write the picks of `suggest`, and `audit` random rows, as .xlsx or CSV to fill in.

    Only `force` replaces a file that holds anything but an untouched sheet.
    """
    if min(suggest, audit) < 0:
        raise _core.OptionError("suggest and audit must not be negative")
    labeling, context = (model or Classifier())._round(X, y, keep_cells=True)
    labeling.write_sheet(file, suggest, audit, force, context)


def read_sheets(
    files: File | Sequence[File],
    X: Matrix,
    *,
    literal: Names = (),
    encoding: str | None = None,
    tab: str | None = None,
) -> pd.DataFrame:
    """For `fit`: each row's `label` or None, and whether it is of an `audit`, or was `suggested`.

    Sheets that disagree, or that were made from other data, are refused. For data in files, give
    the sheets to `Files` as its `label_file` instead.
    """
    options = Reading(literal=literal).options()
    options.label_file = paths_in(files)
    options.encoding, options.tab = encoding, tab
    table = X if (texts := text_frame(X)) is None else texts
    data = (
        read_cells(table)
        if is_table(table)
        else _core.Dataset(_core.DataSchema([]), as_features(X))
    )
    _core.join_labels(data, options)
    warn_of(data.warnings, of_files=False)
    labels = labels_of(classes_named(data.schema.classes).astype(object), data.labels[0])
    audit, suggested = (
        np.isin(np.arange(len(labels)), np.flatnonzero(marks))
        for marks in (data.audited, data.suggested)
    )
    index = X.index if isinstance(X, pd.Series | pd.DataFrame) else None
    return pd.DataFrame({"label": labels, "audit": audit, "suggested": suggested}, index=index)
