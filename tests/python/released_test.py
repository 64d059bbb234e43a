import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
def test_the_last_releases_manual_still_runs(tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(ROOT / "tests/released/manual/python.py"))
    assert names["search"].best_score_ > 0.8
