"""Many labels and classes, on one thread: `auto` and the linear models, from file to answers."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize, scale
from sklearn.svm import SVC, LinearSVC

import fashion
from em import gaussians
from harness import SEMISUP, Row, best_time, run
from labeling import Classes, draw_per_class, label

Matrix = NDArray[np.float64]


def first_labels(truth: Classes, count: int) -> Classes:
    return np.where(np.arange(len(truth)) < count, truth, -1)


def beside_three_peers(samples: Matrix, truth: Classes, count: int) -> Row:
    scores = []

    def fit_peers() -> None:
        rows = scale(samples)
        peers = (LogisticRegression(C=10, max_iter=300), SVC(C=10), RandomForestClassifier())
        for peer in peers:
            scores.append(peer.fit(rows[:count], truth[:count]).score(rows[count:], truth[count:]))

    theirs = best_time(fit_peers, 1)
    labels = first_labels(truth, count)
    ours = label(samples, labels, "--threads", 1)
    note = f"{ours.accuracy(truth, labels):.1f}% right; the best of them {100 * max(scores):.1f}%"
    return Row(f"`auto`, {count:,} labels", "s", ours.run.seconds, "three peers", theirs, note)


def growth(work: str, samples: list[Matrix], labels: list[Classes]) -> list[Row]:
    small, large = (label(x, y, "--threads", 1).run for x, y in zip(samples, labels, strict=True))
    return [
        Row(f"Time, {work}", "×", large.seconds / small.seconds, "the limit", 10),
        Row(f"Memory, {work}", "×", large.peak_bytes / small.peak_bytes, "the limit", 10),
    ]


def topics(rows: int, classes: int, words: int) -> tuple[sparse.csr_matrix, Classes]:
    """Texts of 20 words by Zipf's law, of which a fifth follow their class's own order."""
    random = np.random.default_rng(0)
    truth = np.arange(rows) % classes
    ranks = (words ** random.random((rows, 20))).astype(np.int64)
    terms = (ranks + (random.random(ranks.shape) < 0.2) * 61 * (truth[:, None] + 1)) % words
    owners = np.repeat(np.arange(rows), 20)
    counts = sparse.csr_matrix((np.ones(terms.size), (owners, terms.ravel())), (rows, words))
    return normalize(counts.sign()), truth


def beside_liblinear() -> list[Row]:
    count = 10_000
    texts, truth = topics(count + 2000, 80, 5000)
    peers = {
        "logistic": OneVsRestClassifier(LogisticRegression(solver="liblinear", C=5000, tol=0.01)),
        "svm": LinearSVC(dual=True, tol=0.1),
    }
    rows = []
    with TemporaryDirectory() as folder:
        data, out = Path(folder, "texts.svm"), Path(folder, "out.csv")
        dump_svmlight_file(texts, first_labels(truth, count), str(data), zero_based=False)
        flags = ("--unlabeled=-1", "--no-calibrate", "--top", 1, "--threads", 1, "--out", out)
        for method, peer in peers.items():
            theirs = best_time(partial(peer.fit, texts[:count], truth[:count]), 1)
            right = peer.score(texts[count:], truth[count:])
            for spec in (method, f"{method}:tolerance=1e-3"):
                ours = run(SEMISUP, "label", data, "--method", spec, *flags)
                answers = np.loadtxt(out, delimiter=",", skiprows=1 + count, usecols=1)
                note = f"{np.mean(answers == truth[count:]):.1%} and {right:.1%} right"
                rows.append(Row(f"`{spec}`", "s", ours.seconds, "LIBLINEAR", theirs, note))
    return rows


def measure() -> list[Row]:
    images, classes = fashion.load()
    samples = np.ascontiguousarray(PCA(30, random_state=0).fit_transform(images[:12_000] / 255))
    truth = classes[:12_000].astype(np.int64)
    few_and_many = (30, 300)
    return [
        beside_three_peers(samples[:6000], truth[:6000], 2000),
        beside_three_peers(samples, truth, 8000),
        *growth(
            "800 to 8,000 labels", [samples] * 2, [first_labels(truth, n) for n in (800, 8000)]
        ),
        *growth(
            "30 to 300 classes",
            [gaussians(3000, 50, k) for k in few_and_many],
            [draw_per_class(np.arange(3000) % k, 600 // k, 0) for k in few_and_many],
        ),
        *beside_liblinear(),
    ]
