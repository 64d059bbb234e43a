import inspect
import pickle

import numpy as np
import pytest
import semisup
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

ESTIMATORS = semisup.Classifier.__subclasses__()

EXPECTED_FAILURES = {
    "check_classifiers_classes": "It takes -1 for a class, except in scikit-learn's own "
    "semi-supervised estimators, which it knows by name.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_check_estimator(estimator):
    results = check_estimator(estimator(n_jobs=1), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    if estimator is semisup.NaiveBayes:
        # This one wants scikit-learn's own words for refusing negative values.
        assert "needs counts" in str(failed.pop("check_positive_only_tag_during_fit"))
    if estimator in (semisup.Auto, semisup.Network, semisup.Entropy, semisup.Smoothness):
        # Folds treat copies otherwise than a weight, and a network's loss has many minima.
        failed = {name: error for name, error in failed.items() if "weight_equivalence" not in name}
    assert failed.keys() == EXPECTED_FAILURES.keys(), failed
    assert "only -1 and 1" in str(failed["check_classifiers_classes"])


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_grid_search_over_a_pipeline(estimator, blobs):
    X, y, truth = blobs
    pipeline = make_pipeline(MinMaxScaler(clip=True), estimator())
    grid = {f"{estimator.__name__.lower()}__calibrate": [False, True]}
    search = GridSearchCV(pipeline, grid, cv=semisup.LabeledKFold(2), error_score="raise")
    assert search.fit(X, y).best_score_ > 0.9
    assert search.score(X, truth) > 0.9


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_parameter_is_documented(estimator):
    for parameter in inspect.signature(estimator).parameters:
        assert parameter in estimator.__doc__
    assert getattr(semisup, estimator.__name__) is estimator


def test_a_splitter_tests_each_label_once_and_trains_on_all_else(blobs):
    X, y, _ = blobs
    folds = list(semisup.LabeledKFold(3).split(X, y))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(18))
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(150))
        assert list(np.bincount(y[test])) == [2, 2, 2]


def test_cross_validation_of_a_frame_with_text_labels(penguins):
    scores = cross_val_score(
        semisup.Em(), *penguins, cv=semisup.LabeledKFold(3), error_score="raise"
    )
    assert scores.mean() > 0.85


def test_a_nested_estimator_is_tuned_through_its_parameters(blobs):
    X, y, _ = blobs
    model = clone(semisup.SelfTraining(base=semisup.Knn())).set_params(base__neighbors=2)
    assert "knn:neighbors=2" in model.fit(X, y).summary_["method"]


def test_a_pickle_keeps_predictions_and_advice(penguins):
    model = semisup.Poisson().fit(*penguins)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict_proba(penguins[0]), model.predict_proba(penguins[0]))
    assert copy.suggest(3).equals(model.suggest(3))
