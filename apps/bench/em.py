"""EM with a shared covariance and 10 classes: the median iteration of a fit, and a whole fit."""

import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture

import fashion
from harness import BUILD, Row, best_time, run
from labeling import label

CLASSES = 10
LIKELIHOOD = "em:shrinkage=0,unlabeled-weight=1,fixed-priors=false"
Matrix = NDArray[np.float64]


def gaussians(rows: int, dimensions: int, classes: int = CLASSES) -> Matrix:
    """Overlapping classes; row i is of class i % classes."""
    random = np.random.default_rng(0)
    means = 0.5 * random.normal(size=(classes, dimensions))
    return means[np.arange(rows) % classes] + random.normal(size=(rows, dimensions))


def fashion_by_class() -> Matrix:
    images, labels = fashion.load()
    return images[np.argsort(labels, kind="stable").reshape(CLASSES, -1).T.ravel()] / 255.0


def peer_iteration(samples: Matrix, iterations: int) -> float:
    """Timed between the ends of successive iterations, which leaves out the start."""
    ends: list[float] = []

    class Timed(GaussianMixture):  # type: ignore[misc]
        def _print_verbose_msg_iter_end(self, *_: object) -> None:
            ends.append(time.perf_counter())

    mixture = Timed(
        CLASSES,
        covariance_type="tied",
        tol=0,
        max_iter=iterations + 1,
        init_params="random_from_data",
        reg_covar=1e-3,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        mixture.fit(samples)
    return float(np.median(np.diff(ends)))


def compare(name: str, samples: Matrix, peer_iterations: int) -> list[Row]:
    """We get the values in single precision, and the peers get the same ones in double."""
    singles = samples.astype(np.float32)
    samples = singles.astype(np.float64)
    with TemporaryDirectory() as folder:
        file = Path(folder, "samples")
        singles.tofile(file)
        command = (BUILD / "bench_em", file, samples.shape[1], CLASSES)
        # A fit is short enough for one disturbance to last through it, so five take turns.
        times = [[run(*command, threads).json() for threads in (1, 2)] for _ in range(5)]
    (one, last), (two, _) = np.median(times, axis=0)
    weights = np.ones((samples.shape[1], CLASSES))
    products = best_time(lambda: (samples @ weights).T @ samples)
    read = best_time(lambda: singles.ravel() @ singles.ravel())
    peer = peer_iteration(samples, peer_iterations)
    return [
        Row(name, "ms", 1e3 * one, "scikit-learn, tied mixture", 1e3 * peer),
        Row(f"{name}, the last", "ms", 1e3 * last, "scikit-learn, tied mixture", 1e3 * peer),
        Row(name, "ms", 1e3 * one, "its two products alone, by GEMM", 1e3 * products),
        Row(name, "ms", 1e3 * one, "one read of the data", 1e3 * read),
        Row(f"{name}, two threads", "ms", 1e3 * two, "one thread", 1e3 * one),
    ]


MCLUST = """
suppressMessages(library(mclust))
x <- matrix(readBin(commandArgs(TRUE)[1], "double", 1e6), ncol = 50, byrow = TRUE)
truth <- (seq_len(nrow(x)) - 1) %% 10
given <- replace(truth, -(1:100), NA)
time <- system.time(fit <- MclustSSC(x, given, G = 10, modelNames = "EEE", verbose = FALSE))
cat(time[["elapsed"]], fit$loglik)
"""


def whole_fit() -> list[Row]:
    """Both climb the same likelihood from the same labels."""
    samples = gaussians(20_000, 50)
    rows = np.arange(len(samples))
    with TemporaryDirectory() as folder:
        samples.tofile(Path(folder, "samples"))
        seconds, likelihood = run("Rscript", "-e", MCLUST, Path(folder, "samples")).output.split()
    labels = np.where(rows < 10 * CLASSES, rows % CLASSES, -1)
    ours = label(samples, labels, "--method", LIKELIHOOD, "--scale", "none", "--threads", 1).summary
    note = f"log-likelihoods {ours['objective'][-1]:.1f} and {float(likelihood):.1f}"
    peer = "mclust, MclustSSC"
    return [Row("Whole fit, 20,000 × 50", "s", ours["seconds"]["fit"], peer, float(seconds), note)]


def measure() -> list[Row]:
    rows = compare("200,000 × 50", gaussians(200_000, 50), 5)
    return rows + compare("Fashion-MNIST, 70,000 × 784", fashion_by_class(), 1) + whole_fit()
