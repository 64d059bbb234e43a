"""Methods side by side on the same splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from . import _core
from ._classifier import Classifier, nested_spec
from ._features import Matrix
from ._frames import Reading
from ._labels import Target, Unlabeled
from ._problem import Data, read_problem
from ._settings import Cache, Groups, Names, Progress, RandomState, Scale, context, spec
from ._warnings import in_python_words, reworded, warn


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
    X, y, graph, scale, represent, calibrate, unlabeled, random_state, n_jobs
        As for `Classifier`.
    groups
        Each row's source, or the name of its column. No scored row shares one with a given label.
    text, numeric, literal, cache, progress
        As for `Classifier`.
    """
    budgets = _core.Budgets()
    budgets.labels_per_class = _counts("labels_per_class", labels_per_class)
    budgets.labels = _counts("labels", labels)
    budgets.unlabeled_rows = _counts("unlabeled_rows", unlabeled_rows)
    budgets.folds = None if folds is None else _counts("folds", folds)[0]
    listed = [methods] if isinstance(methods, str | Classifier) else methods
    reading = Reading(text, numeric, literal, groups, unlabeled)
    lines, findings, table = in_python_words()(_core.compare)(
        [nested_spec(method) for method in listed],
        spec("pipeline", {"scale": scale, "represent": represent, "calibrate": calibrate}),
        read_problem(X, y, graph, reading, context(0, n_jobs))[0],
        budgets,
        _counts("repeats", repeats)[0],
        test_fraction,
        out,
        context(random_state, n_jobs, cache, progress),
    )
    scores = pd.DataFrame(lines)
    if failed := scores["failed"].sum():
        warn(f"{failed} of the fits failed; the findings say why")
    return Comparison(scores, [reworded(finding) for finding in findings], table)


def _counts(name: str, given: int | Sequence[int]) -> list[int]:
    counts = np.ravel(given)
    if counts.size and (counts.dtype.kind not in "iu" or counts.min() < 0):
        raise _core.OptionError(f"{name} takes whole numbers that are not negative, not {given}")
    return [int(count) for count in counts]
