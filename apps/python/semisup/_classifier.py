"""What all estimators share."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, TransformerTags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._features import Matrix, as_features
from ._files import FORM, File, Reading, as_files, file_options, paths_in
from ._findings import Assessment, Explanation, Report, class_figures, source_figures
from ._frames import Guesses, give_votes, is_table, read_new_table, text_frame
from ._gaussians import GaussianParameters, fits_gaussians
from ._labels import Classes, Target, classes_named, labels_of, read_known_labels, with_class
from ._problem import Data, check_order, read_problem
from ._settings import (
    Cache,
    Groups,
    Names,
    Progress,
    RandomState,
    Scale,
    Shares,
    Unlabeled,
    context,
    name_of,
    seed_of,
    spec,
)
from ._training import Training
from ._warnings import warn, warn_of


@dataclass(repr=False, eq=False)
class Classifier(GaussianParameters, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any method, given by its spec. The estimators of single methods derive from it.

    Parameters
    ----------
    method : str, default="auto"
        A spec as on the command line, such as "em:shrinkage=0.1".
    scale : {"auto", "none", "standard"}, default="auto"
        Whether to standardize the columns; "auto" does if their units seem to differ.
    represent : str, default="none"
        The spec of features to learn from all rows first, such as "pca:dimensions=20".
    calibrate : bool, default=True
        Match the probabilities to the accuracy on held-out labels, which changes no answer. With
        False they are the method's own.
    unlabeled : "auto", None or a label, default="auto"
        What means "no label" in y, besides None and NaN. "auto" is -1 or a word such as
        "unlabeled", with an error where that could be a class. With None, -1 is a class.
    random_state : int, RandomState or None, default=0
        The seed of all random choices.
    n_jobs : int or None, default=-1
        The number of threads; -1 is one for each core. Results do not depend on it.
    text : name or names of columns, default=()
        Take these as free text. A column of prose is taken so anyway.
    numeric : name or names of columns, default=()
        Take these as numbers, or as dates, which are otherwise left out.
    vote : name or names of columns, default=()
        These hold guesses at the class, by a model, a rule or a person; * matches any text. Those
        named p_<class> are together one source of probabilities. Only `Auto` can use them.
    literal : text or texts, default=()
        Take "NA" or the like as a real class or category, not as a gap.
    share : dict or None, default=None
        Classes' known shares of all rows, such as {"spam": 0.2}. The others divide the remainder.
    rest : a label or None, default=None
        The class for rows that are of no other. It needs no label, and one other class is enough.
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
        Sorted.
    transduction_ : ndarray of shape (rows,)
        A class for each fitted row. A given label is kept. A row stays unlabeled if no label
        reaches it through the graph, if it is blank, or if `precision` does not accept it.
    label_distributions_ : ndarray of shape (rows, classes)
        The probabilities of the fitted rows.
    status_ : ndarray of shape (rows,)
        "given", "inferred", "unreached", "unsure", "unfamiliar" or "blank", for each fitted row.
    unfamiliar_ : ndarray
        The positions of the fitted rows that are unlike all labeled ones.
    summary_ : dict
        How the fit went, with the fields of the command line's --summary.
    verdict_ : {"helped", "hurt", "cannot-tell"} or None
        Whether the unlabeled rows helped. Only an assessed fit tells.
    priors_, means_, covariance_, coef_, intercept_, mixture_
        The parameters of `Em` and `Lda`, which also have `transform`, `score_samples` and `bic`.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only if X was a data frame with names.
    """

    method: str = "auto"
    _: KW_ONLY
    scale: Scale = "auto"
    represent: str = "none"
    calibrate: bool = True
    unlabeled: Unlabeled = "auto"
    random_state: RandomState = 0
    n_jobs: int | None = -1
    text: Names = ()
    numeric: Names = ()
    vote: Names = ()
    literal: Names = ()
    share: Shares | None = None
    rest: float | str | None = None
    assess: bool = False
    precision: float | None = None
    cache: Cache | None = None
    progress: Progress | None = None

    # Only a fit sets these: the job, and its assessment with the held-out answers' own tables.
    _job = None
    _assessment = ""
    # The library's number of each class in `classes_`.
    _order = cast("list[int] | slice", slice(None))

    def fit(
        self,
        X: Data | None,
        y: Target | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        graph: Matrix | None = None,
        groups: Groups | None = None,
        audit: ArrayLike | None = None,
        suggested: ArrayLike | None = None,
        votes: Guesses | None = None,
    ) -> Self:
        """Learn from the labeled and the unlabeled rows.

        X is an array, a sparse matrix or a frame of pandas, polars or pyarrow, and may have gaps.
        It may also be `Files` or a path, which bring their own labels.
        `graph` is a symmetric matrix of weights between the rows; with one, a graph method needs
        no X. A row with a `sample_weight` of 3 counts as three copies of it. `groups` gives each
        row's source, such as a patient, or names that column; a source is held out whole.
        `audit` is true for the rows that were drawn at random, and `suggested` for those that
        `suggest` picked; the estimates allow for both. `votes` has a column of guesses for each
        source, in place of the parameter `vote`. With votes, y may be None, and so may X.
        """
        more = {"graph": graph, "groups": groups, "sample_weight": sample_weight}
        self._fit(X, y, self._reading(), **more, audit=audit, suggested=suggested, votes=votes)
        return self

    def predict(self, X: Data | None, *, votes: Guesses | None = None) -> Classes:
        """The most probable class of each new row. For the fitted rows, see `transduction_`.

        A model that was fitted on votes takes those in `votes`, or else any among X's columns.
        """
        # In the library's order, so that a tie falls as on the command line.
        best: NDArray[np.intp] = self._probabilities(X, votes).argmax(axis=1)
        return self._classes[best]

    def predict_proba(self, X: Data | None, *, votes: Guesses | None = None) -> NDArray[np.float64]:
        """Each row's probabilities, in the order of `classes_`."""
        return self._sorted(self._probabilities(X, votes))

    def predict_top(self, X: Data | None = None, top: int = 3) -> pd.DataFrame:
        """The likeliest classes of each row of X, or of each fitted one, as from --top.

        The columns are `top_1`, `top_1_confidence`, `top_2` and so on. A row that is blank or
        unreached has gaps.
        """
        if top < 1:
            raise _core.OptionError(f"top must be at least 1, but is {top}")
        answers = self._new_or_fitted_answers(X, warn_of_status=True)
        chances = answers.probabilities
        known = ~np.isin(answers.status, ["blank", "unreached"])
        columns = {}
        for rank, best in enumerate(np.argsort(-chances, axis=1, kind="stable").T[:top], 1):
            columns[f"top_{rank}"] = pd.Series(self._classes[best]).where(known)
            columns[f"top_{rank}_confidence"] = pd.Series(chances[range(len(best)), best]).where(
                known
            )
        table = pd.DataFrame(columns)
        return table.set_axis(X.index) if isinstance(X, pd.DataFrame) else table

    def status(self, X: Data | None, *, votes: Guesses | None = None) -> NDArray[np.object_]:
        """Whether each new row is "inferred", "unsure", "unfamiliar" or "blank"."""
        return np.array(self._answers(X, votes).status, dtype=object)

    def unfamiliar(self, X: Data) -> NDArray[np.intp]:
        """The positions of the rows of X that are unlike all labeled ones."""
        return np.flatnonzero(self.status(X) == "unfamiliar")

    def unsure(self, X: Data) -> NDArray[np.intp]:
        """The positions of the rows of X that are blank, or that `precision` does not accept."""
        return np.flatnonzero(self._answers(X).labels[0] < 0)

    def score(self, X: Data, y: Target, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the labeled rows of X."""
        check_order(X, y=y, sample_weight=sample_weight)
        best = self._answers(X).probabilities.argmax(axis=1)
        truth = read_known_labels(y, self._model.schema, self._reading())
        check_consistent_length(best, truth, sample_weight)
        labeled = truth >= 0
        if not labeled.any():
            raise _core.DataError("y has no labeled row to score; split with LabeledKFold")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average((truth == best)[labeled], weights=weights))

    def assessment(self) -> Assessment:
        """How right the answers are, in words and for each class. It needs an assessed fit."""
        text, summary = self._assessed()
        figures = class_figures(summary, self._classes).iloc[self._order]
        return Assessment(self._assessment or text, figures, source_figures(summary))

    def info(self) -> str:
        """What `semisup info` says: what the model was fitted on and holds, and how right it is.

        A fitted estimator holds examples, which `save` leaves out by default.
        """
        check_is_fitted(self)
        return self._model.describe()

    def report(self, title: str = "", *, explain: bool = False) -> Report:
        """The page of the command line's --report. With `explain`, it ranks the columns too."""
        labeling, context = self._labeling()
        return Report(labeling.report(title, explain, context))

    def suggest(self, count: int = 10) -> pd.DataFrame:
        """The fitted rows most worth labeling next, the best first.

        `row` is a position, `uncertainty` is 1 less the highest probability, and `covers` counts
        the rows that would have it as their nearest label.
        """
        labeling, context = self._labeling()
        return suggestions(labeling, count, context)

    def learning_curve(self) -> pd.DataFrame:
        """The accuracy with a quarter, half and all of the labels, and a forecast for double.

        It takes four more fits. The forecast is left out if the labels cannot tell, and all is
        empty if they are too few to halve, or the accuracy is withheld.
        """
        self._assessed()
        labeling, context = self._labeling()
        points = labeling.learning_curve(context)
        return pd.DataFrame(points, columns=["labels", "accuracy", "forecast"])

    def explain(self, X: Data | None = None) -> Explanation:
        """Which columns and words matter, and a reason for each row of X, or each fitted one."""
        answers = self._new_or_fitted_answers(X, explain=True)
        classes = self._classes
        words = [(column, word, classes[k], value) for column, word, k, value in answers.words]
        return Explanation(
            answers.reasons,
            pd.DataFrame(answers.columns, columns=["name", "value"]),
            pd.DataFrame(words, columns=["column", "word", "class", "value"]),
        )

    def suspects(self) -> pd.DataFrame:
        """The given labels that a fit without them disagrees with, the most doubtful first.

        With `calibrate=False`, this takes ten more fits.
        """
        labeling, context = self._labeling()
        classes = self._classes
        rows = [
            (row, classes[given], given_probability, classes[likely], probability)
            for row, given, given_probability, likely, probability in labeling.suspects(context)
        ]
        columns = ["row", "given", "given_probability", "likely", "likely_probability"]
        return pd.DataFrame(rows, columns=columns)

    def save(self, file: File, *, force: bool = False, keep_examples: bool = False) -> None:
        """Write a model file, for `load`, `semisup predict` and C++.

        Only `force` replaces anything but a model. With `keep_examples` the file holds labeled
        rows and their ids, for `explain` to cite.
        """
        check_is_fitted(self)
        self._model.save(file, force, keep_examples)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        needs_counts = self.method == "naive-bayes"
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = needs_counts
        if fits_gaussians(self):
            tags.transformer_tags = TransformerTags()
        return tags

    def _fit(
        self, X: Data | None, y: Target | None, reading: Reading, **more: Any
    ) -> tuple[_core.Labeling, _core.Context]:
        seed = seed_of(self.random_state)
        settings = context(seed, self.n_jobs, self.cache, self.progress, as_files(X) is not None)
        problem = read_problem(X, y, reading, settings, **more)
        shares = {name_of(name): float(share) for name, share in dict(self.share or {}).items()}
        rest = None if self.rest is None else name_of(self.rest)
        job = Training(problem, self._pipeline_spec(self.calibrate), shares, rest, seed, settings)
        labeling = job.labeling(settings)
        if job.model is None:
            warn_of(labeling.data.warnings, job.of_files)
            return labeling, settings

        answers = labeling.gather(False, settings)
        labels = problem.labels
        schema = job.model.schema
        classes = labels.classes if labels else classes_named(schema.classes)
        if labels and self.rest is not None:
            classes = with_class(classes, self.rest)
        elif len(classes) < len(schema.classes):  # the votes have added some
            as_text = any(isinstance(it, str) for it in classes.tolist())
            classes = np.array(schema.classes, object) if as_text else classes_named(schema.classes)
        self._adopt(job.model, classes, problem.names)
        self._job, self._assessment = job, labeling.assessment()
        self.transduction_ = labels_of(classes, answers.labels[0], labels.given if labels else None)
        self.label_distributions_ = self._sorted(answers.probabilities)
        self.status_ = np.array(answers.status, dtype=object)
        self.unfamiliar_ = np.flatnonzero(self.status_ == "unfamiliar")
        self.summary_: dict[str, Any] = json.loads(labeling.summary())
        self.verdict_: str | None = self.summary_.get("verdict")
        warn_of(answers.warnings, job.of_files)
        return labeling, settings

    def _round(
        self, X: Data, y: Target | None, *, keep_cells: bool = False
    ) -> tuple[_core.Labeling, _core.Context]:
        """A job that fits only if there are labels enough."""
        return self._fit(X, y, self._reading(labels_optional=True, keep_cells=keep_cells))

    def _adopt(self, model: _core.Model, classes: Classes, names: list[str]) -> None:
        self._model = model
        # A rest class may be the one text among numbers.
        keys = [(isinstance(it, str), it) for it in classes.tolist()]
        self._order = sorted(range(len(keys)), key=keys.__getitem__)
        self.classes_: Classes = classes[self._order]
        names = names or model.schema.columns
        self.n_features_in_ = len(names) or model.schema.dimensions
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    @property
    def _classes(self) -> Classes:
        """In the library's order."""
        classes = self.classes_.copy()
        classes[self._order] = self.classes_
        return classes

    def _sorted(self, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.ascontiguousarray(probabilities[:, self._order])

    def _reading(self, *, labels_optional: bool = False, keep_cells: bool = False) -> Reading:
        own = (self.unlabeled, self.literal, self.text, self.numeric, self.vote)
        return Reading(*own, labels_optional=labels_optional, keep_cells=keep_cells)

    def _method_spec(self) -> str:
        # Defaults are left out, since a comparison names a method by its spec.
        settings = {
            field.metadata["option"]: nested_spec(value) if isinstance(value, Classifier) else value
            for field in fields(self)
            if field.metadata and repr(value := getattr(self, field.name)) != repr(field.default)
        }
        return spec(nested_spec(self.method), settings)

    def _pipeline_spec(self, calibrate: bool) -> str:
        settings: dict[str, object] = {
            "scale": self.scale,
            "represent": self.represent,
            "calibrate": calibrate,
        }
        if self.assess:
            settings["assess"] = True
        if self.precision is not None:
            settings["precision"] = self.precision
        return spec("pipeline", {"method": self._method_spec(), **settings})

    def _labeling(self) -> tuple[_core.Labeling, _core.Context]:
        check_is_fitted(self)
        if (job := self._job) is None:
            raise _core.Error("this needs the fitted rows, which a loaded model does not hold")
        settings = context(job.seed, self.n_jobs, self.cache, self.progress, job.of_files)
        return job.labeling(settings), settings

    def _assessed(self) -> tuple[str, str]:
        check_is_fitted(self)
        if not (assessment := self._model.assessment()):
            raise _core.OptionError("this needs an assessed fit; fit with assess=True")
        return assessment

    def _probabilities(self, X: Data | None, votes: Guesses | None) -> NDArray[np.float64]:
        """With warnings of the doubtful rows, since the caller sees no status."""
        answers = self._answers(X, votes, warn_of_status=True)
        if answers.blank:
            warn(f"{answers.blank} of the rows hold nothing that the model knows; see status(X)")
        return answers.probabilities

    def _new_or_fitted_answers(
        self, X: Data | None, *, explain: bool = False, warn_of_status: bool = False
    ) -> _core.Gathered:
        if X is not None:
            return self._answers(X, explain=explain, warn_of_status=warn_of_status)
        labeling, context = self._labeling()
        return labeling.gather(explain, context)

    def _answers(
        self,
        X: Data | None,
        votes: Guesses | None = None,
        *,
        explain: bool = False,
        warn_of_status: bool = False,
    ) -> _core.Gathered:
        check_is_fitted(self)
        files = as_files(X)
        settings = context(0, self.n_jobs, None, self.progress, files is not None)
        if votes is not None and not self._model.schema.sources:
            raise _core.DataError("the model was fitted without votes, and so cannot take any")
        if files:
            if votes is not None:
                raise _core.DataError("files bring their own votes, so leave votes out")
            job = self._model.predict(paths_in(files.paths), file_options(files, FORM), settings)
        else:
            schema = self._model.schema
            alone = votes is not None and schema.dimensions == 0
            rows = _core.Dataset(schema, None) if alone else self._new_rows(X, settings)
            if votes is not None:
                check_order(X, votes=votes)
                give_votes(rows, votes, self._reading().options(), settings)
            job = self._model.predict(rows, _core.ReadOptions(), settings)
        answers = job.gather(explain, settings)
        said = [it for it in answers.warnings if warn_of_status or not it.of_unfamiliar_rows]
        warn_of(said, files is not None)
        return answers

    def _new_rows(self, X: Matrix | None, settings: _core.Context) -> _core.Dataset:
        schema = self._model.schema
        if X is None:
            raise _core.DataError("there are no rows to predict, since X is None")
        if len(schema.columns) == 1 and (texts := text_frame(X, schema.columns[0])) is not None:
            X = texts
        if is_table(X):
            if schema.columns or (schema.sources and schema.dimensions == 0):
                return read_new_table(X, schema, settings)
            warn("the model has no column names, so the columns are taken in order")
        elif schema.columns:
            warn("X has no column names, so its columns are taken in order")
            if len(schema.columns) < self.n_features_in_ or not schema.is_plain:
                frame = pd.DataFrame(np.asarray(X, dtype=object)).infer_objects()
                self._check_width(frame.shape[1])
                frame.columns = pd.Index(self.feature_names_in_)
                return read_new_table(frame, schema, settings)
        features = as_features(X)
        self._check_width(features.shape[1])
        return _core.Dataset(schema, features)

    def _check_width(self, width: int) -> None:
        # The library explains a model that has only a graph.
        if self.n_features_in_ not in (0, width):
            raise _core.DataError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )


def suggestions(labeling: _core.Labeling, count: int, settings: _core.Context) -> pd.DataFrame:
    if count < 0:
        raise _core.OptionError(f"count must not be negative, but is {count}")
    return pd.DataFrame(labeling.suggest(count, settings), columns=["row", "uncertainty", "covers"])


def nested_spec(method: str | Classifier) -> str:
    """The spec of a method inside another, which prepares the features unless this one does."""
    if not isinstance(method, Classifier):
        return method
    if method.share or method.rest is not None or method.precision is not None:
        raise _core.OptionError(
            "share, rest and precision work only on the estimator whose fit is called"
        )
    plain = (method.scale, method.represent) == ("auto", "none")
    return method._method_spec() if plain else method._pipeline_spec(False)


def load(file: File) -> Classifier:
    """Read a model file that Python, C++ or `semisup label --save` wrote.

    The result predicts, scores, and gives the stored `assessment` and `info`.
    Its parameters are those that the fit resolved.
    """
    model = _core.read_model(file)
    classifier = Classifier(model.method)
    # A C++ program may have saved the spec of a learner of its own, or none.
    with suppress(_core.OptionError):
        if settings := _core.pipeline_settings(model.method):
            method, scale, represent, calibrate, assess, precision = settings
            classifier = Classifier(method, scale=scale, represent=represent, calibrate=calibrate)
            classifier.set_params(assess=assess, precision=precision or None)
    classifier.unlabeled = None if "-1" in model.schema.classes else "auto"
    classifier.literal = tuple(model.schema.literal)
    classifier._adopt(model, classes_named(model.schema.classes), [])
    return classifier
