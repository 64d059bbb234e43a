"""Warnings that point at the caller's own line."""

import inspect
import warnings
from collections.abc import Iterable

from . import _core


class DataWarning(UserWarning):
    """A reason to distrust a result."""


def warn(message: str) -> None:
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, DataWarning, stacklevel=level)


def warn_of(remarks: Iterable[_core.Remark], of_files: bool) -> None:
    for remark in remarks:
        warn(remark.text(of_files))
