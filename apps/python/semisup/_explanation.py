"""What a model's answers rest on."""

import json
from dataclasses import dataclass

import pandas as pd

from ._labels import Classes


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


def read_explanation(
    reasons: list[str], summary: str, classes: Classes, names: list[str]
) -> Explanation:
    """`names` spells the classes as the summary does."""
    columns = json.loads(summary).get("importance", [])
    words = [
        (column["name"], word["word"], classes[names.index(word["class"])], word["value"])
        for column in columns
        for word in column.get("words", [])
    ]
    return Explanation(
        reasons,
        pd.DataFrame(columns, columns=["name", "value"]),
        pd.DataFrame(words, columns=["column", "word", "class", "value"]),
    )
