"""From no labels to reasons, with sheets that the command line shares."""

import numpy as np
import pandas as pd
import pytest
import semisup


def fill(file, truth):
    sheet = pd.read_csv(file)
    sheet.assign(label=np.asarray(truth)[sheet["row"]]).to_csv(file, index=False)
    return sheet


def test_the_first_picks_find_every_class(blobs):
    X, _, truth = blobs
    assert set(truth[semisup.suggest(X, count=3)["row"]]) == {0, 1, 2}
    one_class = np.where(np.arange(150) == 0, "a", None)
    assert set(truth[semisup.suggest(X, one_class, 2)["row"]]) == {1, 2}


@pytest.mark.parametrize("wrap", [np.asarray, lambda X: pd.DataFrame(X, columns=list("abc"))])
def test_sheets_go_round(wrap, blobs, tmp_path):
    X, truth = wrap(blobs[0]), blobs[2]
    files = [tmp_path / "1.csv", tmp_path / "2.csv"]
    semisup.write_sheet(files[0], X, suggest=6)
    first = fill(files[0], truth)
    y = semisup.read_sheets(files[0], X)["label"]
    assert list(y.dropna().index) == sorted(first["row"])

    semisup.write_sheet(files[1], X, y, suggest=3, audit=12, model=semisup.Lda())
    second = fill(files[1], truth)
    assert list(second["guess"].notna()) == [True] * 3 + [False] * 12
    given = semisup.read_sheets(files, X)
    model = semisup.Lda(assess=True).fit(
        X, given["label"], audit=given["audit"], suggested=given["suggested"]
    )
    assert (given["audit"].sum(), given["suggested"].sum()) == (12, 9)
    assert list(model.transduction_) == list(truth)
    assert model.summary_["basis"]["audited"] == 12
    assert list(model.learning_curve()["labels"].tail(2)) == [21, 42]

    with pytest.raises(semisup.DataError, match="not overwritten"):
        semisup.write_sheet(files[0], X)
    with pytest.raises(semisup.DataError, match="other data"):
        semisup.read_sheets(files, X + 1)


@pytest.mark.filterwarnings("ignore::semisup.DataWarning")
def test_the_command_line_reads_our_sheet_and_gives_our_reasons(penguins, command_line):
    X = penguins[0]
    X.to_csv("table.csv", index=False)
    semisup.write_sheet("sheet.csv", X, suggest=12)
    fill("sheet.csv", np.where(X["body_mass_g"] > 4500, "heavy", "light"))
    flags = "--label-file sheet.csv --method lda --explain --save cli.model"
    expected = command_line("label", "table.csv", *flags.split())
    explanation = semisup.Lda().fit(X, semisup.read_sheets("sheet.csv", X)["label"]).explain()
    assert explanation.reasons == list(expected["reason"])
    assert set(explanation.importance["name"]) == set(X.columns)
    new = command_line("predict", "cli.model", "table.csv", "--explain")
    assert semisup.load("cli.model").explain(X).reasons == list(new["reason"])


def test_a_class_without_a_label_is_unfamiliar(blobs):
    X, _, truth = blobs
    y = np.where((np.arange(150) < 33) & (truth < 2), truth, -1)
    with pytest.warns(semisup.DataWarning, match="a group of 50 rows"):
        model = semisup.Lda(precision=0.7, unlabeled=-1).fit(X, y)
    assert list(model.unfamiliar_) == list(np.flatnonzero(truth == 2))
    assert set(model.transduction_[truth == 2]) == {-1}
    assert truth[model.suggest(1)["row"][0]] == 2
