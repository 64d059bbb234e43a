import pickle

import numpy as np
import pandas as pd
import pytest
import semisup
from scipy.special import expit, logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

# The library meets these in another order than scikit-learn sorts them.
NAMES = np.array(["10+", "2", "1"])


@pytest.fixture(scope="module")
def wine():
    X, y = load_wine(return_X_y=True)
    return X, NAMES[y]


@pytest.mark.parametrize("classes", [2, 3])
def test_lda_has_the_attributes_of_scikit_learn(wine, classes):
    X, y = (part[np.isin(wine[1], NAMES[:classes])] for part in wine)
    ours = semisup.Lda(shrinkage=0).fit(X, y)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    for name in ["priors_", "means_", "covariance_"]:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-8)
    assert ours.coef_.shape == theirs.coef_.shape
    # With three classes, a row's scores are fixed only up to a constant.
    scores = X @ ours.coef_.T + ours.intercept_ - theirs.decision_function(X).reshape(len(X), -1)
    np.testing.assert_allclose(scores - (scores[:, :1] if classes == 3 else 0), 0, atol=1e-6)
    expected = theirs.transform(X) - theirs.transform(X).mean(axis=0)
    np.testing.assert_allclose(abs(ours.transform(X)), abs(expected), atol=1e-6)


@pytest.mark.parametrize("covariance", ["shared", "per-class"])
def test_densities_and_bic_follow_from_the_attributes(wine, covariance):
    X, truth = wine
    y = np.where(np.arange(len(X)) % 5 == 0, truth, None)
    model = semisup.Em(covariance=covariance, normal_scores=False, calibrate=False).fit(X, y)
    covariances = np.broadcast_to(model.covariance_, (3, 13, 13))
    scale = X.std(axis=0)
    joint = np.log(model.priors_ / scale.prod()) + np.column_stack(
        [
            multivariate_normal(mean / scale, matrix / np.outer(scale, scale)).logpdf(X / scale)
            for mean, matrix in zip(model.means_, covariances, strict=True)
        ]
    )
    np.testing.assert_allclose(model.predict_proba(X), softmax(joint, axis=1), atol=1e-9)
    np.testing.assert_allclose(model.score_samples(X), logsumexp(joint, axis=1))
    penalty = (2 + 39 + 91 * (1 if covariance == "shared" else 3)) * np.log(len(X))
    assert model.bic(X) == pytest.approx(penalty - 2 * logsumexp(joint, axis=1).sum())
    allowed = np.where(pd.isna(y)[:, None] | (y[:, None] == model.classes_), joint, -np.inf)
    assert model.bic() == pytest.approx(penalty - 2 * logsumexp(allowed, axis=1).sum())


@pytest.mark.filterwarnings("ignore:a group of")
def test_a_mixed_table_keeps_its_names_and_units(tmp_path):
    random = np.random.default_rng(0)
    tall = random.random(400) < 0.5
    frame = pd.DataFrame(
        {
            "color": np.where(random.random(400) < np.where(tall, 0.9, 0.2), "red", "blue"),
            "height": 1600 + 400 * tall + 50 * random.normal(size=400),
            "income": np.exp(random.normal(size=400) + tall),
        }
    )
    model = semisup.Em(unlabeled_weight=1).fit(frame, np.where(np.arange(400) < 40, tall, -1))
    model.save(tmp_path / "saved.model")
    for copy in [model, pickle.loads(pickle.dumps(model)), semisup.load(tmp_path / "saved.model")]:
        mixture = copy.mixture_
        assert mixture == model.summary_["mixture"]
        assert (mixture["columns"], mixture["mapped"]) == (["height", "income"], ["income"])
        np.testing.assert_allclose(copy.means_[:, 0], [1600, 2000], atol=10)
        np.testing.assert_allclose(copy.means_[:, 1], [1, np.e], rtol=0.2)
        red = mixture["components"][1]["categories"]["color"]["red"]
        assert red == pytest.approx((frame.color[tall] == "red").mean(), abs=0.02)
        assert "income *" in copy.info()
        for name in ["coef_", "intercept_"]:
            with pytest.raises(AttributeError, match="fit with normal_scores=False"):
                getattr(copy, name)


@pytest.mark.filterwarnings("ignore:.* marked unfamiliar")
@pytest.mark.parametrize("method", ["em:normal-scores=false", "lda"])
@pytest.mark.parametrize("share", [None, {"2": 0.8}])
def test_the_coefficients_give_the_decision_on_skewed_columns(method, share):
    random = np.random.default_rng(0)
    truth = np.arange(300) % 2
    X = np.exp(random.normal(size=(300, 2)) * 0.7 + truth[:, None])
    y = np.where(np.arange(300) < 60, NAMES[truth], None)
    model = semisup.Classifier(method, calibrate=False, share=share).fit(X, y)
    scores = X @ model.coef_.T + model.intercept_
    np.testing.assert_allclose(expit(scores[:, 0]), model.predict_proba(X)[:, 1], atol=1e-8)


def test_what_a_model_lacks_is_refused(wine):
    assert not hasattr(semisup.Logistic().fit(*wine), "transform")
    with pytest.raises(AttributeError, match="linear only"):
        _ = semisup.Lda(components=2).fit(*wine).coef_
    with pytest.raises(AttributeError, match="represent"):
        _ = semisup.Em(represent="pca:dimensions=2").fit(*wine).means_
