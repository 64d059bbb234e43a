from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._features import Features
from ._settings import Progress, Scale

_Floats: TypeAlias = NDArray[np.float64]
_Numbers: TypeAlias = NDArray[np.integer]
# Each row's class number or -1, and the number of classes.
_Labels: TypeAlias = tuple[NDArray[np.intp], int]
_Path: TypeAlias = str | PathLike[str]

class Error(ValueError): ...
class OptionError(Error): ...
class DataError(Error): ...
class Cache: ...

class Context:
    def __init__(
        self,
        seed: int,
        threads: int | None,
        cache: Cache | None,
        progress: Progress | None,
        of_files: bool,
        /,
    ) -> None: ...

class Format:
    __members__: ClassVar[dict[str, Format]]

class ReadOptions:
    """It also has a field for each option of Files."""

    text: list[str]
    numeric: list[str]
    literal: list[str]
    unlabeled: list[str]
    group: str | None
    vote: list[str]
    label_file: list[_Path]
    encoding: str | None
    tab: str | None
    keep_cells: bool
    keep_table: bool
    labels_optional: bool

class Remark:
    of_unfamiliar_rows: bool
    def __init__(self, text: str, /) -> None: ...
    def text(self, of_files: bool, /) -> str: ...

class DataSchema:
    classes: list[str]
    label: str | None
    literal: list[str]
    columns: list[str]
    numbers: list[str]
    sources: list[str]
    dimensions: int
    is_plain: bool
    def __init__(self, numbers: list[str], /) -> None: ...
    def find(self, names: list[str], /) -> list[int]: ...
    def match_classes(self, spellings: list[str], options: ReadOptions, /) -> list[int | None]: ...

class Dataset:
    """It also has `shares`, `rest`, `votes`, `ids` and `blank`."""

    schema: DataSchema
    features: Features | None
    rows: int
    labels: _Labels
    graph: Features | None
    weights: _Floats
    groups: _Numbers
    audited: _Numbers
    suggested: _Numbers
    notes: list[Remark]
    warnings: list[Remark]
    def __init__(self, schema: DataSchema, features: Features | None, /) -> None: ...

class Frame:
    names: list[str]
    def __init__(self, name: str, rows: int, /) -> None: ...
    @staticmethod
    def from_arrow(name: str, stream: object, /) -> Frame: ...
    def add_numbers(self, name: str, numbers: _Floats, /) -> None: ...
    def add_lists(self, name: str, numbers: _Floats, starts: _Numbers, /) -> None: ...
    def add_texts(
        self, name: str, texts: list[str], codes: _Numbers, declared: bool, /
    ) -> None: ...
    def add_unreadable(self, name: str, /) -> None: ...
    def read(
        self, labels: _Labels, classes: list[str], options: ReadOptions, context: Context, /
    ) -> Dataset: ...
    def give_votes(self, data: Dataset, options: ReadOptions, context: Context, /) -> None: ...
    def read_for(self, schema: DataSchema, context: Context, /) -> Dataset: ...
    def read_cells(self) -> Dataset: ...

class FoundClasses:
    names: list[str]
    labels: list[int | None]
    notes: list[Remark]
    warnings: list[Remark]

class Gathered(Protocol):
    probabilities: _Floats
    labels: _Labels
    status: list[str]
    reasons: list[str]
    warnings: list[Remark]
    blank: int
    columns: list[tuple[str, float]]
    words: list[tuple[str, str, int, float]]

class Answers:
    def gather(self, explain: bool, context: Context, /) -> Gathered: ...

class Labeling(Answers):
    fitted: bool
    in_memory: bool
    data: Dataset
    def model(self, keep_examples: bool, /) -> Model: ...
    def summary(self) -> str: ...
    def assessment(self) -> str: ...
    def suggest(self, count: int, context: Context, /) -> list[tuple[int, float, int]]: ...
    def suspects(self, context: Context, /) -> list[tuple[int, int, float, int, float]]: ...
    def learning_curve(self, context: Context, /) -> list[tuple[int, float, bool]]: ...
    def report(self, title: str, explain: bool, context: Context, /) -> str: ...
    def write_sheet(
        self, file: _Path, suggest: int, audit: int, force: bool, context: Context, /
    ) -> None: ...

class Model:
    schema: DataSchema
    method: str
    def describe(self) -> str: ...
    def assessment(self) -> tuple[str, str] | None: ...
    def predict(
        self, rows: Dataset | list[_Path], options: ReadOptions, context: Context, /
    ) -> Answers: ...
    def save(self, file: _Path, force: bool, keep_examples: bool, /) -> None: ...

class SplitTask:
    data: str
    classes: list[str]
    seed: int
    seen: _Numbers
    scored: _Numbers
    # Of all rows; the others are of the seen ones.
    features: Features | None
    labels: _Labels
    weights: _Floats
    graph: Features | None

class SplitAnswers:
    def __init__(
        self,
        classes: _Numbers,
        probabilities: _Floats,
        scores: _Floats,
        spec: str,
        warnings: list[str],
        seconds: float,
        /,
    ) -> None: ...

class Experiment:
    title: str
    repeats: int
    test_fraction: float
    seed: int | None
    reference: str
    weighted_scores: bool
    copy_data: bool
    force: bool
    # The spec of a pipeline.
    preparation: str
    def set_measure(self, name: str, /) -> None: ...
    def set_budgets(
        self,
        labels_per_class: list[int],
        labels: list[int],
        splits: list[_Path],
        folds: int | None,
        unlabeled_rows: list[int],
        /,
    ) -> None: ...
    def add_data(
        self,
        name: str,
        data: Dataset,
        files: list[_Path],
        options: ReadOptions,
        splits: list[_Path],
        /,
    ) -> None: ...
    def set_methods(
        self,
        methods: Sequence[tuple[str, str, Callable[[SplitTask], SplitAnswers | str] | None]],
        /,
    ) -> None: ...
    def run(self, folder: _Path | None, context: Context, /) -> dict[str, Any]: ...
    def load(self, context: Context, /) -> list[Remark]: ...

class Gaussians:
    def numbers(self) -> _Numbers: ...
    def mapped(self) -> _Numbers: ...
    def priors(self) -> _Floats: ...
    def means(self) -> _Floats: ...
    def covariance(self, component: int, /) -> _Floats: ...
    def covariances(self) -> int: ...
    def votes(self) -> _Floats: ...
    def coefficients(self) -> _Floats: ...
    def log_densities(self, rows: Dataset, context: Context, /) -> _Floats: ...
    def discriminants(self, rows: Dataset, context: Context, /) -> _Floats: ...

def gaussians_of(model: Model, /) -> Gaussians | None: ...
def model_summary(model: Model, /) -> str: ...
def version() -> str: ...
def methods() -> list[tuple[str, str, list[tuple[str, str, str, str, str, list[str]]]]]: ...
def pipeline_settings(spec: str, /) -> tuple[str, Scale, str, bool, bool, float] | None: ...
def find_classes(
    spellings: list[str], counts: _Numbers, options: ReadOptions, /
) -> FoundClasses: ...
def read_files(files: list[_Path], options: ReadOptions, context: Context, /) -> Dataset: ...
def join_labels(data: Dataset, options: ReadOptions, /) -> None: ...
def read_model(file: _Path, /) -> Model: ...
def write_report(file: _Path, page: str, force: bool, /) -> None: ...
def label(
    rows: Dataset | list[_Path],
    options: ReadOptions,
    pipeline: str,
    shares: dict[str, float],
    rest: str | None,
    context: Context,
    /,
) -> Labeling: ...
def read_experiment(file: _Path, data: list[_Path], /) -> Experiment: ...
