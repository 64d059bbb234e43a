"""The parameters of `Em` and `Lda`, under scikit-learn's names."""

from __future__ import annotations

import json
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._features import Matrix
from ._files import as_files
from ._labels import Target
from ._settings import context

Floats: TypeAlias = NDArray[np.float64]


def fits_gaussians(estimator: GaussianParameters) -> bool:
    return str(estimator.method).partition(":")[0] in ("em", "lda")


class GaussianParameters:
    """A part of `Classifier`. Everything is in the table's own units, and is not calibrated.

    There is a row for each component, in the order of `classes_`, and a column for each number, in
    the order of `mixture_["columns"]`.
    """

    method: str
    n_jobs: int | None
    _model: _core.Model
    _order: list[int] | slice

    @property
    def mixture_(self) -> dict[str, Any]:
        """The summary's `mixture`, with the standard errors, categories and words."""
        self._gaussians()
        mixture: dict[str, Any] = json.loads(_core.model_summary(self._model))["mixture"]
        return mixture

    @property
    def priors_(self) -> Floats:
        """Each component's share of all rows."""
        return self._by_class(self._gaussians().priors())

    @property
    def means_(self) -> Floats:
        """A skewed column that was mapped to normal scores has its medians here."""
        model = self._gaussians()
        return self._of_numbers(self._by_class(model.means()))

    @property
    def covariance_(self) -> Floats:
        """One matrix if the classes share it, and otherwise one for each class."""
        model = self._gaussians()
        if model.covariances() == 1:
            return model.covariance(0)
        components = self._by_class(np.arange(len(model.priors())))
        firsts = components[:: len(components) // model.covariances()]
        return np.array([model.covariance(int(component)) for component in firsts])

    @property
    def coef_(self) -> Floats:
        """The numbers' weights in the log odds. Two classes have one row, for the second."""
        return self._of_numbers(self._linear())

    @property
    def intercept_(self) -> Floats:
        """Categories and words add the logarithms of their probabilities to it."""
        return self._linear()[:, -1]

    @available_if(fits_gaussians)  # type: ignore[untyped-decorator]
    def score_samples(self, X: Matrix) -> Floats:
        """The logarithm of the mixture's density at each row."""
        return self._gaussians().log_densities(*self._rows_of(X))

    @available_if(fits_gaussians)  # type: ignore[untyped-decorator]
    def bic(self, X: Matrix | None = None) -> float:
        """Bayes' information criterion, of the fit or of unlabeled rows. Lower is better."""
        mixture = self.mixture_
        if "bic" not in mixture:
            raise _core.OptionError("this needs a fit of this release, with summarize=True")
        if X is None:
            return float(mixture["bic"])
        densities = self.score_samples(X)
        return float(mixture["parameters"] * np.log(len(densities)) - 2 * densities.sum())

    @available_if(fits_gaussians)  # type: ignore[untyped-decorator]
    def transform(self, X: Matrix) -> Floats:
        """Fisher's discriminant coordinates, which have variance 1 within a class."""
        return self._gaussians().discriminants(*self._rows_of(X))

    @available_if(fits_gaussians)  # type: ignore[untyped-decorator]
    def fit_transform(self, X: Matrix, y: Target | None = None, **more: Any) -> Floats:
        """`fit`, and then `transform` of the same rows."""
        coordinates: Floats = self.fit(X, y, **more).transform(X)  # type: ignore[attr-defined]
        return coordinates

    def _new_rows(self, X: Matrix, settings: _core.Context) -> _core.Dataset:
        raise NotImplementedError

    def _gaussians(self) -> _core.Gaussians:
        check_is_fitted(self)
        if (model := _core.gaussians_of(self._model)) is None:
            raise AttributeError(
                "only em and lda have Gaussians in the table's units, without represent or rest"
            )
        return model

    def _rows_of(self, X: Matrix) -> tuple[_core.Dataset, _core.Context]:
        if as_files(X):
            raise _core.DataError("this takes rows in memory, not files")
        settings = context(0, self.n_jobs, None, None, False)
        return self._new_rows(X, settings), settings

    def _by_class(self, components: NDArray[Any]) -> NDArray[Any]:
        votes = self._gaussians().votes()
        places = np.argsort(np.arange(votes.shape[1])[self._order])
        return components[np.argsort(places[votes.argmax(axis=1)], kind="stable")]

    def _of_numbers(self, features: Floats) -> Floats:
        schema = self._model.schema
        # An array keeps the columns that no row uses, so that its positions hold.
        return features[
            :, self._gaussians().numbers() if schema.columns else slice(schema.dimensions)
        ]

    def _linear(self) -> Floats:
        model = self._gaussians()
        coefficients = model.coefficients().T
        if not coefficients.size or model.votes().sum(axis=0).max() > 1:
            raise AttributeError(
                "the borders are linear only for one Gaussian a class and a shared covariance"
            )
        if count := len(model.mapped()):
            raise AttributeError(
                f"the borders are not linear in X, since {count} of its columns are skewed and "
                "were mapped to normal scores; fit with normal_scores=False"
            )
        coefficients = self._by_class(coefficients)
        return coefficients[1:] - coefficients[:1] if len(coefficients) == 2 else coefficients
