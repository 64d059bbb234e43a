"""What the benchmark topics share: result rows, timing, and running our programs."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SEMISUP_BUILD", ROOT / "build"))
SEMISUP = BUILD / "semisup"
FASHION = Path("/usr/share/datasets/fashion-mnist")


@dataclass(frozen=True)
class Row:
    """One measurement of ours, beside a peer's or a limit's from the same run."""

    work: str
    unit: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Run:
    """A finished program."""

    seconds: float
    peak_bytes: int
    output: str
    processor_seconds: float

    def json(self) -> Any:
        return json.loads(self.output)


def best_time(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The least time of several calls: noise only ever adds to it."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def run(*command: object) -> Run:
    """Runs a program under GNU time, whose peak memory does not include this process's own."""
    start = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%U %S %M", *map(str, command)], capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")
    user, system, peak = done.stderr.split()[-3:]
    return Run(seconds, 1024 * int(peak), done.stdout, float(user) + float(system))
