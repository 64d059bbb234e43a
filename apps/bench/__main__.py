"""Runs benchmark topics, and prints one Markdown report: python apps/bench [TOPIC]..."""

import argparse
import importlib
import os
from importlib.metadata import version
from pathlib import Path

from harness import SEMISUP, Row, run

# The peers read these when they load. Our programs are told their threads by a flag.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"

TOPICS = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef measure(" in path.read_text()
)


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((x.partition(": ")[2] for x in lines if x.startswith("model name")), "unknown")
    peers = (f"{name} {version(name)}" for name in ("scikit-learn", "scipy", "pandas"))
    ours = run(SEMISUP, "--version").output.strip()
    return f"{processor}, {os.cpu_count()} cores; {ours}; {', '.join(peers)}."


def figure(value: float, unit: str) -> str:
    return f"{float(f'{value:.4g}'):,g} {unit}".strip()


def table_line(row: Row) -> str:
    theirs = ratio = ""
    if row.theirs is not None:
        theirs = figure(row.theirs, row.unit)
        ratio = f"{row.theirs / row.ours:.2f}" if row.ours and row.unit != "%" else ""
    cells = (row.work, figure(row.ours, row.unit), row.peer, theirs, ratio, row.note)
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("topics", nargs="*", choices=TOPICS, help="default: all")
    topics = parser.parse_args().topics or TOPICS
    print(machine())
    for name in topics:
        topic = importlib.import_module(name)
        print(f"\n### {name}\n\n{topic.__doc__}\n")
        print("| Work | semisup | Beside | Its figure | Its ÷ ours | Note |\n" + "|---" * 6 + "|")
        print("\n".join(map(table_line, topic.measure())), flush=True)


if __name__ == "__main__":
    main()
