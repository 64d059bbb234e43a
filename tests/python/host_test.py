"""semisup inside a program that forks, pickles, and exits with threads running."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import semisup

PRELUDE = """
import numpy as np, semisup
X = np.random.default_rng(0).normal(size=(20000, 8)) + 4 * (np.arange(20000) % 2)[:, None]
y = np.where(np.arange(20000) < 20, np.arange(20000) % 2, -1)
model = semisup.Em(n_jobs=2).fit(X, y)
"""


def run_python(code, **variables):
    environment = os.environ | variables | {"PYTHONPATH": str(Path(semisup.__file__).parents[1])}
    command = [sys.executable, "-c", PRELUDE + code]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done


def test_a_forked_child_fits_and_predicts():
    code = """
import multiprocessing
def work(_):
    return (model.fit(X, y).predict(X) == np.arange(20000) % 2).mean()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(min(pool.map(work, range(2))))
"""
    assert float(run_python(code).stdout) > 0.99


def test_python_exits_while_daemon_threads_predict():
    code = """
import threading, time
def work(call):
    while True:
        call()
for call in (lambda: model.predict(X), lambda: semisup.Auto().fit(X, y)):
    threading.Thread(target=work, args=[call], daemon=True).start()
time.sleep(0.3)
"""
    assert run_python(code).stderr == ""


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_pickle_protocol(protocol, penguins):
    X, y = penguins
    X["seen"] = [f"2024-01-{1 + row % 28:02}" for row in range(len(X))]
    model = semisup.Em(numeric="seen", cache=semisup.Cache(), assess=True).fit(X, y)
    copy = pickle.loads(pickle.dumps(model, protocol))
    np.testing.assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    assert copy.assessment().text == model.assessment().text
    assert copy.explain().reasons == model.explain().reasons
