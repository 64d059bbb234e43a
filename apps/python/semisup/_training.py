"""A fit with its input, which advice and reports need."""

import json
from typing import Any

from . import _core
from ._files import Files, paths_in
from ._problem import Problem

# What a Dataset has besides its features and its schema.
_MEMBERS = (
    "labels",
    "graph",
    "weights",
    "groups",
    "shares",
    "rest",
    "audited",
    "suggested",
    "votes",
    "ids",
    "blank",
    "off_topic",
)
_REMARKS = ("notes", "warnings")


class Training:
    """A pickle holds only the input, since the same seed gives the same fit again."""

    def __init__(
        self,
        problem: Problem,
        pipeline: str,
        shares: dict[str, float],
        rest: str | None,
        seed: int,
        context: _core.Context,
    ) -> None:
        self.seed, self.of_files = seed, problem.of_files
        self._rows: _core.Dataset | Files | dict[str, Any] = problem.rows
        self._reading, self._array = problem.reading, problem.array
        self._pipeline, self._shares, self._rest = pipeline, shares, rest
        self._labeling: _core.Labeling | None = self._label(context)
        self._size = _size_of(self._labeling)
        self.model = self._labeling.model(True) if self._labeling.fitted else None

    def labeling(self, context: _core.Context) -> _core.Labeling:
        if self._labeling is None:
            labeling = self._label(context)
            if _size_of(labeling) != self._size:
                raise _core.DataError("the files have changed since the fit; fit again")
            self._labeling = labeling
        return self._labeling

    def __getstate__(self) -> dict[str, object]:
        state = vars(self) | {"_labeling": None}
        if self._labeling and self._labeling.in_memory:
            data = self._labeling.data
            rows = {name: getattr(data, name) for name in _MEMBERS}
            for name in _REMARKS:
                rows[name] = [remark.text(self.of_files) for remark in getattr(data, name)]
            array = data.features if self._array is None else self._array
            # The rows have their rest class and their shares by now.
            state |= {"_rows": rows, "_array": array, "_shares": {}, "_rest": None}
        return state

    def _label(self, context: _core.Context) -> _core.Labeling:
        rows = self._restored(self._rows) if isinstance(self._rows, dict) else self._rows
        source = paths_in(rows.paths) if isinstance(rows, Files) else rows
        options = self._reading.options(rows if isinstance(rows, Files) else None)
        return _core.label(source, options, self._pipeline, self._shares, self._rest, context)

    def _restored(self, rows: dict[str, Any]) -> _core.Dataset:
        assert self.model
        data = _core.Dataset(self.model.schema, self._array)
        for name, value in rows.items():
            setattr(data, name, list(map(_core.Remark, value)) if name in _REMARKS else value)
        return data


def _size_of(labeling: _core.Labeling) -> object:
    """The counts of rows and labels, the columns and the classes."""
    return json.loads(labeling.summary())["data"]


class _Skipped:
    """Pickles of version 0.2.0 hold their rows in classes that are gone. They still predict."""

    def __init__(self, *_: object) -> None: ...
    def __setstate__(self, _: object) -> None: ...


for _name in ("Column", "DateOrder", "Schema"):
    setattr(_core, _name, _Skipped)
