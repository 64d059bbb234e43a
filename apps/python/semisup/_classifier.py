"""What all estimators share."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._explanation import Explanation, read_explanation
from ._features import Features, Matrix, as_features, features_of
from ._files import as_files, read_files_for
from ._findings import Assessment, Report, class_figures
from ._frames import Reading, encode_for, is_table
from ._labels import Classes, Labels, Target, Unlabeled, classes_named, name_of, read_labels
from ._problem import Data, Problem, read_audit, read_problem, read_weights
from ._settings import Cache, Groups, Names, Progress, RandomState, Scale, Shares, context, spec
from ._warnings import in_python_words, reworded, warn


@dataclass(frozen=True)
class Training:
    """A fit with its input, which advice needs."""

    spec: str
    problem: Problem
    model: _core.Model
    probabilities: NDArray[np.float64]
    held_out: NDArray[np.float64]
    unreached: NDArray[np.intp]
    # The defaults are for pickles from before these were found.
    unfamiliar: NDArray[np.intp] | tuple[()] = ()
    typical_unfamiliar: NDArray[np.intp] | tuple[()] = ()
    summary: dict[str, Any] | None = None


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any method, given by its spec. The estimators of single methods derive from it.

    Parameters
    ----------
    method : str, default="auto"
        A spec as on the command line, such as "em:shrinkage=0.1".
    scale : {"auto", "none", "standard"}, default="auto"
        Whether to standardize the columns; "auto" does if their units seem to differ.
    represent : str, default="none"
        The spec of features to learn from all rows first, such as "pca:dimensions=20".
    calibrate : bool, default=False
        Match the probabilities to the accuracy on held-out labels.
    unlabeled : "auto", None or a label, default="auto"
        What means "no label" in y, besides None and NaN. "auto" is -1, with an error or a
        warning where -1 could be a class. With None, -1 is a class.
    random_state : int, RandomState or None, default=0
        The seed of all random choices.
    n_jobs : int or None, default=-1
        The number of threads; -1 is one for each core. Results do not depend on it.
    text : name or names of columns, default=()
        Take these as free text. A column of prose is taken so anyway.
    numeric : name or names of columns, default=()
        Take these as numbers, or as dates, which are otherwise left out.
    literal : text or texts, default=()
        Take "NA" or the like as a real class or category, not as a gap.
    share : dict or None, default=None
        Classes' known shares of all rows, such as {"spam": 0.2}. The others divide the remainder.
    rest : a label or None, default=None
        The class for rows that are of no labeled class. One labeled class is then enough. It
        comes last in `classes_`.
    assess : bool, default=False
        Estimate how right the answers are, in `summary_`. `Auto` always does.
    precision : float or None, default=None
        Assess, and accept as many rows as can be shown to be at least this right, with 90%
        confidence. The others stay unlabeled in `transduction_`; for new rows, see `unsure`.
    cache : Cache or None, default=None
        Estimators with one `Cache` build the graph or the projection of the same X only once.
    progress : function or None, default=None
        Called now and then with a stage's name, how much of it is done, and its total.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
    transduction_ : ndarray of shape (rows,)
        A class for each fitted row. A given label is kept. A row stays unlabeled if no label
        reaches it through the graph, or if `precision` does not accept it.
    label_distributions_ : ndarray of shape (rows, classes)
        The probabilities of the fitted rows.
    status_ : ndarray of shape (rows,)
        "given", "inferred", "unreached", "unsure" or "unfamiliar", for each fitted row.
    unfamiliar_ : ndarray
        The positions of the fitted rows that are unlike all labeled ones.
    summary_ : dict
        How the fit went, with the fields of the command line's --summary.
    verdict_ : {"helped", "hurt", "cannot-tell"} or None
        Whether the unlabeled rows helped. Only an assessed fit tells.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only if X was a data frame with names.
    """

    # A subclass's method, and its options: the library's name, the parameter's, and the default.
    _name: ClassVar[str] = ""
    _options: ClassVar[tuple[tuple[str, str, object], ...]] = ()
    # For pickles from before these were parameters.
    text: Names = ()
    numeric: Names = ()
    literal: Names = ()
    share: Shares | None = None
    rest: float | str | None = None
    assess: bool = False
    precision: float | None = None
    cache: Cache | None = None
    progress: Progress | None = None

    def __init__(
        self,
        method: str = "auto",
        *,
        scale: Scale = "auto",
        represent: str = "none",
        calibrate: bool = False,
        unlabeled: Unlabeled = "auto",
        random_state: RandomState = 0,
        n_jobs: int | None = -1,
        text: Names = (),
        numeric: Names = (),
        literal: Names = (),
        share: Shares | None = None,
        rest: float | str | None = None,
        assess: bool = False,
        precision: float | None = None,
        cache: Cache | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.method = method
        self.scale = scale
        self.represent = represent
        self.calibrate = calibrate
        self.unlabeled = unlabeled
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.text = text
        self.numeric = numeric
        self.literal = literal
        self.share = share
        self.rest = rest
        self.assess = assess
        self.precision = precision
        self.cache = cache
        self.progress = progress

    def fit(
        self,
        X: Data | None,
        y: Target | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        graph: Matrix | None = None,
        groups: Groups | None = None,
        audit: ArrayLike | None = None,
    ) -> Self:
        """Learn from the labeled and the unlabeled rows.

        X is an array, a sparse matrix or a frame of pandas, polars or pyarrow, and may have gaps.
        It may also be `Files` or a path, which bring their own labels.
        `graph` is a symmetric matrix of weights between the rows; with one, a graph method needs
        no X. A row with a `sample_weight` of 3 counts as three copies of it. `groups` gives each
        row's source, such as a patient, or names that column; a source is held out whole.
        `audit` is true for the rows that were drawn at random, on which the estimates then rest.
        """
        problem, labels = read_problem(X, y, graph, self._reading(groups), self._unseeded())
        if sample_weight is not None:
            problem = replace(problem, weights=read_weights(sample_weight, len(labels.codes)))
        if audit is not None:
            problem = replace(problem, audit=read_audit(audit, len(labels.codes)))
        return self._fit(problem, labels)

    def predict(self, X: Data) -> Classes:
        """The most probable class of each new row. For the fitted rows, see `transduction_`."""
        best: NDArray[np.intp] = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """Each row's probabilities, in the order of `classes_`."""
        rows = self._new_rows(X)
        return self._model.predict(rows, self._unseeded())

    def unfamiliar(self, X: Data) -> NDArray[np.intp]:
        """The positions of the rows of X that lie far from all fitted rows."""
        rows = self._new_rows(X)
        return self._model.unfamiliar(rows, self._unseeded())

    def unsure(self, X: Data) -> NDArray[np.intp]:
        """The positions of the rows of X that `precision` does not accept."""
        doubtful = self.status(X) != "inferred"
        return np.flatnonzero(doubtful & (self._model.min_confidence > 0))

    def status(self, X: Data) -> NDArray[np.object_]:
        """Whether each new row is "inferred", "unsure" or "unfamiliar"."""
        rows = self._new_rows(X)
        return np.array(self._model.status(rows, self._unseeded()), dtype=object)

    def score(self, X: Data, y: Target, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the labeled rows of X."""
        best = self.predict_proba(X).argmax(axis=1)
        # The fit has settled what -1 means.
        labels = read_labels(y, -1 if self.unlabeled == "auto" else self.unlabeled, self.literal)
        check_consistent_length(best, labels.codes, sample_weight)
        labeled = labels.codes >= 0
        if not labeled.any():
            raise _core.DataError("y has no labeled row to score; split with LabeledKFold")
        places = {name_of(value): place for place, value in enumerate(self.classes_)}
        truth = np.array([places.get(name_of(value), -1) for value in labels.classes])
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average(truth[labels.codes[labeled]] == best[labeled], weights=weights))

    def assessment(self) -> Assessment:
        """How right the answers are, in words and for each class. It needs an assessed fit."""
        text = _core.describe(self._assessed_rows())
        return Assessment(text, class_figures(self.summary_, self.classes_))

    def report(self, title: str = "", *, explain: bool = False) -> Report:
        """The page of the command line's --report. With `explain`, it ranks the columns too."""
        return Report(_core.report(self._fitted_rows(), title, explain, self._context()))

    def suggest(self, count: int = 10) -> pd.DataFrame:
        """The fitted rows most worth labeling next, the best first.

        `row` is a position, `uncertainty` is 1 less the highest probability, and `covers` counts
        the rows that would have it as their nearest label.
        """
        training = self._fitted_rows()
        return suggestions(training.problem, training, count, self._context())

    def learning_curve(self) -> pd.DataFrame:
        """The accuracy with a quarter, half and all of the labels, and a forecast for double.

        It takes four more fits, and is empty if the labels are too few to halve.
        """
        training = self._assessed_rows()
        points = []
        summary = _core.learning_curve(training, self._context())
        if curve := json.loads(summary).get("learning_curve"):
            points = [(point["labels"], point["accuracy"], False) for point in curve["points"]]
            points.append((2 * points[-1][0], points[-1][1] + curve["next_gain"], True))
        return pd.DataFrame(points, columns=["labels", "accuracy", "forecast"])

    def explain(self, X: Data | None = None) -> Explanation:
        """Which columns and words matter, and a reason for each row of X, or each fitted one."""
        rows, training = (None, self._fitted_rows()) if X is None else (self._new_rows(X), None)
        reasons, summary = _core.explain(self._model, rows, training, self._context())
        return read_explanation(reasons, summary, self.classes_, self._model.schema.classes)

    def suspects(self) -> pd.DataFrame:
        """The given labels that a fit without them disagrees with, the most doubtful first.

        Unless the fit was calibrated, as `Auto`'s is, this takes ten more fits.
        """
        rows = [
            (row, self.classes_[given], given_probability, self.classes_[likely], probability)
            for row, given, given_probability, likely, probability in _core.suspects(
                self._fitted_rows(), self._context()
            )
        ]
        columns = ["row", "given", "given_probability", "likely", "likely_probability"]
        return pd.DataFrame(rows, columns=columns)

    def save(self, file: str | PathLike[str]) -> None:
        """Write a model file, for `load`, `semisup predict` and C++."""
        check_is_fitted(self)
        _core.write_model(file, self._model)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        needs_counts = self._name == "naive-bayes"
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = needs_counts
        return tags

    def _fit(self, problem: Problem, labels: Labels) -> Self:
        shares = {name_of(name): float(share) for name, share in dict(self.share or {}).items()}
        problem = replace(problem, table=None, shares=shares, rest=self.rest is not None)
        pipeline = self._pipeline_spec()
        with in_python_words():
            model, probabilities, held_out, unreached, unfamiliar, typical, text = _core.fit(
                pipeline, problem, self._context()
            )
        summary: dict[str, Any] = json.loads(text)
        for remarks in ("notes", "warnings"):
            summary[remarks] = [reworded(message) for message in summary[remarks]]
        self._adopt(model, labels.classes)
        if problem.names:
            self._name_features(problem.names)
        self._training = Training(
            pipeline,
            problem,
            model,
            probabilities,
            held_out,
            unreached,
            unfamiliar,
            typical,
            summary,
        )
        codes, status = _core.decide(self._training)
        self.transduction_ = _transduction(labels, codes)
        self.status_ = np.array(status, dtype=object)
        self.unfamiliar_ = unfamiliar
        self.label_distributions_ = probabilities
        self.summary_ = summary
        self.verdict_: str | None = summary.get("verdict")
        for message in summary["warnings"]:
            warn(message)
        return self

    def _reading(self, groups: Groups | None = None) -> Reading:
        return Reading(self.text, self.numeric, self.literal, groups, self.unlabeled, self.rest)

    def _method_spec(self) -> str:
        if not self._name:
            return nested_spec(self.method)
        # Defaults are left out, since a comparison names a method by its spec.
        settings: dict[str, object] = {}
        for option, parameter, default in self._options:
            value = getattr(self, parameter)
            if repr(value) != repr(default):
                settings[option] = nested_spec(value) if isinstance(value, Classifier) else value
        return spec(self._name, settings)

    def _pipeline_spec(self) -> str:
        preparation = {name: getattr(self, name) for name in ("scale", "represent", "calibrate")}
        if self.assess:
            preparation["assess"] = True
        if self.precision is not None:
            preparation["precision"] = self.precision
        return spec("pipeline", {"method": self._method_spec(), **preparation})

    def _context(self) -> _core.Context:
        return context(self.random_state, self.n_jobs, self.cache, self.progress)

    def _unseeded(self) -> _core.Context:
        """For steps that draw nothing, and so must not advance a RandomState."""
        return context(0, self.n_jobs, progress=self.progress)

    def _adopt(self, model: _core.Model, classes: Classes) -> None:
        self._model = model
        self.classes_ = classes
        self.n_features_in_ = model.schema.dimensions
        if hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _name_features(self, names: list[str]) -> None:
        self.feature_names_in_: NDArray[np.object_] = np.array(names, dtype=object)
        self.n_features_in_ = len(names)

    def _fitted_rows(self) -> Training:
        check_is_fitted(self)
        if not hasattr(self, "_training"):
            raise _core.Error("advice needs the fitted rows, which a model file does not hold")
        return self._training

    def _assessed_rows(self) -> Training:
        training = self._fitted_rows()
        if "verdict" not in (training.summary or {}):
            raise _core.OptionError("this needs an assessed fit; pass assess=True")
        return training

    def _new_rows(self, X: Data) -> Features:
        check_is_fitted(self)
        schema = self._model.schema
        columns = schema.columns
        threads = self._unseeded()
        if files := as_files(X):
            return features_of(read_files_for(files, schema, threads))
        if is_table(X):
            if columns:
                return encode_for(X, schema, threads)
            warn("the model has no column names, so the columns are taken in order")
        elif columns:
            warn("X has no column names, so its columns are taken in order")
            if len(columns) < self.n_features_in_ or not schema.is_plain:
                frame = pd.DataFrame(np.asarray(X, dtype=object)).infer_objects()
                self._check_width(frame.shape[1])
                frame.columns = pd.Index(self.feature_names_in_)
                return encode_for(frame, schema, threads)
        features = as_features(X)
        self._check_width(features.shape[1])
        return features

    def _check_width(self, width: int) -> None:
        # The library explains a model that has only a graph.
        if self.n_features_in_ not in (0, width):
            raise _core.DataError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )


def suggestions(
    problem: Problem, training: Training | None, count: int, settings: _core.Context
) -> pd.DataFrame:
    if count < 0:
        raise _core.OptionError(f"count must not be negative, but is {count}")
    rows = _core.suggest(problem, training, count, settings)
    return pd.DataFrame(rows, columns=["row", "uncertainty", "covers"])


def nested_spec(method: str | Classifier) -> str:
    """The spec of a method inside another, which prepares the features unless this one does."""
    if not isinstance(method, Classifier):
        return method
    if method.share or method.rest is not None or method.precision is not None:
        raise _core.OptionError(
            "share, rest and precision work only on the estimator whose fit is called"
        )
    plain = (method.scale, method.represent, method.calibrate) == ("auto", "none", False)
    return method._method_spec() if plain else method._pipeline_spec()


def _transduction(labels: Labels, codes: NDArray[np.intp]) -> Classes:
    """A row with no answer keeps the mark that y gave it."""
    answers: Classes = labels.classes[codes]
    if (unanswered := codes < 0).any():
        answers = answers.astype(object if answers.dtype == object else labels.given.dtype)
        answers[unanswered] = labels.given[unanswered]
    return answers


def load(file: str | PathLike[str]) -> Classifier:
    """Read a model file that Python, C++ or `semisup label --save` wrote.

    The result predicts and scores. Its parameters are those that the fit resolved.
    """
    model = _core.read_model(file)
    classifier = Classifier(model.method)
    # A C++ program may have saved the spec of a learner of its own, or none.
    with suppress(_core.OptionError):
        if settings := _core.pipeline_settings(model.method):
            method, scale, represent, calibrate, assess, precision = settings
            classifier = Classifier(method, scale=scale, represent=represent, calibrate=calibrate)
            classifier.set_params(assess=assess, precision=precision or None)
    if "-1" in map(name_of, model.schema.classes):
        classifier.unlabeled = None
    classifier.literal = tuple(model.schema.literal)
    classifier._adopt(model, classes_named(model.schema.classes))
    if model.schema.columns:
        classifier._name_features(model.schema.columns)
    return classifier
