"""Findings that show themselves in a terminal or a notebook."""

import html
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._files import File
from ._labels import Classes

_MEASURES = ("share", "recall", "precision", "auc")


@dataclass(frozen=True, repr=False, eq=False)
class Assessment:
    """The result of `Classifier.assessment`.

    `text` says how right the answers are. `classes` has each class's share, recall, precision and
    AUC, and the ends of their 90% intervals in columns such as `recall_low` and `recall_high`.
    """

    text: str
    classes: pd.DataFrame

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `Classifier.report`: one self-contained page, which a notebook shows inline."""

    html: str

    def save(self, file: File) -> None:
        Path(file).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's style apart from the notebook's.
        style = "width: 100%; height: 48rem; border: 0"
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def class_figures(summary: dict[str, Any], classes: Classes) -> pd.DataFrame:
    ends = {"value": "", "low": "_low", "high": "_high"}
    rows = [
        {name + ends[end]: (figures[name] or {}).get(end) for name in _MEASURES for end in ends}
        for figures in summary["classes"]
    ]
    return pd.DataFrame(rows, index=pd.Index(classes, name="class"), dtype=float)
