import runpy

import pytest


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_script_for_a_release_still_runs(release):
    assert runpy.run_path(f"tests/released/script-{release}.py")["model"].summary_["format"] >= 1
