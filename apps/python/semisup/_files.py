"""Data in files, and the options by which the library reads them and frames."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from os import PathLike
from typing import Literal, TypeAlias

import pandas as pd

from . import _core
from ._settings import Names, Unlabeled, listed, name_of

File: TypeAlias = str | PathLike[str]

# What still matters for a model's new rows: the model knows the rest.
FORM = (
    "id",
    "missing",
    "format",
    "delimiter",
    "decimal",
    "header",
    "first_line",
    "encoding",
    "tab",
)
_LISTS = ("ignore", "numeric", "categorical", "text", "unlabeled", "missing", "literal", "vote")


@dataclass(frozen=True)
class Files:
    """CSV, TSV, .xlsx, JSON Lines, ARFF, Parquet, LIBSVM text, .npy or IDX, to pass as X.

    The files bring their own labels, so there is no y:

        model = semisup.Auto().fit(semisup.Files("tickets.csv", label="topic"))
        model.predict("new.csv")  # a bare path will do where no option is needed

    Each option is the command line's flag of that name, and what is left out is guessed.
    `header=False` is --no-header. Several files are joined in order, and any may be gzipped.
    """

    paths: File | Sequence[File]
    _: KW_ONLY
    label: str | None = None
    label_file: File | Sequence[File] = ()
    vote: Names = ()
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
    format: Literal["auto", "table", "xlsx", "jsonl", "arff", "parquet", "libsvm", "npy", "idx"] = (
        "auto"
    )
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool = True
    first_line: int | None = None
    encoding: str | None = None
    tab: str | None = None


@dataclass(frozen=True)
class Reading:
    """What an estimator's or a call's own parameters say of how to read X and y."""

    unlabeled: Unlabeled = "auto"
    literal: Names = ()
    text: Names = ()
    numeric: Names = ()
    vote: Names = ()
    group: str | None = None
    keep_cells: bool = False
    keep_table: bool = False
    labels_optional: bool = False

    def options(self, files: Files | None = None) -> _core.ReadOptions:
        options = file_options(files) if files else _core.ReadOptions()
        options.text += listed(self.text)
        options.numeric += listed(self.numeric)
        options.vote += listed(self.vote)
        options.literal += listed(self.literal)
        if pd.isna(self.unlabeled):
            options.literal += ["-1"]
        elif self.unlabeled != "auto":
            options.unlabeled += [name_of(self.unlabeled)]
        options.group = self.group or options.group
        options.keep_cells, options.keep_table = self.keep_cells, self.keep_table
        options.labels_optional = self.labels_optional
        return options


def as_files(X: object) -> Files | None:
    if isinstance(X, str | PathLike):
        return Files(X)
    return X if isinstance(X, Files) else None


def paths_in(files: File | Sequence[File]) -> list[File]:
    return [files] if isinstance(files, str | PathLike) else list(files)


def file_options(files: Files, names: Sequence[str] = ()) -> _core.ReadOptions:
    """The options of these names, or else all."""
    options = _core.ReadOptions()
    for name in names or [field.name for field in fields(files)[1:]]:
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
