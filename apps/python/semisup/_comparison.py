"""Methods side by side on the same splits."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import is_regressor

from . import _core
from ._classifier import Classifier, nested_spec
from ._features import Matrix
from ._files import File, Files, Reading, as_files, paths_in
from ._labels import Target
from ._outside import Estimator, Given, Outside, describe, name_of_estimator
from ._problem import Data, Problem, read_problem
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


class Splitter(Protocol):
    def split(self, X: Any, y: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


Method: TypeAlias = str | Estimator
# Files, (X, y), or the arguments X, y, graph, groups, sample_weight and splits by name.
DataSet: TypeAlias = Files | File | tuple[Matrix | None, Target] | Mapping[str, Any]
Splits: TypeAlias = File | Splitter | Iterable[File | ArrayLike | tuple[ArrayLike, ArrayLike]]
Measure: TypeAlias = Literal[
    "accuracy", "balanced_accuracy", "macro_f1", "auc", "log_loss", "calibration_error"
]
_Entry: TypeAlias = tuple[str, str, Outside | None]

_PAIRS = "data budget method reference gain gain_low gain_high p_value adjusted_p_value verdict"


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found.

    Attributes
    ----------
    scores : DataFrame
        A row for each data set, budget and method, as in summary.csv.
    findings : list of str
        Sentences, with the most important first.
    table : str
        The main figures.
    splits : DataFrame
        A row for each fit, with its measures or its error.
    pairs : DataFrame
        A row for each test between two methods, as in pairs.csv.
    ranks : Series
        The methods' mean ranks over several data sets, the best first.
    protocol : str
        One paragraph on how the results were obtained.
    resumed : int
        How many of the fits were taken from `out`.
    matches : bool or None
        Whether a rerun of a results folder gave its numbers.
    """

    scores: pd.DataFrame
    findings: list[str]
    table: str
    splits: pd.DataFrame
    pairs: pd.DataFrame
    ranks: "pd.Series[float]"
    protocol: str
    resumed: int
    matches: bool | None

    def __repr__(self) -> str:
        return "\n".join([self.table, *self.findings])


def compare(
    X: Data | Mapping[str, DataSet] | Sequence[DataSet] | None,
    y: Target | None = None,
    methods: Method | Sequence[Method | tuple[str, Method]] | Mapping[str, Method] | None = None,
    *,
    labels_per_class: int | Sequence[int] = (),
    labels: int | Sequence[int] = (),
    splits: Splits | None = None,
    folds: int | None = None,
    unlabeled_rows: int | Sequence[int] = (),
    repeats: int | None = None,
    test_fraction: float | None = None,
    reference: str | None = None,
    measure: Measure | None = None,
    weighted_scores: bool | None = None,
    out: File | None = None,
    title: str | None = None,
    copy_data: bool = False,
    force: bool = False,
    data: File | Sequence[File] = (),
    graph: Matrix | None = None,
    groups: Groups | None = None,
    sample_weight: ArrayLike | None = None,
    scale: Scale | None = None,
    represent: str | None = None,
    calibrate: bool | None = None,
    unlabeled: Unlabeled = "auto",
    random_state: RandomState | Literal["auto"] = "auto",
    n_jobs: int | None = -1,
    text: Names = (),
    numeric: Names = (),
    literal: Names = (),
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Hide labels, fit each method and its supervised counterpart, and score what was hidden.

    Parameters
    ----------
    X, y
        One data set, as for `Classifier`. Or, with no y: a dict of data sets by name, each a path,
        `Files`, a pair (X, y), or a dict of X, y, graph, groups, sample_weight and splits; or the
        path of an experiment file or a results folder, whose settings stand unless given here.
    methods : a list, or a dict by name; default "auto"
        Specs, grids such as "em:components=1|2", semisup's estimators, and any scikit-learn
        classifiers. One that is semi-supervised gets -1 for each hidden label, and any other gets
        the labeled rows alone. They are added to an experiment file's methods.
    labels_per_class, labels, splits, folds
        Which labels a fit gets; set at most one. With none, partly labeled data is
        cross-validated, and fully labeled data gets 1, 2, 5 and 10 labels per class. `splits` is a
        list of the labeled rows' positions or of pairs (labeled, test), a splitter, or files.
    unlabeled_rows
        Limits on the unlabeled rows that a fit sees.
    repeats : default 10
        Draws of each budget.
    test_fraction : default 0
        The share of the labeled rows to score on, which no fit sees.
    reference
        The name of a method to test every other one against.
    measure : default "accuracy"
        What gains, verdicts and ranks go by.
    weighted_scores
        Each scored row counts by its weight. The fits always get the weights.
    out, title
        A folder for the results and the reports, and their heading. Only the fits that the folder
        lacks are made.
    copy_data, force
        Put the data into the folder too. Discard its fits that are no part of this comparison.
    data
        The files of a results folder's data, or their folder, if they have moved.
    scale, represent, calibrate : default "auto", "none" and False
        The preparation of semisup's methods. An estimator keeps its own `calibrate`, and its
        `scale` and `represent` if it sets either. Other classifiers get X as it is.
    random_state : default "auto", which is an experiment file's seed, or 0
        The seed of the splits, and of each fit whose estimator has no seed of its own.
    groups
        Each row's source, or the name of its column. No scored row shares one with a given label.
    graph, sample_weight, unlabeled, n_jobs, text, numeric, literal, cache, progress
        As for `Classifier`.
    """
    own = {"y": y, "graph": graph, "groups": groups, "sample_weight": sample_weight}
    is_stored = isinstance(X, str | PathLike) and (Path(X).suffix == ".json" or Path(X).is_dir())
    sets = {} if is_stored else _data_sets(X, own)
    if is_stored and any(it is not None for it in own.values()):
        raise _core.OptionError("an experiment file brings its own labels, groups and weights")
    if splits is not None and repeats is not None:
        raise _core.OptionError("each of the splits is one repeat; leave out repeats")
    experiment = _core.Experiment()
    if is_stored:
        assert isinstance(X, str | PathLike)
        experiment = _core.read_experiment(X, paths_in(data))
    of_files = all(as_files(it["X"]) for it in sets.values())
    settings = context(0, n_jobs, cache, progress, of_files)

    for name, value in {
        "repeats": None if repeats is None else _counts("repeats", repeats)[0],
        "test_fraction": test_fraction,
        "seed": None if random_state == "auto" else seed_of(random_state),
        "reference": reference,
        "weighted_scores": weighted_scores,
        "title": title,
        "copy_data": copy_data,
        "force": force,
    }.items():
        try:
            if value is not None:
                setattr(experiment, name, value)
        except TypeError:
            raise _core.OptionError(f"{name} cannot be {value!r:.60}") from None
    if measure is not None:
        experiment.set_measure(measure)
    stored = _core.pipeline_settings(experiment.preparation)
    assert stored
    preparation = {
        "scale": scale or stored[1],
        "represent": represent or stored[2],
        "calibrate": stored[3] if calibrate is None else calibrate,
    }
    experiment.preparation = spec("pipeline", preparation)

    given: dict[str, Given] = {}
    entries = _entries("auto" if methods is None and not is_stored else methods, preparation, given)
    experiment.set_methods(entries)
    # With the table, each split learns its categories and words from its training rows alone.
    reading = Reading(unlabeled, literal, text, numeric, keep_table=True)
    with tempfile.TemporaryDirectory() as scratch:
        experiment.set_budgets(
            _counts("labels_per_class", labels_per_class),
            _counts("labels", labels),
            _splits_files(splits, Path(scratch), None) if is_stored else [],
            None if folds is None else _counts("folds", folds)[0],
            _counts("unlabeled_rows", unlabeled_rows),
        )
        # They hold the arrays that the library reads in place.
        problems = []
        for number, (name, parts) in enumerate(sets.items()):
            if splits is not None and (np.size(labels_per_class) or np.size(labels) or folds):
                raise _core.OptionError("give only one of labels_per_class, labels, splits, folds")
            folder, own_splits = Path(scratch, str(number)), parts.pop("splits", splits)
            problem, files, options = _read(reading, settings, **parts)
            assert isinstance(problem.rows, _core.Dataset)
            listed = _splits_files(own_splits, folder, problem.rows, parts.get("groups"))
            experiment.add_data(name, problem.rows, files, options, listed)
            problems.append(problem)
            if problem.labels:
                given[name] = Given(_columns(parts), problem.labels.classes)
        warn_of(experiment.load(settings), True)
        found = experiment.run(out, settings)
    for name, _, outside in entries:
        if outside and outside.refusal is not None:
            warn(
                f"{name} refused the label -1, so it got the labeled rows alone: {outside.refusal}"
            )
    return _comparison(found)


def _comparison(found: dict[str, Any]) -> Comparison:
    scores, splits = pd.DataFrame(found["scores"]), pd.DataFrame(found["splits"])
    if failed := scores["failed"].sum():
        first = splits.dropna(subset="error").iloc[0]
        warn(f"{failed} of the fits failed. The first was of {first['method']}: {first['error']}")
    matches, verdict = found["rerun"] or (None, "")
    if matches is False:
        warn(verdict)
    return Comparison(
        scores,
        [verdict] * bool(verdict) + found["findings"],
        found["table"],
        splits,
        pd.DataFrame(found["pairs"], columns=_PAIRS.split()),
        pd.Series(dict(found["ranks"]), name="mean_rank", dtype=float),
        found["protocol"],
        found["resumed"],
        matches,
    )


def _data_sets(X: Any, own: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The arguments of each, by its name."""

    def name_of(it: object, otherwise: str) -> str:
        files = as_files(it)
        first = Path(paths_in(files.paths)[0]).name if files else otherwise
        return Path(first.removesuffix(".gz")).stem

    if own["y"] is not None or not isinstance(X, Mapping | list | tuple):
        return {name_of(X, "data"): {"X": X, **own}}
    if isinstance(X, Mapping):
        named = [(str(name), it) for name, it in X.items()]
    else:
        named = [(name_of(it, f"data {n + 1}"), it) for n, it in enumerate(X)]
    if own["graph"] is not None or own["sample_weight"] is not None or np.ndim(own["groups"]):
        raise _core.OptionError("give each data set its own graph, groups and weights, in a dict")
    sets = {}
    for name, it in named:
        if name in sets:
            raise _core.OptionError(f"two data sets are called {name!r}; name them in a dict")
        if as_files(it):
            it = {"X": it}
        elif isinstance(it, tuple) and len(it) == 2:
            it = {"X": it[0], "y": it[1]}
        if not isinstance(it, Mapping) or "X" not in it or set(it) - {"X", "splits", *own}:
            raise _core.DataError(
                f"with no y, X lists data sets, and {name!r} is no path, no pair (X, y), and no "
                "dict of X, y, graph, groups, sample_weight and splits"
            )
        sets[name] = {**own, **it}
    return sets


def _read(
    reading: Reading, settings: _core.Context, X: Data | None, y: Target | None, **more: Any
) -> tuple[Problem, list[File], _core.ReadOptions]:
    """The data, and the files and the options that give it again, if there are any."""
    problem = read_problem(X, y, reading, settings, **more)
    assert isinstance(problem.rows, _core.Dataset)
    warn_of(problem.rows.warnings, problem.of_files)
    files = as_files(X)
    if files and all(it is None or isinstance(it, str) for it in more.values()):
        options = replace(reading, group=more["groups"]).options(files)
        return problem, paths_in(files.paths), options
    return problem, [], _core.ReadOptions()


def _columns(parts: dict[str, Any]) -> Any:
    """X as another estimator gets it."""
    X, groups = parts["X"], parts["groups"]
    if isinstance(groups, str):
        grouping = [name for name in getattr(X, "column_names", X.columns) if name == groups]
        return X.drop(columns=grouping) if isinstance(X, pd.DataFrame) else X.drop(grouping)
    if sparse.issparse(X):
        return X.tocsr()
    return np.asarray(X) if isinstance(X, list | tuple) else X


def _entries(methods: Any, preparation: dict[str, Any], given: dict[str, Given]) -> list[_Entry]:
    """Each method's name, its spec, and what fits it if the library does not."""
    if isinstance(methods, Mapping):
        methods = [(str(name), it) for name, it in methods.items()]
    elif not isinstance(methods, list | tuple):
        methods = [] if methods is None else [methods]
    pairs = [it if isinstance(it, tuple) and len(it) == 2 else ("", it) for it in methods]
    entries: list[_Entry] = []
    for name, method in pairs:
        if isinstance(method, str):
            entries.append((name, method, None))
        elif isinstance(method, Classifier):
            entries.append(_own_entry(name, method, preparation, [it for _, it in pairs]))
        elif isinstance(method, type):
            raise _core.OptionError(f"{method.__name__} is a class; pass {method.__name__}()")
        elif not hasattr(method, "fit") or (
            hasattr(method, "__sklearn_tags__") and is_regressor(method)
        ):
            kind = type(method).__name__
            raise _core.OptionError(f"a method is a spec or a classifier, which {kind} is not")
        else:
            text = describe(method)
            plain = name_of_estimator(method)
            if sum(name_of_estimator(it) == plain for other, it in pairs if not other) > 1:
                plain = text.rpartition(" #")[0]
            entries.append((name or plain, text, Outside(method, given)))
    return entries


def _own_entry(
    name: str, method: Classifier, preparation: dict[str, Any], listed: list[object]
) -> _Entry:
    plain = nested_spec(method)
    if (method.scale, method.represent) != ("auto", "none"):
        whole = method._pipeline_spec(method.calibrate)
        return name or whole, whole, None
    if method.calibrate == preparation["calibrate"]:
        return name or plain, plain, None
    if sum(nested_spec(it) == plain for it in listed if isinstance(it, str | Classifier)) > 1:
        name = name or f"{plain} ({'calibrated' if method.calibrate else 'uncalibrated'})"
    settings = {"method": plain, **preparation, "calibrate": method.calibrate}
    return name or plain, spec("pipeline", settings), None


def _splits_files(
    splits: Any, folder: Path, data: _core.Dataset | None, groups: Groups | None = None
) -> list[File]:
    """Splits that are in no file are written to one, which the results folder then copies."""
    if splits is None or isinstance(splits, str | PathLike):
        return [] if splits is None else [splits]
    known = data.labels[0] >= 0 if data else None
    if hasattr(splits, "split"):
        if data is None:
            raise _core.OptionError("with an experiment file, give the splits as lists or files")
        more = {} if groups is None else {"groups": data.groups}
        pairs = splits.split(np.zeros((len(data.labels[0]), 1)), data.labels[0], **more)
        splits = [(train[known[train]], test[known[test]]) for train, test in pairs]  # type: ignore[index]
    listed = list(splits)
    if listed and all(isinstance(it, str | PathLike) for it in listed):
        return listed

    def numbers(rows: Any) -> str:
        found = np.asarray(rows)
        if found.dtype == bool and (known is None or found.shape == known.shape):
            found = np.flatnonzero(found)
        if found.ndim != 1 or found.dtype.kind not in "iu" or not found.size:
            raise _core.OptionError(
                "splits takes a list, in which each split is the positions of its labeled rows, "
                "or a pair of those and the positions of its test rows"
            )
        return " ".join(map(str, found.tolist()))

    def line(split: Any) -> str:
        is_pair = isinstance(split, tuple | list) and len(split) == 2 and np.ndim(split[0]) == 1
        return " | ".join(map(numbers, split if is_pair else [split])) + "\n"

    folder.mkdir(exist_ok=True)
    (folder / "given").write_text("".join(map(line, listed)))
    return [folder / "given"]


def _counts(name: str, given: int | Sequence[int]) -> list[int]:
    counts = np.ravel(given)
    if counts.size and (counts.dtype.kind not in "iu" or counts.min() < 0):
        raise _core.OptionError(f"{name} takes whole numbers that are not negative, not {given}")
    return [int(count) for count in counts]
