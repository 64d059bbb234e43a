"""Hands labels to the library, which decides which are classes, and gives them their type back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d

from . import _core
from ._files import Reading
from ._settings import name_of

Target: TypeAlias = ArrayLike | Sequence[float | str | None]
# Numbers, truth values or text: whatever the caller's labels are.
Classes: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Labels:
    given: Classes
    # In the library's order.
    classes: Classes
    # Each row's place in `classes`, or -1.
    codes: NDArray[np.intp]
    found: _core.FoundClasses


def read_labels(y: Target | None, reading: Reading) -> Labels:
    given, values, spellings, places = _spelled(y)
    if values.dtype.kind == "f":  # scikit-learn expects its own words for these
        _check_whole(values[values != reading.unlabeled])
    options = reading.options()
    if "-1" not in spellings:  # it is only the custom, so it need not occur
        options.unlabeled = [marker for marker in options.unlabeled if marker != "-1"]
    found = _core.find_classes(spellings, np.bincount(places, minlength=len(spellings)), options)
    labels = found.labels
    chosen: dict[int, int] = {}
    for place, (label, name) in enumerate(zip(labels, spellings, strict=True)):
        if label is not None and (label not in chosen or name == found.names[label]):
            chosen[label] = place
    classes = _of_one_type(values[[chosen[label] for label in sorted(chosen)]])
    return Labels(given, classes, _codes(labels)[places], found)


def read_known_labels(y: Target, schema: _core.DataSchema, reading: Reading) -> NDArray[np.intp]:
    """Each row's class number in a model, a higher number for another class, or -1."""
    _, _, spellings, places = _spelled(y)
    return _codes(schema.match_classes(spellings, reading.options()))[places]


def classes_named(names: list[str]) -> Classes:
    """A file holds only text, so numbers and truth values are told by their spelling."""
    if names == ["False", "True"]:
        return np.array([False, True])
    if all(re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,17})(\.0*)?", name) for name in names):
        return np.array([int(name.partition(".")[0]) for name in names])
    return np.array(names, dtype=object)


def with_class(classes: Classes, last: float | str) -> Classes:
    alike = np.asarray(last).dtype.kind == classes.dtype.kind
    others = [name for name in classes.tolist() if str(name) != str(last) and name != last]
    return np.array([*others, last], dtype=None if alike else object)


def labels_of(classes: Classes, codes: NDArray[np.intp], given: Classes | None = None) -> Classes:
    """Each row's class. A row with none keeps the mark that it was given, or gets None."""
    if (codes >= 0).all():
        return classes[codes]
    marks = np.full(len(codes), None) if given is None else given
    labels = marks.astype(np.result_type(marks, classes))
    labels[codes >= 0] = classes[codes[codes >= 0]]
    return labels


def as_column(values: object) -> Classes:
    """Of a value for each row, with its gaps."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    if hasattr(values, "to_pylist"):  # NumPy would fill the gaps of pyarrow's dictionaries
        values = values.to_pylist()
    elif hasattr(values, "has_nulls") and hasattr(values, "to_list") and values.has_nulls():
        values = values.to_list()  # and would make floats of polars' integers
    # pandas' own types keep their integers and gaps only as objects.
    as_objects = isinstance(getattr(values, "dtype", None), pd.api.extensions.ExtensionDtype)
    try:
        return np.asarray(values, dtype=object if as_objects else None)
    except ValueError:  # lists of several lengths
        return np.asarray(values, dtype=object)


def _spelled(y: Target | None) -> tuple[Classes, Classes, list[str], NDArray[np.intp]]:
    """y, its different values, their spellings followed by any gap's, and each row's spelling."""
    if y is None:
        raise _core.DataError("semisup requires y to be passed, but the target y is None")
    given = as_column(y)
    types = set(map(type, given.flat)) if given.dtype == object else set()
    if given.shape[1:] > (1,) or types & {list, tuple, set, frozenset, dict, np.ndarray}:
        raise _core.DataError("y gives a row several labels, but it gets one class; keep one")
    given = column_or_1d(given, warn=True)
    places, values = pd.factorize(given)
    spellings = [name_of(value) for value in values] + [""] * bool((places < 0).any())
    return given, values, spellings, np.where(places < 0, len(values), places)


def _codes(labels: list[int | None]) -> NDArray[np.intp]:
    return np.array([-1 if label is None else label for label in labels], dtype=np.intp)


def _of_one_type(values: Classes) -> Classes:
    if values.dtype != object or all(isinstance(value, str | bytes) for value in values):
        return values
    if any(isinstance(value, str | bytes) for value in values):
        raise _core.DataError("y mixes text with numbers; give all classes one type")
    numbers = np.array(values.tolist())
    if numbers.dtype.kind == "f":
        _check_whole(numbers)
    return numbers


def _check_whole(numbers: Classes) -> None:
    if not np.isfinite(numbers).all():
        raise _core.DataError("y holds infinity, which is no class")
    if (numbers != np.floor(numbers)).any():
        raise _core.DataError("y holds continuous values, not classes; if they are, pass text")
