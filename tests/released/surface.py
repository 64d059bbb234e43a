"""Checks that the names of a release are all still there, and in their order.

    surface.py PROGRAM RELEASED.json    checks this checkout against a release
    surface.py PROGRAM                  prints this checkout's names, to record a new release

It runs in the project's root.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

Surface = dict[str, list[str]]

# Programs depend on the places of these, so new ones must come last.
ORDERED = ("struct ", "enum ", "columns ")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def header_names(header: Path) -> Surface:
    text = re.sub(r"//.*|SEMISUP_API ", "", header.read_text(encoding="utf-8"))
    surface = {
        f"enum {name}": re.findall(r"\w+", body)
        for name, body in re.findall(r"enum class (\w+)[^{]*\{([^}]*)\}", text)
    }
    for name, body in re.findall(r"^struct (\w+) \{\n(.*?)^\};", text, re.M | re.S):
        plain = re.sub(r"<.*>|\{[^{}\n]*\}| = [^;]*", "", body)
        members = re.findall(r"^  [\w:]+ ([\w, ]+);", plain, re.M)
        surface[f"struct {name}"] = re.findall(r"\w+", " ".join(members))
    public = re.sub(r"^ private:.*?^\};", "", text, flags=re.M | re.S)
    declared = re.findall(r"^(?:class|using) (\w+)|^(?:  )?\w[\w:<>,*& ]* (\w+)\(", public, re.M)
    surface[f"header {header.name}"] = sorted({kind or function for kind, function in declared})
    return surface


def command_names(program: str) -> Surface:
    surface: Surface = {}
    for command in re.findall(r"^  (\w+)  ", output_of(program, "--help"), re.M):
        flags = output_of(program, command, "--help")
        surface[f"command {command}"] = re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", flags, re.M)
    for method in re.findall(r"^  ([\w-]+)  ", output_of(program, "methods"), re.M):
        options = output_of(program, "methods", method)
        surface[f"method {method}"] = re.findall(r"^  ([\w-]+)=", options, re.M)
    return surface


def field_names(value: object, path: str = "") -> set[str]:
    if isinstance(value, list):
        return set().union(*(field_names(item, path) for item in value))
    # The figures are particular to a method's workings.
    if isinstance(value, dict) and path != ".figures":
        return set().union(*(field_names(item, f"{path}.{key}") for key, item in value.items()))
    return {path}


def output_names(program: str) -> Surface:
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, "summary.json")
        table = "datasets/penguins-few-labels.csv"
        answers = output_of(program, "label", table, "--suggest", "2", "--summary", summary)
        return {
            "columns of label": answers.partition("\n")[0].split(","),
            "summary": sorted(field_names(json.loads(summary.read_text(encoding="utf-8")))),
        }


def broken_promises(released: Surface, current: Surface) -> list[str]:
    broken = []
    for place, names in released.items():
        now = current.get(place)
        if now is None:
            broken.append(f"{place} is gone")
        elif place.startswith(ORDERED) and now[: len(names)] != names:
            broken.append(f"{place} began with {names}, and is now {now}")
        else:
            broken += [f"{place} has lost {name}" for name in names if name not in now]
    return broken


def main(program: str, released: str | None = None) -> str | None:
    current = command_names(program) | output_names(program)
    for header in sorted(Path("lib/include/semisup").glob("*.hpp")):
        current |= header_names(header)
    if released is None:
        lines = (f"  {json.dumps(place)}: {json.dumps(names)}" for place, names in current.items())
        print("{\n" + ",\n".join(lines) + "\n}")
        return None
    promised = json.loads(Path(released).read_text(encoding="utf-8"))
    return "\n".join(broken_promises(promised, current)) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
