"""Python's parameters in the library's terms."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from . import _core

# From a class to its share of all rows.
Shares: TypeAlias = Mapping[Any, float]
Scale: TypeAlias = Literal["auto", "none", "standard"]
# One name, or several.
Names: TypeAlias = str | Sequence[str]
# Each row's source, or the name of the column that holds it.
Groups: TypeAlias = ArrayLike | str
Unlabeled: TypeAlias = float | str | None
RandomState: TypeAlias = int | np.random.RandomState | None
# Gets the stage's name, how much of it is done, and its total.
Progress: TypeAlias = Callable[[str, int, int], object]


class Cache:
    """Keeps what depends on X alone, such as its neighbors, for the estimators that share it.

    Clones share it too, so a grid search builds one graph for each split. It is freed with the
    last estimator that has it. A pickled cache comes back empty.
    """

    def __init__(self) -> None:
        self._store = _core.Cache()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()

    def __repr__(self) -> str:
        return "Cache()"


def spec(name: str, settings: Mapping[str, object]) -> str:
    options = ",".join(f"{option}={_enclosed(_text(value))}" for option, value in settings.items())
    return f"{name}:{options}" if options else name


def _enclosed(text: str) -> str:
    return f"({text})" if ":" in text or "," in text else text


def _text(value: object) -> str:
    if value is None or isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, list | tuple | range | np.ndarray):
        return ",".join(map(_text, value))
    return str(value)


def seed_of(random_state: RandomState) -> int:
    """An integer is the seed itself, so that it means what --seed does."""
    if not isinstance(random_state, int | np.integer):
        return int(check_random_state(random_state).randint(2**31))
    if not 0 <= random_state < 2**64:
        raise _core.OptionError(f"random_state must be from 0 to 2**64 - 1, not {random_state}")
    return int(random_state)


def context(
    seed: int, n_jobs: int | None, cache: Cache | None, progress: Progress | None, of_files: bool
) -> _core.Context:
    if not isinstance(cache, Cache | None):
        raise _core.OptionError(f"cache takes a semisup.Cache or None, not {cache!r}")
    if progress is not None and not callable(progress):
        raise _core.OptionError(f"progress takes a function, such as print, not {progress!r}")
    threads = None if n_jobs == -1 else effective_n_jobs(n_jobs)
    return _core.Context(seed, threads, cache._store if cache else None, progress, of_files)


def name_of(value: object) -> str:
    """A class or a category as a file would spell it; the same for 1 and 1.0."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def listed(names: Names) -> list[str]:
    return [name_of(name) for name in ([names] if isinstance(names, str | int) else names)]
