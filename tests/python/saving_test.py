"""Model files, reports and pickles."""

import copy
import pickle
import resource
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import semisup
from conftest import ROOT
from host_test import run_python
from scipy import sparse


def test_a_full_disk_leaves_the_old_report(blobs, tmp_path):
    model = semisup.Lda().fit(*blobs[:2])
    old, new = model.report("old"), model.report("new")
    old.save(tmp_path / "report.html")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(semisup.DataError, match=r"report\.html"):
            new.save(tmp_path / "report.html")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [file.read_text() for file in tmp_path.iterdir()] == [old.html]


def test_only_force_replaces_the_users_files(penguins, tmp_path):
    X, y = penguins
    file, table = tmp_path / "d.csv", X.assign(label=y).to_csv(index=False)
    file.write_text(table)
    model = semisup.Lda().fit(file)
    for save in [
        model.save,
        model.report().save,
        lambda file, **force: semisup.write_sheet(file, X, **force),
    ]:
        with pytest.raises(semisup.DataError, match="force=True"):
            save(file)
        assert file.read_text() == table
        save(file, force=True)
        save(file)  # its own output
        assert file.read_bytes() != table.encode()
        file.write_text(table)


def test_a_model_file_holds_examples_only_on_request(penguins, command_line):
    X, y = penguins
    X.insert(0, "id", [f"ring-{row}" for row in X.index])
    model = semisup.Em().fit(X, y)
    model.save("plain.model")
    model.save("examples.model", keep_examples=True)
    assert b"ring-" not in Path("plain.model").read_bytes()
    assert "no id and no single row" in semisup.load("plain.model").info()
    assert semisup.load("examples.model").info() == model.info()
    assert "ring-" in semisup.load("examples.model").explain(X.head(2)).reasons[1]
    assert command_line("info", "plain.model") == semisup.load("plain.model").info() + "\n"


def test_a_loaded_model_gives_the_stored_estimates(penguins, tmp_path):
    model = semisup.Em(assess=True).fit(*penguins)
    model.save(tmp_path / "model")
    stored, own = semisup.load(tmp_path / "model").assessment(), model.assessment()
    pd.testing.assert_frame_equal(stored.classes, own.classes)
    assert stored.text.splitlines()[0] == own.text.splitlines()[0]
    semisup.Em().fit(*penguins).save(tmp_path / "model")
    with pytest.raises(semisup.OptionError, match="assess=True"):
        semisup.load(tmp_path / "model").assessment()


def fit_of_each_kind(kind, X, y, folder):
    rows = np.arange(len(y))
    model = semisup.Em(assess=True, random_state=np.random.RandomState(1))
    frame = pd.DataFrame(X, columns=list("abc")).assign(id=[f"r{row}" for row in rows])
    if kind == "floats":
        more = {"sample_weight": 1 + rows % 2, "groups": rows // 2, "audit": rows < 12}
        return model.set_params(share={0: 0.4}).fit(X.astype(np.float32), y, **more)
    if kind == "sparse":
        return model.fit(sparse.csr_array(X), y)
    if kind == "rest":
        return model.set_params(rest=-5, unlabeled=-1).fit(frame, np.where(y == 2, -1, y))
    if kind == "reader":
        return model.fit(pa.table(frame).to_reader(), y)
    if kind == "graph":
        links = sparse.eye_array(len(y), k=3)
        return semisup.Spreading().fit(X, y, graph=links + links.T)
    frame.assign(label=np.where(y < 0, None, y)).to_csv(folder / "data.csv", index=False)
    model.fit(folder / "data.csv")
    (folder / "data.csv").unlink()
    return model


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
@pytest.mark.parametrize("kind", ["floats", "sparse", "rest", "reader", "graph", "file"])
def test_a_copy_predicts_at_once_and_fits_again_for_advice(kind, blobs, tmp_path):
    X, y, _ = blobs
    model = fit_of_each_kind(kind, X, y, tmp_path)
    rows = pd.DataFrame(X, columns=list("abc"))
    again = copy.deepcopy(pickle.loads(pickle.dumps(model)))
    stages = []
    again.set_params(random_state=9, scale="none", progress=lambda stage, *_: stages.append(stage))
    assert np.array_equal(again.predict_proba(rows), model.predict_proba(rows))
    assert "EM" not in stages
    assert again.suggest(5).equals(model.suggest(5))
    assert ("EM" in stages) == (kind != "graph")
    assert again.explain().reasons == model.explain().reasons
    assert again.report().html == model.report().html


def test_a_pickle_of_streamed_files_needs_them_for_reasons(tmp_path):
    code = f"""
import os, pickle, pytest
os.chdir({str(tmp_path)!r})
np.save("x.npy", X), np.save("y.npy", y)
model = semisup.Em().fit(semisup.Files("x.npy", label_file="y.npy"))
assert any("streamed" in note for note in model.summary_["notes"])
stored = pickle.dumps(model)
assert pickle.loads(stored).explain().reasons == model.explain().reasons
np.save("x.npy", X[1:]), np.save("y.npy", y[1:])
assert list(pickle.loads(stored).predict(X[:2])) == [0, 1]
with pytest.raises(semisup.DataError, match="changed since the fit"):
    pickle.loads(stored).explain()
"""
    run_python(code, SLURM_MEM_PER_NODE="16")


def test_an_array_outlives_the_callers_last_reference():
    def fitted():
        X = np.random.default_rng(0).normal(size=(20000, 4)) + 4 * (np.arange(20000) % 2)[:, None]
        return X, semisup.Lda().fit(X, np.where(np.arange(20000) < 20, np.arange(20000) % 2, -1))

    _, kept = fitted()
    model = fitted()[1]
    _others = [np.zeros((20000, 4)) for _ in range(4)]
    assert model.suggest(3).equals(kept.suggest(3))


def test_a_pickle_of_the_last_release_still_predicts():
    model, rows, expected = pickle.loads((ROOT / "tests/python/samples/0.2.0.pickle").read_bytes())
    rows = pd.DataFrame(rows)
    np.testing.assert_allclose(model.predict_proba(rows), expected, atol=1e-9)
    assert list(model.predict(rows)) == ["small", "large"]
    with pytest.raises(semisup.Error, match="fitted rows"):
        model.suggest()
