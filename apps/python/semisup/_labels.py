"""Which rows are labeled, and with which classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d

from . import _core
from ._settings import Names, listed
from ._warnings import warn

Target: TypeAlias = ArrayLike | Sequence[float | str | None]
Unlabeled: TypeAlias = float | str | None
# Numbers, truth values or text: whatever the caller's labels are.
Classes: TypeAlias = NDArray[Any]

_ASK = "pass unlabeled=None if -1 is a class, or unlabeled=-1 if it means no label"


@dataclass(frozen=True)
class Labels:
    given: Classes
    classes: Classes
    # Each row's place in `classes`, or -1.
    codes: NDArray[np.intp]
    # How the rows without a label were marked, apart from the caller's marker.
    blanks: list[str]
    # The caller's marker, if no row has it.
    unmatched: str | None


def name_of(value: object) -> str:
    """A class or category as a file would spell it; the same for 1, 1.0 and "+1"."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    text = value.decode() if isinstance(value, bytes) else str(value)
    return _core.canonical(text.strip())


def classes_named(names: list[str]) -> Classes:
    """A model file holds only text, so numbers and truth values are told by their spelling."""
    if names == ["False", "True"]:
        return np.array([False, True])
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name_of(name)) for name in names):
        return np.array([int(name_of(name)) for name in names])
    return np.array(names, dtype=object)


def labels_named(classes: Classes, codes: NDArray[np.intp]) -> Classes:
    """Each row's class, or None."""
    return np.array([*classes.tolist(), None], dtype=object)[codes]


def read_labels(y: Target | None, unlabeled: Unlabeled, literal: Names = ()) -> Labels:
    if y is None:
        raise _core.DataError("semisup requires y to be passed, but the target y is None")
    if isinstance(y, np.ma.MaskedArray):
        y = np.where(np.ma.getmaskarray(y), np.array(None), y.data.astype(object))
    # pandas' own types keep their integers and gaps only as objects.
    as_objects = isinstance(getattr(y, "dtype", None), pd.api.extensions.ExtensionDtype)
    given = column_or_1d(np.asarray(y, dtype=object if as_objects else None), warn=True)
    codes, values = pd.factorize(given)
    names = [name_of(value) for value in values]
    blanks = [name for name in names if _core.is_blank(name) and name not in listed(literal)]
    is_class = np.array([name not in blanks for name in names], dtype=bool)
    unmatched = None
    if unlabeled is not None:
        marker = "-1" if unlabeled == "auto" else name_of(unlabeled)
        is_marker = np.array([name == marker for name in names], dtype=bool)
        if unlabeled == "auto" and is_marker.any():
            others = [name for name, keep in zip(names, is_class & ~is_marker, strict=True) if keep]
            has_gaps = bool((codes < 0).any() or not is_class.all())
            _check_minus_one(others, has_gaps, float(np.mean(codes == is_marker.argmax())))
        if unlabeled != "auto" and not is_marker.any() and not _core.is_blank(marker):
            unmatched = marker
        is_class &= ~is_marker

    classes, places = np.unique(_of_one_type(values[is_class]), return_inverse=True)
    # The extra last entry serves the code -1, which factorize gives to a gap.
    renumbered = np.full(len(values) + 1, -1, dtype=np.intp)
    renumbered[np.flatnonzero(is_class)] = places
    # NumPy spells NaN as "nan" among texts.
    blanks = [name for name in blanks if name != "nan"] + [""] * bool((codes < 0).any())
    return Labels(given, classes, renumbered[codes], blanks, unmatched)


def with_rest(labels: Labels, rest: float | str) -> Labels:
    """Adds a last class, which no row is labeled with."""
    if name_of(rest) in map(name_of, labels.classes):
        raise _core.DataError(f"rows are labeled {rest!r}, so it cannot name the rest")
    alike = np.asarray(rest).dtype.kind == labels.classes.dtype.kind
    classes = np.array([*labels.classes, rest], dtype=None if alike else object)
    return replace(labels, classes=classes)


def _check_minus_one(classes: list[str], has_gaps: bool, share: float) -> None:
    """Speaks up wherever -1 could well be a class."""
    if not classes or not all(re.fullmatch(r"-?[0-9]+", name) for name in classes):
        return
    if has_gaps:
        raise _core.DataError(f"y holds both -1 and missing values; {_ASK}")
    if classes == ["1"]:
        raise _core.DataError(f"y holds only -1 and 1; {_ASK}")
    if any(name.startswith("-") for name in classes):
        raise _core.DataError(f"y holds -1 beside other negative classes; {_ASK}")
    # As common as two classes with unlabeled rows are three classes, and SVMlight's 0 for none.
    if sorted(classes) == ["0", "1"] and share < 0.8:
        warn(f"y holds -1, 0 and 1, and -1 is taken as no label; {_ASK}")


def _of_one_type(values: Classes) -> Classes:
    if values.dtype == object:
        texts = sum(isinstance(value, str | bytes) for value in values)
        if 0 < texts < len(values):
            raise _core.DataError("y mixes text with numbers; give all classes one type")
        if texts == 0:
            values = np.array(values.tolist())
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise _core.DataError("y holds infinity, which is no class")
    if values.dtype.kind == "f" and (values != np.floor(values)).any():
        raise _core.DataError("y holds continuous values, not classes; if they are, pass text")
    return values
