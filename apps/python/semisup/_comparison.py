"""Methods side by side on the same splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from . import _core
from ._classifier import Classifier, nested_spec
from ._features import Matrix
from ._files import Reading, as_files
from ._labels import Target
from ._problem import Data, read_problem
from ._settings import (
    Cache,
    Groups,
    Names,
    Progress,
    RandomState,
    Scale,
    Unlabeled,
    context,
    seed_of,
    spec,
)
from ._warnings import warn, warn_of


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found.

    `scores` has a row for each method and budget, `findings` are sentences with the most important
    first, and `table` holds the main figures as text.
    """

    scores: pd.DataFrame
    findings: list[str]
    table: str

    def __repr__(self) -> str:
        return "\n".join([self.table, *self.findings])


def compare(
    X: Data | None,
    y: Target | None = None,
    methods: str | Classifier | Sequence[str | Classifier] = "auto",
    *,
    labels_per_class: int | Sequence[int] = (),
    labels: int | Sequence[int] = (),
    folds: int | None = None,
    unlabeled_rows: int | Sequence[int] = (),
    repeats: int = 10,
    test_fraction: float = 0,
    graph: Matrix | None = None,
    out: str | PathLike[str] | None = None,
    scale: Scale = "auto",
    represent: str = "none",
    calibrate: bool = False,
    unlabeled: Unlabeled = "auto",
    random_state: RandomState = 0,
    n_jobs: int | None = -1,
    text: Names = (),
    numeric: Names = (),
    literal: Names = (),
    groups: Groups | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Hide labels, fit each method and its supervised counterpart, and score what was hidden.

    Parameters
    ----------
    methods : specs, grids such as "em:components=1|2", or estimators
        An estimator gives its options and preparation; the seed and `unlabeled` are this call's.
    labels_per_class, labels, folds
        How many labels a fit gets; set at most one. With none, partly labeled data is
        cross-validated, and fully labeled data gets 1, 2, 5 and 10 labels per class.
    unlabeled_rows
        Limits on the unlabeled rows that a fit sees.
    repeats
        Draws of each budget.
    test_fraction
        The share of the labeled rows to score on, which no fit sees.
    out
        A folder for the results and an HTML report. An interrupted run resumes from it.
    calibrate
        Score calibrated probabilities instead of each method's own.
    X, y, graph, scale, represent, unlabeled, random_state, n_jobs
        As for `Classifier`.
    groups
        Each row's source, or the name of its column. No scored row shares one with a given label.
    text, numeric, literal, cache, progress
        As for `Classifier`.
    """
    listed = [methods] if isinstance(methods, str | Classifier) else methods
    of_files = as_files(X) is not None
    settings = context(seed_of(random_state), n_jobs, cache, progress, of_files)
    # With the table, each split learns its categories and words from its training rows alone.
    reading = Reading(unlabeled, literal, text, numeric, keep_table=True)
    data = read_problem(X, y, reading, settings, graph=graph, groups=groups).rows
    assert isinstance(data, _core.Dataset)
    warn_of(data.warnings, of_files)
    lines, findings, table = _core.compare(
        [nested_spec(method, calibrate) for method in listed],
        spec("pipeline", {"scale": scale, "represent": represent, "calibrate": calibrate}),
        data,
        _counts("labels_per_class", labels_per_class),
        _counts("labels", labels),
        None if folds is None else _counts("folds", folds)[0],
        _counts("unlabeled_rows", unlabeled_rows),
        _counts("repeats", repeats)[0],
        test_fraction,
        out,
        settings,
    )
    scores = pd.DataFrame(lines)
    if failed := scores["failed"].sum():
        warn(f"{failed} of the fits failed; the findings say why")
    return Comparison(scores, findings, table)


def _counts(name: str, given: int | Sequence[int]) -> list[int]:
    counts = np.ravel(given)
    if counts.size and (counts.dtype.kind not in "iu" or counts.min() < 0):
        raise _core.OptionError(f"{name} takes whole numbers that are not negative, not {given}")
    return [int(count) for count in counts]
