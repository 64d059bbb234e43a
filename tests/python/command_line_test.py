"""Python and the command line give the same answers, and read each other's models."""

import numpy as np
import pandas as pd
import pytest
import semisup

# Python may bring another OpenBLAS, whose rounding a network's long training would magnify.
NETWORK_STEPS = 10


def assert_same(probabilities, table):
    np.testing.assert_allclose(probabilities, table.filter(regex="^p_"), atol=1e-5)


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
@pytest.mark.parametrize("estimator", semisup.Classifier.__subclasses__())
def test_every_method_with_its_defaults(estimator, penguins, command_line):
    X, y = penguins
    X.assign(label=y).to_csv("table.csv", index=False)
    model, spec = estimator(), estimator.method
    if hasattr(model, "hidden"):
        model.max_iterations = NETWORK_STEPS
        spec += f":max-iterations={NETWORK_STEPS}"
    expected = command_line("label", "table.csv", "--method", spec)
    assert_same(model.fit(X, y).label_distributions_, expected)
    assert list(model.transduction_) == list(expected["predicted"])


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
def test_options_preparation_and_seed(penguins, command_line):
    X, y = penguins
    X.assign(label=y).to_csv("table.csv", index=False)
    flags = "--scale standard --represent pca:dimensions=4 --no-calibrate --seed 7 --method"
    method = f"network:hidden=(5,4),regularization=0.5,max-iterations={NETWORK_STEPS}"
    expected = command_line("label", "table.csv", *flags.split(), method)
    shared = {"scale": "standard", "represent": "pca:dimensions=4", "calibrate": False}
    options = {"hidden": [5, 4], "regularization": 0.5, "max_iterations": NETWORK_STEPS}
    for model in [
        semisup.Network(random_state=7, **options, **shared),
        semisup.Classifier(method, random_state=7, **shared),
    ]:
        assert_same(model.fit(X, y).label_distributions_, expected)


def test_a_model_from_python_predicts_on_the_command_line(penguins, command_line):
    X, y = penguins
    model = semisup.Em().fit(X, y)
    model.save("penguins.model")
    X.iloc[:, ::-1].to_csv("new.csv", index=False)
    table = command_line("predict", "penguins.model", "new.csv")
    assert_same(model.predict_proba(X), table)
    assert list(table["predicted"]) == list(model.predict(X))


def test_a_model_from_the_command_line_predicts_in_python(penguins, command_line):
    X, y = penguins
    X["banded"] = np.where(X["banded"], "TRUE", "FALSE")
    X.loc[7, "body_mass_g"] = -999
    X.assign(label=y, id=X.index).to_csv("table.csv", index=False)
    flags = ["--method", "em:components=2", "--missing=-999", "--save", "penguins.model"]
    command_line("label", "table.csv", *flags)
    model = semisup.load("penguins.model")
    expected = command_line("predict", "penguins.model", "table.csv")
    assert_same(model.predict_proba(pd.read_csv("table.csv").iloc[:, ::-1]), expected)
    assert list(model.classes_) == ["Adelie", "Chinstrap", "Gentoo"]
    assert list(model.feature_names_in_) == list(X.columns)
    assert "components=2" in model.method
    with pytest.raises(semisup.Error, match="fitted rows"):
        model.suggest()


@pytest.mark.parametrize("classes", [[-1, 1], [2, 10], [False, True], ["01", "1"]])
def test_classes_keep_their_type_in_a_model_file(classes, blobs, tmp_path):
    X, _, truth = blobs
    y = np.array(classes)[truth // 2]
    semisup.Lda(unlabeled=None).fit(X, y).save(tmp_path / "model")
    model = semisup.load(tmp_path / "model")
    assert repr(model.classes_.tolist()) == repr(classes)
    assert model.score(X[truth == 0], y[truth == 0]) == 1


def test_another_file_is_no_model():
    with pytest.raises(semisup.DataError, match="not a model"):
        semisup.load(__file__)


def test_compare(blobs, command_line, tmp_path):
    X, _, truth = blobs
    X = X + np.random.default_rng(1).normal(scale=4, size=X.shape)
    pd.DataFrame(X).add_prefix("x").assign(label=truth).to_csv("data.csv", index=False)
    flags = "--method em:components=1|2 --method poisson --labels-per-class 2,4 --repeats 3"
    command_line("compare", "data.csv", *flags.split(), "--out", "expected")
    expected = pd.read_csv("expected/summary.csv")
    methods = ["em:components=1|2", semisup.Poisson()]
    found = semisup.compare(X, truth, methods, labels_per_class=[2, 4], repeats=3, out="found")
    assert list(found.scores["method"]) == list(expected["method"])
    np.testing.assert_allclose(found.scores["accuracy"], expected["accuracy"], atol=1e-4)
    assert found.findings[0] in repr(found)
    assert (tmp_path / "found/report.html").exists()
