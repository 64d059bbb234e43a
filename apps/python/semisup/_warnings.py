"""The library's messages in Python's terms, and warnings that point at the caller's own line."""

import inspect
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from . import _core

# The library's messages name the command line's flags. A frame has parameters for only some.
_FOR_FRAMES = {
    r", or name it with --missing.*": ", or make it None",
    r"make it a gap: --missing=.*": "make it NaN",
    r"say which with --decimal.*|add --decimal comma": "convert the column to numbers",
    r"--text or --categorical": 'the parameter text or astype("category")',
    r"--categorical": 'astype("category")',
    r"add --ignore": "drop the column",
    r"--group\b": "the parameter groups",
    r"--label-file\b": "a sheet",
}
_FOR_ALL = {
    r"(?:add )?--(unlabeled|literal|missing)=(.*)": r'pass \1="\2"',
    r"add --no-header": "pass header=False",
    r"--decimal comma": 'decimal=","',
    r"--decimal point": 'decimal="."',
    r"--(format|represent) (table|pca)": r'\1="\2"',
    r"--first-line (\d+)": r"first_line=\1",
    r"--(first|label)-(line|file)": r"the parameter \1_\2",
    r"(?<![\w'-])--(label|id|ignore|numeric|categorical|text|group|weight|missing|unlabeled"
    r"|delimiter|represent)\b": r"the parameter \1",
}


class DataWarning(UserWarning):
    """A reason to distrust a result, or how its input was read."""


def warn(message: str, *, of_files: bool = False) -> None:
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(reworded(message, of_files=of_files), DataWarning, stacklevel=level)


@contextmanager
def in_python_words(*, of_files: bool = False) -> Iterator[None]:
    """Rewords the library's errors."""
    try:
        yield
    except _core.Error as error:
        error.args = (reworded(str(error), of_files=of_files),)
        raise


def reworded(message: str, *, of_files: bool = False) -> str:
    for flag, words in (_FOR_ALL if of_files else _FOR_FRAMES | _FOR_ALL).items():
        message = re.sub(flag, words, message)
    return message
