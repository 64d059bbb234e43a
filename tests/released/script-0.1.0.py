"""A user's program, written against release 0.1.0. It must keep running as it is."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import semisup
from scipy import sparse
from sklearn.model_selection import GridSearchCV

table = pd.read_csv("datasets/penguins-few-labels.csv")
X, y = table.drop(columns="label"), table["label"]
truth = pd.read_csv("datasets/penguins.csv")["label"]

model = semisup.Auto(folds=3, max_work=100, random_state=1, n_jobs=1).fit(X, y)
assert list(model.classes_) == sorted(set(truth))
assert np.mean(model.transduction_ == truth) > 0.9
assert model.label_distributions_.shape == (len(X), 3)
assert model.verdict_ in ("helped", "hurt", "cannot-tell")
assert model.summary_["accuracy"]["low"] <= model.summary_["accuracy"]["high"]
assert list(model.feature_names_in_) == list(X.columns) and model.n_features_in_ == X.shape[1]
assert list(model.suggest(count=2).columns[:3]) == ["row", "uncertainty", "covers"]
assert list(model.suspects().columns[:2]) == ["row", "given"]
assert len(model.unfamiliar(X)) < 5
assert model.score(X, truth, np.ones(len(X))) > 0.9
assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))

with tempfile.TemporaryDirectory() as scratch:
    model.save(Path(scratch, "penguins.model"))
    loaded = semisup.load(Path(scratch, "penguins.model"))
assert np.allclose(loaded.predict_proba(X[X.columns[::-1]]), model.predict_proba(X))

birds = pd.read_csv("tests/io/samples/birds.csv")
released = semisup.load("tests/io/samples/format-1.model")
said = pd.read_csv("tests/io/samples/format-1.csv").filter(like="p_")
assert np.allclose(released.predict_proba(birds), said)
assert released.method.startswith("em:") and released.scale == "standard"

iris = pd.read_csv("datasets/iris.csv")
rows, classes = iris.drop(columns="label").to_numpy(), pd.factorize(iris["label"])[0]
few = np.where(np.arange(150) % 10 == 0, classes, -1)
for estimator in [
    semisup.Classifier("em:shrinkage=0.1", scale="standard", represent="pca", calibrate=True),
    semisup.ClusterThenLabel(clusters=6),
    semisup.Em(covariance="per-class", unlabeled_weight=0.5, unlabeled=-1),
    semisup.Entropy(),
    semisup.Harmonic(),
    semisup.Knn(neighbors=1),
    semisup.Laprls(),
    semisup.Lda(shrinkage=0.1),
    semisup.Logistic(regularization=0.5),
    semisup.Mincut(),
    semisup.NaiveBayes(),
    semisup.Network(hidden=[8]),
    semisup.Poisson(neighbors=10, shares=[1, 1, 1]),
    semisup.S3vm(balance=[1, 1, 1]),
    semisup.SelfTraining(base=semisup.Lda(), weight=0.5),
    semisup.Smoothness(),
    semisup.SoftHarmonic(),
    semisup.Spectral(),
    semisup.Spreading(alpha=0.9),
    semisup.Svm(kernel="rbf"),
]:
    assert estimator.fit(rows, few).score(sparse.csr_array(rows), classes) > 0.75, estimator

path = sparse.diags_array([np.ones(3), np.ones(3)], offsets=[-1, 1])
assert list(semisup.Harmonic().fit(None, [0, -1, -1, 2], graph=path).transduction_) == [0, 0, 2, 2]

search = GridSearchCV(semisup.Poisson(), {"neighbors": [5, 10]}, cv=semisup.LabeledKFold(3))
assert search.fit(rows, few).best_score_ > 0.75

result = semisup.compare(rows, classes, ["em", semisup.Knn()], labels_per_class=[2], repeats=2)
assert isinstance(result, semisup.Comparison) and result.findings and result.table
assert list(result.scores.columns[:4]) == ["method", "budget", "labels", "unlabeled"]

assert issubclass(semisup.DataWarning, UserWarning) and issubclass(semisup.Error, ValueError)
for error, method, labels in [(semisup.OptionError, "no", few), (semisup.DataError, "em", few[1:])]:
    try:
        semisup.Classifier(method).fit(rows, labels)
    except error:
        continue
    raise AssertionError(f"no {error.__name__}")
