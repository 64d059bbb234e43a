"""Cross-validation for partly labeled data."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import BaseCrossValidator, StratifiedGroupKFold, StratifiedKFold

from ._features import Matrix
from ._files import Reading
from ._labels import Target, read_labels
from ._problem import check_order, read_groups
from ._settings import Names, RandomState, Unlabeled


class LabeledKFold(BaseCrossValidator):  # type: ignore[misc]
    """Shuffled, stratified folds of the labeled rows. Every unlabeled row is in each training set.

    With `groups`, the labeled rows of one source stay in one fold.

    Parameters
    ----------
    n_splits : int, default=5
    unlabeled, literal, random_state
        As for `Classifier`. Give the first two as the estimator has them.
    """

    # So that scikit-learn's metadata routing hands over the groups.
    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        n_splits: int = 5,
        *,
        unlabeled: Unlabeled = "auto",
        literal: Names = (),
        random_state: RandomState = 0,
    ) -> None:
        self.n_splits = n_splits
        self.unlabeled = unlabeled
        self.literal = literal
        self.random_state = random_state

    def split(
        self, X: Matrix | None, y: Target, groups: ArrayLike | None = None
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """The positions of the training rows and of the test rows, fold by fold."""
        check_order(X, y=y, groups=groups)
        codes = read_labels(y, Reading(self.unlabeled, self.literal)).codes
        labeled = np.flatnonzero(codes >= 0)
        sources = None if groups is None else read_groups(groups, len(codes))[labeled]
        kind = StratifiedKFold if sources is None else StratifiedGroupKFold
        folds = kind(self.n_splits, shuffle=True, random_state=self.random_state)
        for _, held_out in folds.split(labeled, codes[labeled], sources):
            yield np.delete(np.arange(len(codes)), labeled[held_out]), labeled[held_out]

    def get_n_splits(
        self, X: Matrix | None = None, y: Target | None = None, groups: ArrayLike | None = None
    ) -> int:
        """The number of folds."""
        return self.n_splits
