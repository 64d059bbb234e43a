"""Python's parameters in the library's terms."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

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
RandomState: TypeAlias = int | np.random.RandomState | None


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


def context(random_state: RandomState, n_jobs: int | None) -> _core.Context:
    # An integer is the seed itself, so that it means what --seed does.
    if isinstance(random_state, int | np.integer):
        if not 0 <= random_state < 2**64:
            raise _core.OptionError(f"random_state must be from 0 to 2**64 - 1, not {random_state}")
        seed = int(random_state)
    else:
        seed = int(check_random_state(random_state).randint(2**31))
    return _core.Context(seed, None if n_jobs == -1 else effective_n_jobs(n_jobs))


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]
