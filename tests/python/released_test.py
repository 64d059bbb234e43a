import runpy

import pytest


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
def test_a_script_for_the_release_still_runs():
    assert runpy.run_path("tests/released/script-0.1.0.py")["model"].summary_["format"] >= 1
