"""The 10 nearest neighbors of every row. Recall, the share of the true ones, is over 1,000 rows."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray
from pynndescent import NNDescent

import fashion
from em import gaussians
from harness import BUILD, Row, best_time, run

NEIGHBORS = 10
WANTED_RECALL = 0.975
Points = NDArray[np.float32]
Table = NDArray[np.int64]


class Truth:
    def __init__(self, points: NDArray[np.float64]) -> None:
        self.rows = np.arange(0, len(points), len(points) // 1000)
        norms = np.einsum("ij,ij->i", points, points)
        lists = []
        for rows in np.array_split(self.rows, 10):
            distances = norms - 2 * points[rows] @ points.T
            distances[np.arange(len(rows)), rows] = np.inf
            lists.append(np.argpartition(distances, NEIGHBORS)[:, :NEIGHBORS].copy())
        self.neighbors = np.concatenate(lists)

    def recall(self, found: Table) -> float:
        """Of the lists for `rows`. The peers also list each row as its own neighbor."""
        others = [near[near != row][:NEIGHBORS] for row, near in zip(self.rows, found, strict=True)]
        pairs = zip(self.neighbors, others, strict=True)
        return float(np.mean([np.isin(true, near).mean() for true, near in pairs]))


def our_search(points: NDArray[np.float64], truth: Truth, threads: int) -> tuple[Any, float]:
    """The program's times, and its recall."""
    with TemporaryDirectory() as folder:
        source, result = Path(folder, "points"), Path(folder, "neighbors")
        points.tofile(source)
        times = run(BUILD / "bench_neighbors", source, len(points), result, threads).json()
        return times, truth.recall(np.fromfile(result, np.int64).reshape(-1, NEIGHBORS)[truth.rows])


def descent(points: Points, width: int) -> Table:
    return np.array(
        NNDescent(points, n_neighbors=width, random_state=0, n_jobs=1).neighbor_graph[0]
    )


def inverted_file(points: Points, probes: int) -> Table:
    index = faiss.index_factory(points.shape[1], "PCA128,IVF512,Flat,RFlat")
    index.k_factor = 3
    faiss.extract_index_ivf(index).nprobe = probes
    index.train(points[::3])
    index.add(points)
    return np.array(index.search(points, NEIGHBORS + 1)[1])


def cheapest(
    search: Callable[[Points, int], Table], efforts: tuple[int, ...], points: Points, truth: Truth
) -> tuple[float, str]:
    """The processor time of the first effort that reaches the wanted recall, or of the last."""
    for effort in efforts:
        start = time.process_time()
        found = search(points, effort)
        seconds = time.process_time() - start
        if (reached := truth.recall(found[truth.rows])) >= WANTED_RECALL:
            break
    return seconds, f"{effort}: recall {reached:.3f}"


def images() -> list[Row]:
    pixels = fashion.load()[0].astype(np.float64)
    truth = Truth(pixels)
    (one, recall), (two, _) = (our_search(pixels, truth, threads) for threads in (1, 2))
    points = pixels.astype(np.float32)
    descent(points[:5000], NEIGHBORS + 1)  # compiles it
    descent_seconds, descent_note = cheapest(descent, (11, 13, 15, 20), points, truth)
    faiss_seconds, faiss_note = cheapest(inverted_file, (12, 16, 32), points, truth)
    work, seconds = f"Fashion-MNIST, recall {recall:.3f}", one["processor"]
    return [
        Row(work, "s", seconds, "PyNNDescent, warm", descent_seconds, f"neighbors {descent_note}"),
        Row(work, "s", seconds, "Faiss, PCA and IVF", faiss_seconds, f"probes {faiss_note}"),
        Row("Fashion-MNIST, two threads", "s", two["wall"], "one thread", one["wall"]),
    ]


def million() -> list[Row]:
    """Faiss's search is timed on every hundredth row, and scaled to all."""
    samples = gaussians(1_000_000, 50)
    truth = Truth(samples)
    ours, recall = our_search(samples, truth, 1)
    points = samples.astype(np.float32)
    index = faiss.IndexHNSWFlat(points.shape[1], 16)
    building = best_time(lambda: index.add(points), 1)
    for width in (11, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512):
        index.hnsw.efSearch = width
        if (reached := truth.recall(index.search(points[truth.rows], NEIGHBORS + 1)[1])) >= recall:
            break
    searching = 100 * best_time(lambda: index.search(points[::100], NEIGHBORS + 1), 1)
    work = f"1,000,000 × 50, recall {recall:.3f}"
    note = f"{building:.0f} s of it to build; efSearch {width}: recall {reached:.3f}"
    return [
        Row(work, "s", ours["wall"], "Faiss, HNSW", building + searching, note),
        Row(
            "One new row",
            "ms",
            1e3 * ours["later query"],
            "after loading",
            1e3 * ours["first query"],
        ),
    ]


def measure() -> list[Row]:
    return images() + million()
