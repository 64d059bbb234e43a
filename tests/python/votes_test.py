"""Guesses at the class, in a frame's columns or beside X."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import semisup

TICKETS = Path(__file__).parents[2] / "datasets/tickets-votes.csv"
pytestmark = pytest.mark.filterwarnings("ignore:no true label can check")


def test_frames_and_files_give_the_command_lines_answers(command_line):
    expected = command_line("label", TICKETS, "--vote", "vote_*").filter(regex="^p_")
    table = pd.read_csv(TICKETS).drop(columns="label")
    votes = table.filter(like="vote_")
    for model in (
        semisup.Auto(vote="vote_*").fit(table),
        semisup.Auto().fit(table[["message"]], votes=votes),
        semisup.Auto().fit(semisup.Files(TICKETS, vote="vote_*")),
    ):
        np.testing.assert_allclose(model.label_distributions_, expected, atol=1e-6)
        together = model.predict_proba(table)
        np.testing.assert_allclose(model.predict_proba(table[["message"]], votes=votes), together)
        assert not np.allclose(model.predict_proba(table[["message"]]), together)
        assert list(model.assessment().votes.index) == list(votes.columns)


def test_votes_alone_add_classes_to_those_of_y():
    random = np.random.default_rng(0)
    truth = np.arange(300) % 3
    votes = np.where(random.random((300, 4)) < 0.7, truth[:, None], random.integers(0, 3, (300, 4)))
    y = np.where((np.arange(300) < 9) & (truth > 0), truth, -1)
    model = semisup.Auto().fit(None, y, votes=votes)
    assert list(model.classes_) == [0, 1, 2]
    assert np.mean(model.transduction_ == truth) > 0.88
    assert list(model.predict(None, votes=[[2, 2, 2, None], [0, 0, 1, 0]])) == [2, 0]
    assert pickle.loads(pickle.dumps(model)).suggest(3).equals(model.suggest(3))


def test_votes_that_cannot_be_used_are_refused(blobs):
    X, y, truth = blobs
    with pytest.raises(semisup.DataError, match="would ignore the votes"):
        semisup.Em().fit(X, y, votes=truth)
    with pytest.raises(semisup.DataError, match="has votes on 5 rows"):
        semisup.Auto().fit(X, y, votes=truth[:5])
    with pytest.raises(semisup.DataError, match="fitted without votes"):
        semisup.Em().fit(X, y).predict(X, votes=truth)
