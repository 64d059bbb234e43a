"""Writes _estimators.py, one class for each method of the registry, into the built package.

As source, unlike classes made on import, they are known to editors and type checkers.
"""

import importlib
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

# An attribute of this name would hide the estimator's method.
RENAMED = {"fit": "fit_to"}

HEADER = '''\
"""One estimator for each method. Written by the build, from the library's registry."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from ._classifier import Classifier
'''

SHARED = """\
scale, represent, calibrate, unlabeled, random_state, n_jobs, text, numeric, literal, share, rest,
assess, precision, cache, progress, vote
    See `Classifier`, which also lists the fitted attributes."""


@dataclass
class Option:
    name: str
    default_text: str
    values: str
    help: str
    kind: str
    words: list[str]

    @property
    def parameter(self) -> str:
        return RENAMED.get(self.name, self.name.replace("-", "_"))

    def type_and_default(self) -> tuple[str, object]:
        if self.kind == "boolean":
            return "bool", self.default_text == "true"
        if self.kind == "spec":
            return "str | Classifier", self.default_text
        if self.kind == "choice":
            return f"Literal{self.words}", self.default_text

        number = int if self.kind in ("integer", "integers") else float
        is_list = self.kind in ("integers", "numbers")
        annotation = f"Sequence[{number.__name__}]" if is_list else number.__name__
        if self.words:
            annotation += f" | Literal{self.words}"
        if self.default_text in self.words:
            return annotation, self.default_text
        numbers = tuple(map(number, self.default_text.split(",")))
        return annotation, numbers if is_list else numbers[0]


def class_name(method: str) -> str:
    return "".join(word.capitalize() for word in method.split("-"))


def class_source(method: str, summary: str, options: list[Option]) -> str:
    doc = [f"{summary}.", "", "Parameters", "----------"]
    members = [f"method: ClassVar[str] = {method!r}  # type: ignore[misc]"]
    for option in options:
        annotation, default = option.type_and_default()
        doc.append(f"{option.parameter} : {option.values}, default={default!r}")
        doc += ["    " + line for line in textwrap.wrap(f"{option.help}.", 88)]
        details = f"default={default!r}, metadata={ {'option': option.name} }"
        members.append(f"{option.parameter}: {annotation} = field({details})")
    body = "\n".join(['r"""' + doc[0], *doc[1:], SHARED, '"""', "", *members])
    return (
        "@dataclass(repr=False, eq=False, kw_only=True)\n"
        f"class {class_name(method)}(Classifier):\n{textwrap.indent(body, '    ')}"
    )


def main(package: Path) -> None:
    # Imported by itself, since the package needs the file that is being written.
    sys.path.insert(0, str(package))
    classes = {
        class_name(name): class_source(name, summary, [Option(*option) for option in options])
        for name, summary, options in importlib.import_module("_core").methods()
        if name != "pipeline"
    }
    parts = [f"{HEADER}\n__all__ = {sorted(classes)}", *classes.values()]
    (package / "_estimators.py").write_text("\n\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
