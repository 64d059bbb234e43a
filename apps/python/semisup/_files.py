"""Data in files, read as the command line reads it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from os import PathLike
from typing import Literal, TypeAlias

from . import _core
from ._settings import Names, listed
from ._warnings import in_python_words, warn

File: TypeAlias = str | PathLike[str]

# What still matters for a model's new rows: the model knows the rest.
_FORM = ("id", "missing", "format", "delimiter", "decimal", "header", "first_line")
_LISTS = ("ignore", "numeric", "categorical", "text", "unlabeled", "missing", "literal")


@dataclass(frozen=True)
class Files:
    """CSV, TSV, ARFF, Parquet, LIBSVM text, .npy or IDX, gzipped or not, to pass as X.

    The files bring their own labels, so there is no y:

        model = semisup.Auto().fit(semisup.Files("tickets.csv", label="topic"))
        model.predict("new.csv")  # a bare path will do where no option is needed

    Each option is the command line's flag of that name, and what is left out is guessed.
    `header=False` is --no-header. Several files are joined in order.
    """

    paths: File | Sequence[File]
    _: KW_ONLY
    label: str | None = None
    label_file: File | Sequence[File] = ()
    unlabeled: Names = ()
    ignore: Names = ()
    numeric: Names = ()
    categorical: Names = ()
    text: Names = ()
    weight: str | None = None
    literal: Names = ()
    group: str | None = None
    graph: File | None = None
    id: str | None = None
    missing: Names = ()
    format: Literal["auto", "table", "arff", "parquet", "libsvm", "npy", "idx"] = "auto"
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool = True
    first_line: int | None = None


def as_files(X: object) -> Files | None:
    if isinstance(X, str | PathLike):
        return Files(X)
    return X if isinstance(X, Files) else None


def paths_in(files: File | Sequence[File]) -> list[File]:
    return [files] if isinstance(files, str | PathLike) else list(files)


def read_files(files: Files, context: _core.Context, *, for_round: bool = False) -> _core.Rows:
    """For a round of labeling, the cells are kept and there need be no labels."""
    options = _options(files, [field.name for field in fields(files)[1:]])
    options.keep_table = True
    options.keep_cells = options.labels_optional = for_round
    with in_python_words(of_files=True):
        return _warned(_core.read_files(paths_in(files.paths), options, context))


def read_files_for(files: Files, schema: _core.Schema, context: _core.Context) -> _core.Rows:
    options = _options(files, _FORM)
    with in_python_words(of_files=True):
        return _warned(_core.read_files_for(paths_in(files.paths), schema, options, context))


def _warned(rows: _core.Rows) -> _core.Rows:
    for message in rows.warnings:
        warn(message, of_files=True)
    return rows


def _options(files: Files, names: Sequence[str]) -> _core.ReadOptions:
    options = _core.ReadOptions()
    for name in names:
        given = getattr(files, name)
        try:
            if name == "format":
                setattr(options, name, _core.Format.__members__[given])
            elif name == "label_file":
                setattr(options, name, paths_in(given))
            else:
                setattr(options, name, listed(given) if name in _LISTS else given)
        except (KeyError, TypeError, ValueError):
            raise _core.OptionError(f"{name} cannot be {given!r}") from None
    return options
