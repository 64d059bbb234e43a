import inspect
import pickle

import numpy as np
import pytest
import semisup
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import estimator_checks

ESTIMATORS = semisup.Classifier.__subclasses__()
# Auto always has folds, and a network's loss has many minima.
WEIGHTS_DIFFER = (semisup.Auto, semisup.Network, semisup.Entropy, semisup.Smoothness)

EXPECTED_FAILURES = {
    "check_classifiers_classes": "It takes -1 for a class, except in scikit-learn's own "
    "semi-supervised estimators, which it knows by name.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_check_estimator(estimator):
    results = estimator_checks.check_estimator(estimator(n_jobs=1), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    if estimator is semisup.NaiveBayes:
        # This one wants scikit-learn's own words for refusing negative values.
        assert "needs counts" in str(failed.pop("check_positive_only_tag_during_fit"))
    # The folds that calibrate treat copies otherwise than a weight.
    failed = {name: error for name, error in failed.items() if "weight_equivalence" not in name}
    assert failed.keys() == EXPECTED_FAILURES.keys(), failed
    assert "only -1 and 1" in str(failed["check_classifiers_classes"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [it for it in ESTIMATORS if it not in WEIGHTS_DIFFER])
def test_without_calibration_a_weight_is_that_many_copies(estimator):
    model = estimator(n_jobs=1, calibrate=False)
    estimator_checks.check_sample_weight_equivalence_on_dense_data(estimator.__name__, model)
    estimator_checks.check_sample_weight_equivalence_on_sparse_data(estimator.__name__, model)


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


@pytest.mark.parametrize("folds", [semisup.LabeledKFold(3), ShuffleSplit(3, random_state=0)])
def test_a_grid_search_gives_each_fit_the_links_of_its_rows(folds, blobs):
    X, y, truth = blobs
    links = sparse.csr_array(np.equal.outer(truth, truth) & ~np.eye(150, dtype=bool))

    def share_right(model, *_):
        """The rows are known by their one feature, so only the links can tell their classes."""
        rows = model.rows_
        return np.mean(model.transduction_ == truth[rows])

    class Remembering(semisup.Spreading):
        def fit(self, X, y, graph):
            self.rows_ = X[:, 0].astype(int)
            return super().fit(X, y, graph=graph)

    grid = {"alpha": [0.8, 0.9]}
    search = GridSearchCV(Remembering(), grid, cv=folds, scoring=share_right, error_score="raise")
    search.fit(np.arange(150.0)[:, None], y, graph=links)
    assert list(search.cv_results_["mean_test_score"]) == [1, 1]
    search = GridSearchCV(semisup.Spreading(), grid, cv=semisup.LabeledKFold(3), n_jobs=2)
    assert search.fit(X, y, graph=links).best_score_ == 1
    with pytest.raises(semisup.DataError, match="square"):
        semisup.Spreading().fit(X[:100], y[:100], graph=links[:100])


def test_a_nested_estimator_is_tuned_through_its_parameters(blobs):
    X, y, _ = blobs
    model = clone(semisup.SelfTraining(base=semisup.Knn())).set_params(base__neighbors=2)
    assert "knn:neighbors=2" in model.fit(X, y).summary_["method"]


def test_a_pickle_keeps_predictions_and_advice(penguins):
    model = semisup.Poisson().fit(*penguins)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict_proba(penguins[0]), model.predict_proba(penguins[0]))
    assert copy.suggest(3).equals(model.suggest(3))
