"""Another commit's program, built from the repository's history when a topic first asks for it."""

import os
import subprocess
import sys
from pathlib import Path

from harness import BUILD, ROOT, run

RELEASE = "449d3d1"


def commit() -> str:
    return os.environ.get("SEMISUP_BESIDE", RELEASE)


def program() -> Path:
    """The build stays in build/beside, for the next run."""
    name = run("git", "-C", ROOT, "rev-parse", "--verify", f"{commit()}^{{commit}}").output.strip()
    source = BUILD / "beside" / name
    build = source / "build"
    if not (build / "semisup").exists():
        print(f"Building {commit()} in {source}", file=sys.stderr)
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", name])
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        unity = ("-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
        run("cmake", "-S", source, "-B", build, "-G", "Ninja", *unity)
        run("cmake", "--build", build, "-j", os.cpu_count(), "--target", "semisup_cli")
    return build / "semisup"
