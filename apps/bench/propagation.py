"""Label propagation on one thread, by default over Fashion-MNIST with 10 labels a class."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg
from sklearn.semi_supervised import LabelSpreading

import fashion
from harness import BUILD, Row, run
from labeling import Classes, draw_per_class

CLASSES = 10
ALPHA = 0.99
DRAWS = 5
HARMONIC = "harmonic:class-mass=off"
Matrix = NDArray[np.float64]


def accuracy(predicted: Classes, truth: Classes, labels: Classes) -> float:
    return float(100 * np.mean((predicted == truth)[labels < 0]))


def answers(folder: Path, spec: str, draw: int) -> Classes:
    return np.array(np.fromfile(folder / f"{spec} {draw}.bin").reshape(-1, CLASSES).argmax(axis=1))


def one_hot(labels: Classes) -> Matrix:
    return np.array(labels[:, None] == np.arange(CLASSES), np.float64)


def peer_spreading(graph: sparse.csr_array, labels: Classes) -> tuple[float, LabelSpreading]:
    peer = LabelSpreading(kernel=lambda *_: graph, alpha=ALPHA, max_iter=10_000)
    start = time.perf_counter()
    peer.fit(np.zeros((len(labels), 1)), labels)
    return time.perf_counter() - start, peer


def peer_residual(graph: sparse.csr_array, labels: Classes, peer: LabelSpreading) -> float:
    """As semisup reports it. The peer divides its rows by their sums, so those are found again."""
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    step = ALPHA * (scale @ graph @ scale)
    source = (1 - ALPHA) * one_hot(labels)
    sums = one_hot(labels).sum(axis=1)
    for _ in range(peer.n_iter_):
        sums = step @ sums + (1 - ALPHA) * (labels >= 0)
    scores = peer.label_distributions_ * sums[:, None]
    residuals = np.linalg.norm(source + step @ scores - scores, axis=0)
    return float(np.max(residuals / np.linalg.norm(step @ source, axis=0)))


def peer_harmonic(graph: sparse.csr_array, labels: Classes) -> float:
    """Scaling both sides by the diagonal is Jacobi's preconditioner, at no cost in the loop."""
    start = time.perf_counter()
    free = graph[labels < 0]
    scale = sparse.diags_array(free.sum(axis=1) ** -0.5)
    system = sparse.csr_array(sparse.eye_array(free.shape[0]) - scale @ free[:, labels < 0] @ scale)
    for right in (scale @ (free @ one_hot(labels))).T:
        if cg(system, right, rtol=1e-6)[1] != 0:
            raise RuntimeError("SciPy's conjugate gradients did not converge")
    return time.perf_counter() - start


def on_one_graph(folder: Path) -> list[Row]:
    images, classes = fashion.load()
    truth = classes.astype(np.int64)
    draws = [draw_per_class(truth, 10, seed) for seed in range(DRAWS)]
    images.astype(np.float64).tofile(folder / "features.bin")
    np.savetxt(folder / "labels.csv", np.column_stack(draws), "%d", ",")
    ours = run(BUILD / "bench_propagation", folder, "spreading", HARMONIC).json()
    seconds = {name: min(fit["seconds"] for fit in fits) for name, fits in ours.items()}
    residual = max(fit["figures"]["residual"] for fit in ours["spreading"])
    rows, columns, weights = np.loadtxt(folder / "graph.txt", unpack=True)
    graph = sparse.csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))))

    times, peers = zip(*(peer_spreading(graph, labels) for labels in draws), strict=True)
    our_accuracy = peer_accuracy = 0.0
    for i, labels in enumerate(draws):
        predicted = answers(folder, "spreading", i)
        our_accuracy += accuracy(predicted, truth, labels) / DRAWS
        peer_accuracy += accuracy(peers[i].transduction_, truth, labels) / DRAWS
    residuals = f"residuals {residual:.1e} and {peer_residual(graph, draws[0], peers[0]):.1e}"
    scipy_seconds = min(peer_harmonic(graph, labels) for labels in draws[:2])
    peer = f"scikit-learn, LabelSpreading at α = {ALPHA}"
    return [
        Row("spreading on a given graph", "s", seconds["spreading"], peer, min(times), residuals),
        Row("its accuracy", "%", our_accuracy, peer, peer_accuracy, f"mean of {DRAWS} draws"),
        Row("harmonic on a given graph", "s", seconds[HARMONIC], "SciPy, CG", scipy_seconds),
    ]


def known_shares(folder: Path) -> list[Row]:
    truth = fashion.load()[1].astype(np.int64)
    draws = [draw_per_class(truth, 3, seed) for seed in range(20)]
    np.savetxt(folder / "labels.csv", np.column_stack(draws), "%d", ",")
    specs = [f"{name}:shares=({','.join(CLASSES * '1')})" for name in ("poisson-mbo", "poisson")]
    run(BUILD / "bench_propagation", folder, *specs)
    mbo, poisson = (
        np.array([accuracy(answers(folder, spec, i), truth, x) for i, x in enumerate(draws)])
        for spec in specs
    )
    note = f"20 draws; the gain's standard error is {np.std(mbo - poisson, ddof=1) / 20**0.5:.2f}"
    return [Row("poisson-mbo, 3 labels a class", "%", mbo.mean(), "poisson", poisson.mean(), note)]


def in_a_plane(folder: Path) -> list[Row]:
    points = np.random.default_rng(0).random((1_000_000, 2))
    points.tofile(folder / "features.bin")
    np.savetxt(
        folder / "labels.csv", draw_per_class((3 * points[:, 0]).astype(np.int64), 5, 0), "%d"
    )
    fits = run(BUILD / "bench_propagation", folder, "harmonic", "poisson").json()
    return [
        Row(
            f"{name} on a million points in a plane",
            "iterations",
            fit["iterations"],
            note=f"{fit['seconds']:.1f} s, residual {fit['figures']['residual']:.0e}",
        )
        for name, (fit,) in fits.items()
    ]


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        return on_one_graph(folder) + known_shares(folder) + in_a_plane(folder)
