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
from typing import Literal

from ._classifier import Classifier
from ._settings import Cache, Names, Progress, RandomState, Scale, Shares
'''

SHARED = {
    "scale": 'Scale = "auto"',
    "represent": 'str = "none"',
    "calibrate": "bool = False",
    "unlabeled": 'float | str | None = "auto"',
    "random_state": "RandomState = 0",
    "n_jobs": "int | None = -1",
    "text": "Names = ()",
    "numeric": "Names = ()",
    "literal": "Names = ()",
    "share": "Shares | None = None",
    "rest": "float | str | None = None",
    "assess": "bool = False",
    "precision": "float | None = None",
    "cache": "Cache | None = None",
    "progress": "Progress | None = None",
}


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
    declarations: dict[str, str] = {}
    doc = [f"{summary}.", "", "Parameters", "----------"]
    for option in options:
        annotation, default = option.type_and_default()
        declarations[option.parameter] = f"{annotation} = {default!r}"
        doc.append(f"{option.parameter} : {option.values}, default={default!r}")
        doc += ["    " + line for line in textwrap.wrap(f"{option.help}.", 88)]
    doc += [", ".join(SHARED), "    See `Classifier`, which also lists the fitted attributes."]
    declarations |= SHARED
    body = [
        'r"""' + doc[0],
        *doc[1:],
        '"""',
        "",
        f"_name = {method!r}",
        f"_options = {tuple((o.name, o.parameter, o.type_and_default()[1]) for o in options)}",
        "",
        "def __init__(",
        "    self,",
        "    *,",
        *(f"    {name}: {declaration}," for name, declaration in declarations.items()),
        ") -> None:",
        *(f"    self.{name} = {name}" for name in declarations),
    ]
    return f"class {class_name(method)}(Classifier):\n" + textwrap.indent("\n".join(body), "    ")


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
