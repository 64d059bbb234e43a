"""Findings that show themselves in a terminal or a notebook."""

import html
import json
from dataclasses import dataclass

import pandas as pd

from . import _core
from ._files import File
from ._labels import Classes

_MEASURES = ("share", "recall", "precision", "auc")
_ENDS = {"value": "", "low": "_low", "high": "_high"}


@dataclass(frozen=True, repr=False, eq=False)
class Assessment:
    """The result of `Classifier.assessment`.

    `text` says how right the answers are. `classes` has each class's share, recall, precision and
    AUC, and the ends of their 90% intervals in columns such as `recall_low` and `recall_high`.
    `votes` has each source's `coverage`, its `accuracy` with such ends, how many true labels
    `checked` that, and its `agreement` with the fit.
    """

    text: str
    classes: pd.DataFrame
    votes: pd.DataFrame

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `Classifier.report`: one self-contained page, which a notebook shows inline."""

    html: str

    def save(self, file: File, *, force: bool = False) -> None:
        """Write the page whole or not at all. Only `force` replaces anything but a report."""
        _core.write_report(file, self.html, force)

    def _repr_html_(self) -> str:
        # A frame keeps the page's style apart from the notebook's.
        style = "width: 100%; height: 48rem; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


@dataclass(frozen=True)
class Explanation:
    """The result of `Classifier.explain`.

    Attributes
    ----------
    reasons : list of str
        For each row, its weightiest cells and words, and the labeled rows most like it.
    importance : DataFrame
        The columns' `name` and `value`, the greatest first. The value is the mean probability
        that moves to other classes when a row's cell is left blank.
    words : DataFrame
        The weightiest words of each text `column`: the `word`, the `class` that it speaks for,
        and its `value`.
    """

    reasons: list[str]
    importance: pd.DataFrame
    words: pd.DataFrame


def source_figures(summary: str) -> pd.DataFrame:
    sources = json.loads(summary).get("votes", [])
    rows = [
        [it["coverage"], *map((it["accuracy"] or {}).get, _ENDS), it["checked"], it["agreement"]]
        for it in sources
    ]
    columns = ["coverage", *("accuracy" + end for end in _ENDS.values()), "checked", "agreement"]
    index = pd.Index([it["name"] for it in sources], name="source")
    return pd.DataFrame(rows, index, columns, dtype=float)


def class_figures(summary: str, classes: Classes) -> pd.DataFrame:
    rows = [
        {name + _ENDS[end]: (figures[name] or {}).get(end) for name in _MEASURES for end in _ENDS}
        for figures in json.loads(summary)["classes"]
    ]
    return pd.DataFrame(rows, index=pd.Index(classes, name="class"), dtype=float)
