"""What each part of `auto` is worth: its accuracy and time with that part left out."""

from collections.abc import Callable
from statistics import mean

import numpy as np

from auto import Matrix, Random, narrow_direction
from harness import ROOT, Row
from labeling import Classes, draw_per_class, label

Draw = Callable[[Random], tuple[Matrix, Classes]]
DRAWS = 6


def rules(random: Random) -> tuple[Matrix, Classes]:
    samples = random.lognormal(size=(1000, 20))
    return samples, ((samples[:, 0] > 1.5) | (samples[:, 1] < 0.5)).astype(np.int64)


def smooth_effects(random: Random) -> tuple[Matrix, Classes]:
    scores = random.normal(size=(1000, 12))
    odds = scores[:, 0] ** 2 - 1 + scores[:, 1] + scores[:, 2]
    return np.exp(scores), (odds > 0).astype(np.int64)


def rings(random: Random) -> tuple[Matrix, Classes]:
    truth = random.choice(2, 1000)
    angle = random.uniform(0, 2 * np.pi, 1000)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    return circle * (1 + truth[:, None]) + 0.08 * random.normal(size=(1000, 2)), truth


def embedding(random: Random) -> tuple[Matrix, Classes]:
    truth = random.choice(10, 1500)
    return 0.22 * random.normal(size=(10, 384))[truth] + random.normal(size=(1500, 384)), truth


def overlapping(random: Random) -> tuple[Matrix, Classes]:
    truth = (random.uniform(size=1000) < 0.1).astype(np.int64)
    return random.normal(size=(1000, 4)) + 0.8 * truth[:, None], truth


def digits(_: Random) -> tuple[Matrix, Classes]:
    table = np.loadtxt(ROOT / "datasets/digits.csv", delimiter=",", skiprows=1)
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(np.int64)


# Each part, on data of the kind that it is there for, with so many labels a class.
PARTS: list[tuple[str, str, Draw, int]] = [
    ("forest", "Two thresholds among skewed noise", rules, 30),
    ("kernel", "Curved effects of skewed columns", smooth_effects, 50),
    ("mixtures", "A class in a narrow direction", narrow_direction, 5),
    ("graphs", "Digits", digits, 3),
    ("refinement", "Ten classes in 384 dimensions", embedding, 2),
    ("evidence", "Two rings", rings, 1),
    ("shares", "Overlapping classes of 90 and 10%", overlapping, 15),
]


def worth(part: str, name: str, draw: Draw, per_class: int) -> Row:
    accuracy: dict[str, list[float]] = {"none": [], part: []}
    seconds = dict.fromkeys(accuracy, 0.0)
    for seed in range(DRAWS):
        samples, truth = draw(np.random.default_rng(seed))
        labels = draw_per_class(truth, per_class, seed)
        for without, found in accuracy.items():
            done = label(samples, labels, "--method", f"auto:without={without}", "--threads", 1)
            found.append(done.accuracy(truth, labels))
            seconds[without] += done.run.seconds / DRAWS
    note = f"{seconds['none']:.2f} s with it, {seconds[part]:.2f} s without"
    work = f"{name}, {per_class} a class"
    return Row(work, "%", mean(accuracy["none"]), f"without={part}", mean(accuracy[part]), note)


def measure() -> list[Row]:
    return [worth(*part) for part in PARTS]
