"""Keeps the README and docs/ true. docs/architecture.md gives the rules for a page."""

import math
import os
import random
import re
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "datasets/README.md", *sorted(DOCS.glob("*.md"))]
PATH = f"{Path(os.environ['SEMISUP']).resolve().parent}:{os.environ['PATH']}"

FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
SHOWN_OUTPUT = re.compile(r"\n```text\n(.*?)^```", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"[-+]?\d[\d.]*(e[-+]\d+)?")


class Block(NamedTuple):
    code: str
    output: str


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def prose(page: Path) -> str:
    return FENCE.sub("", read(page))


def blocks(page: Path, language: str) -> Iterator[Block]:
    text = read(page)
    for fence in FENCE.finditer(text):
        if fence[1] == language:
            shown = SHOWN_OUTPUT.match(text, fence.end())
            yield Block(fence[2], shown[1] if shown else "")


def runnable_commands(code: str) -> list[str]:
    """Never those that build or install."""
    if code.startswith("# Needs ") or "/usr/share/datasets" in code:
        return []
    lines = code.replace("\\\n", "").splitlines()
    programs = ("semisup ", "printf ", "head ", "cut ", "awk ")
    return [line for line in lines if line.startswith(programs)]


def shell(command: str, folder: Path = ROOT) -> str:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": PATH},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode != 0:
        raise AssertionError(f"{command}\nended with {done.returncode}: {done.stderr}")
    return done.stderr + done.stdout


def without_numbers(line: str) -> str:
    return " ".join(NUMBER.sub("0", line).split())


def shows(output: str, line: str) -> bool:
    pattern = ".*".join(map(re.escape, without_numbers(line).split("…")))
    return any(re.fullmatch(pattern, without_numbers(real)) for real in output.splitlines())


def write_npy(file: Path, shape: tuple[int, ...], values: list[float]) -> None:
    header = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).ljust(117) + "\n"
    numbers = struct.pack(f"<{len(values)}f", *values)
    file.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + numbers)


def furnish(folder: Path) -> None:
    """The bundled data, and small stand-ins for the arrays of large-data.md."""
    (folder / "datasets").symlink_to(ROOT / "datasets")
    draw = random.Random(0)
    for part in range(2):
        values = [draw.gauss(4 * (row % 2), 1) for row in range(100) for _ in range(3)]
        write_npy(folder / f"part-{part}.npy", (100, 3), values)
    write_npy(folder / "labels.npy", (200,), [0, 1, 0, 1] + [math.nan] * 196)


def unindented(code: str) -> str:
    return "".join(f"\n{line.strip()}" for line in code.splitlines()) + "\n"


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_in_code(page: Path) -> set[str]:
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`]+)`", prose(page)))))


def options_of(method: str) -> set[str]:
    return set(re.findall(r"^  ([\w-]+)=", shell(f"semisup methods {method}"), re.MULTILINE))


class ManualTest(unittest.TestCase):
    def test_commands_run_and_print_what_is_shown(self) -> None:
        ran = 0
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as scratch:
                furnish(Path(scratch))
                for code, shown in blocks(page, "sh"):
                    commands = runnable_commands(code)
                    output = "".join(shell(command, Path(scratch)) for command in commands)
                    ran += len(commands)
                    for line in shown.splitlines() if commands else []:
                        self.assertTrue(shows(output, line), f"{line!r} is not in:\n{output}")
        self.assertGreater(ran, 0)

    def test_cpp_is_quoted_from_the_examples(self) -> None:
        examples = [unindented(read(file)) for file in (ROOT / "apps/examples").glob("*.cpp")]
        quotes = [(page, block.code) for page in PAGES for block in blocks(page, "cpp")]
        self.assertTrue(quotes)
        for page, code in quotes:
            with self.subTest(page.name):
                self.assertTrue(any(unindented(code) in example for example in examples), code)

    def test_relative_links_resolve(self) -> None:
        for page in PAGES:
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                with self.subTest(page.name, link=link):
                    self.assertTrue(target.exists(), "no such file")
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_every_option_is_on_its_methods_page(self) -> None:
        overview = DOCS / "methods.md"
        pages = dict(re.findall(r"\[`([\w-]+)`\]\(([^)#]*)", prose(overview)))
        methods = re.findall(r"^  ([\w-]+)  ", shell("semisup methods"), re.MULTILINE)
        self.assertCountEqual(pages, methods)
        # Those that build a graph are described once, for all methods that take them.
        of_graphs = options_of("spreading") & options_of("eigenmaps") & options_of("network")
        self.assertIn("neighbors", of_graphs)
        for method in methods:
            with self.subTest(method):
                options = options_of(method)
                page = DOCS / pages[method] if pages[method] else overview
                own = options - of_graphs if of_graphs <= options else options
                self.assertEqual(own - words_in_code(page), set(), f"missing from {page.name}")


if __name__ == "__main__":
    unittest.main()
