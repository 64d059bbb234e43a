"""Fits any scikit-learn classifier on a comparison's splits."""

import inspect
import re
import sys
import time
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, Protocol, TypeAlias

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from . import _core
from ._labels import Classes, classes_named

# The classes, the probabilities and the scores, as the library takes them.
_Answers: TypeAlias = tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]
_NOTHING = np.empty((0, 0))


class Estimator(Protocol):
    """It also has `predict`, or sets `transduction_`."""

    def fit(self, X: Any, y: Any, /) -> object: ...


@dataclass(frozen=True)
class Given:
    """A data set as the caller gave it."""

    X: Any
    classes: Classes


@dataclass
class Outside:
    """Answers the library's tasks with fresh copies of one estimator."""

    estimator: Any
    given: Mapping[str, Given]
    # Whether it takes -1 for "no label"; None until a fit has shown it.
    takes_unlabeled: bool | None = field(init=False)
    # The data sets whose own columns it cannot take.
    needs_encoding: set[str] = field(default_factory=set)
    # Whether it is known beforehand to be supervised, and so can get the classes' own names.
    takes_names: bool = field(init=False)
    # Its words, if it refused -1.
    refusal: str | None = None

    def __post_init__(self) -> None:
        self.takes_unlabeled = _declared(self.estimator)
        self.takes_names = self.takes_unlabeled is False

    def __call__(self, task: _core.SplitTask) -> _core.SplitAnswers | str:
        """The answers, or why there are none."""
        notes: list[str] = []
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                answers, seconds = self._on_best_columns(task, notes)
        except Exception as error:
            return f"{type(error).__name__}: {error}"[:1000].encode(errors="replace").decode()
        if self.refusal is not None:
            notes.append(f"it refused the label -1: {self.refusal:.200}")
        notes += [str(it.message) for it in caught]
        spec = "with the unlabeled rows" if self.takes_unlabeled else "on the labeled rows alone"
        return _core.SplitAnswers(*answers, spec, list(dict.fromkeys(notes)), seconds)

    def _on_best_columns(self, task: _core.SplitTask, notes: list[str]) -> tuple[_Answers, float]:
        """X as it was given, unless that has text or categories which the estimator refuses."""
        given = self.given.get(task.data)
        if given is None:
            classes = classes_named(task.classes)
            return self._answer(task, _for_sklearn(task.features), classes, notes)
        if task.data not in self.needs_encoding:
            try:
                return self._answer(task, given.X, given.classes, notes)
            except (TypeError, ValueError) as error:
                if not _holds_words(given.X) or not re.search("convert|string|dtype", str(error)):
                    raise
                self.needs_encoding.add(task.data)
        notes.append("it takes only numbers, so it got semisup's encoding of X")
        return self._answer(task, _for_sklearn(task.features), given.classes, notes)

    def _answer(
        self, task: _core.SplitTask, X: Any, classes: Classes, notes: list[str]
    ) -> tuple[_Answers, float]:
        """With the time of the fit."""
        # An option such as class_weight names the classes, so they keep their names if they can.
        if self.takes_names:
            names = classes
        elif classes.dtype.kind in "iu" and classes.min() >= 0:
            names = classes.astype(np.int64)
        else:
            names = np.arange(len(classes))
        if self.takes_unlabeled is None and (task.labels[0] < 0).any():
            self.takes_unlabeled = self._tries_unlabeled(task, X, names)
        start = time.perf_counter()
        model = self._fit(task, X, names, bool(self.takes_unlabeled), notes)
        seconds = time.perf_counter() - start
        return self._predict(model, task, X, names), seconds

    def _tries_unlabeled(self, task: _core.SplitTask, X: Any, names: Classes) -> bool:
        """No tag tells. A supervised estimator makes a class of -1, or refuses it as one."""
        try:
            model = self._fit(task, X, names, True, [])
        except ValueError as error:
            if not re.search(
                r"(?<![\w.(,])-1\b|negative|(binary|multi-?)\s?class", str(error), re.I
            ):
                raise
            self.refusal = str(error)
            return False
        if hasattr(model, "classes_"):
            return -1 not in list(model.classes_)
        return -1 not in list(self._raw_answers(model, task, X, True)[0])

    def _fit(
        self, task: _core.SplitTask, X: Any, names: Classes, with_unlabeled: bool, notes: list[str]
    ) -> Any:
        codes = task.labels[0]
        kept = np.arange(len(codes)) if with_unlabeled else np.flatnonzero(codes >= 0)
        y = np.where(codes < 0, -1, names[codes]) if with_unlabeled else names[codes[kept]]
        model = clone(self.estimator, safe=False)
        if unseeded := [
            name
            for name, value in _parameters(model).items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]:
            model.set_params(**dict.fromkeys(unseeded, task.seed))

        last, prefix = _last_step(model)
        more: dict[str, object] = {}
        if task.weights.size and has_fit_parameter(last, "sample_weight"):
            more[prefix + "sample_weight"] = task.weights[kept]
        elif task.weights.size:
            notes.append("its fit takes no sample_weight, so each row counted once")
        if has_fit_parameter(last, "graph") and task.graph is not None:
            more[prefix + "graph"] = task.graph[kept][:, kept]
        model.fit(_rows(X, task.seen[kept]), y, **more)
        return model

    def _raw_answers(
        self, model: Any, task: _core.SplitTask, X: Any, with_unlabeled: bool
    ) -> tuple[Any, Any, Any]:
        """The classes, and the probabilities or else the scores, of the scored rows."""
        last, _ = _last_step(model)
        # SelfTrainingClassifier's transduction_ leaves the doubtful rows out, and has no shares.
        shares = getattr(last, "label_distributions_", None)
        transduces = hasattr(last, "transduction_") and (
            shares is not None or not hasattr(model, "predict")
        )
        if transduces and with_unlabeled and task.scored[0] in task.seen:
            places = np.searchsorted(task.seen, task.scored)
            shares = None if shares is None else np.asarray(shares)[places]
            return np.asarray(last.transduction_)[places], shares, None
        rows = _rows(X, task.scored)
        if hasattr(model, "predict_proba"):
            return model.predict(rows), model.predict_proba(rows), None
        scores = model.decision_function(rows) if hasattr(model, "decision_function") else None
        return model.predict(rows), None, scores

    def _predict(self, model: Any, task: _core.SplitTask, X: Any, names: Classes) -> _Answers:
        """In the library's order of the classes."""
        predicted, shares, scores = self._raw_answers(model, task, X, bool(self.takes_unlabeled))
        order = pd.Index(names)
        predicted = np.ravel(predicted)
        classes = order.get_indexer(pd.Index(predicted))
        if unknown := [it for it in predicted[classes < 0] if it != -1]:
            raise ValueError(f"it predicted {unknown[0]!r}, which is none of the classes it got")
        classes[classes < 0] = len(names)
        if shares is None and scores is None:
            return classes, _NOTHING, _NOTHING

        codes = task.labels[0]
        known = getattr(model, "classes_", np.unique(names[codes[codes >= 0]]))
        columns = order.get_indexer(pd.Index(known))
        values = np.asarray(scores if shares is None else shares, dtype=np.float64)
        if shares is None and values.ndim == 1:
            values = np.column_stack([-values, values])
        fits = values.shape == (len(classes), len(columns))
        if shares is None and not fits:  # such as one score for each pair of classes
            return classes, _NOTHING, _NOTHING
        if not fits:
            raise ValueError(f"its probabilities have the shape {values.shape}")
        wide = np.zeros((len(classes), len(names)))
        wide[:, columns[columns >= 0]] = values[:, columns >= 0]
        if shares is None:
            return classes, _NOTHING, wide
        # Label spreading gives zeros or NaN where no label reaches.
        wide[~(wide.sum(axis=1) > 0)] = 1 / len(names)
        sums = wide.sum(axis=1, keepdims=True)
        return classes, np.where(abs(sums - 1) < 0.01, wide / sums, wide), _NOTHING


def name_of_estimator(estimator: Estimator) -> str:
    return type(_last_step(estimator)[0]).__name__


def describe(estimator: Estimator) -> str:
    """Its class and settings, and a hash that changes with any of them, or with its code."""
    text = repr(estimator) if hasattr(estimator, "get_params") else type(estimator).__name__
    text = " ".join(re.sub(r" at 0x\w+", "", text).split())
    return f"{text:.300} #{joblib.hash(_essence(estimator))[:12]}"


def _essence(value: Any, depth: int = 0) -> object:
    """What stays the same from one process to the next."""

    def inner(it: Any) -> object:
        return _essence(it, depth + 1)

    if depth > 12:
        return None
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, inner(value.co_consts)
    if inspect.isfunction(value):
        return inner(value.__code__), inner(value.__defaults__)
    if isinstance(value, type):
        return [_code_of(base) for base in value.__mro__]
    if isinstance(value, list | tuple):
        return [inner(it) for it in value]
    if isinstance(value, dict):
        return sorted((repr(key), inner(it)) for key, it in value.items())
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return joblib.hash(value)
    if hasattr(value, "get_params"):
        return inner(type(value)), inner(value.get_params(deep=False))
    if hasattr(value, "fit"):
        return inner(type(value)), inner(getattr(value, "__dict__", {}))
    return re.sub(r" at 0x\w+", "", repr(value))


def _code_of(kind: type) -> object:
    """A released package's version stands for its code."""
    package = sys.modules.get(kind.__module__.partition(".")[0])
    if "-packages" in (getattr(package, "__file__", None) or ""):
        return kind.__qualname__, str(getattr(package, "__version__", ""))
    functions = {name: it for name, it in vars(kind).items() if inspect.isfunction(it)}
    return kind.__qualname__, _essence(functions)


def _declared(estimator: Any) -> bool | None:
    """Whether it is semi-supervised, if it says so or is made of scikit-learn's own parts."""
    if (said := getattr(_last_step(estimator)[0], "semi_supervised", None)) is not None:
        return bool(said)
    homes = [
        getattr(type(part).fit, "__module__", "")
        for part in _parts(estimator)
        if not hasattr(part, "transform") or hasattr(part, "predict")
    ]
    if any(home.startswith(("sklearn.semi_supervised", "semisup.")) for home in homes):
        return True
    return False if all(home.startswith("sklearn.") for home in homes) else None


def _parts(estimator: Any) -> Iterator[Any]:
    for part in (estimator, *_parameters(estimator).values()):
        if hasattr(type(part), "fit"):
            yield part


def _parameters(estimator: Any) -> dict[str, Any]:
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def _last_step(estimator: Any) -> tuple[Any, str]:
    """With the prefix of its parameters."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return estimator, prefix


def _rows(X: Any, rows: NDArray[np.integer]) -> Any:
    return None if X is None else _safe_indexing(X, rows.astype(np.intp))


def _holds_words(X: Any) -> bool:
    if isinstance(X, pd.DataFrame):
        return not all(map(pd.api.types.is_numeric_dtype, X.dtypes))
    return not (X is None or isinstance(X, np.ndarray) or sparse.issparse(X))


def _for_sklearn(X: Any) -> Any:
    """Much of scikit-learn takes only 32-bit indices."""
    return sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape) if sparse.issparse(X) else X
