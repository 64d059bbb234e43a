"""Warnings that point at the caller's own line."""

import inspect
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from . import _core

# The library's messages name the command line's flags.
_PYTHON_WORDS = {
    r"add --unlabeled=(.*)": r'pass unlabeled="\1"',
    r"add --literal=(.*)": r'pass literal="\1"',
    r", or name it with --missing.*": ", or make it None",
    r"say which with --decimal.*": "convert the column to numbers",
    r"--text or --categorical": 'the parameter text or astype("category")',
    r"--(text|numeric)\b": r"the parameter \1",
}


class DataWarning(UserWarning):
    """A reason to distrust a result, or how its input was read."""


def warn(message: str) -> None:
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_reworded(message), DataWarning, stacklevel=level)


@contextmanager
def in_python_words() -> Iterator[None]:
    """Rewords the errors of reading a frame."""
    try:
        yield
    except _core.Error as error:
        raise type(error)(_reworded(str(error))) from None


def _reworded(message: str) -> str:
    for flag, words in _PYTHON_WORDS.items():
        message = re.sub(flag, words, message)
    return message
