"""Python reaches what the command line reaches."""

import gzip
import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import semisup
from sklearn.model_selection import GridSearchCV

DATASETS = Path(__file__).parents[2] / "datasets"


def words_of(page):
    return re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL).split()


def test_files_give_the_command_lines_answers(penguins, command_line):
    X, y = penguins
    table = X.assign(
        species=y.fillna("none"), ring=[f"r{row}" for row in X.index], w=X.index % 3 + 1
    )
    table.to_csv("birds.csv.gz", index=False, sep=";", decimal=",")
    flags = "--label species --unlabeled none --id ring --weight w --ignore sex --method em"
    expected = command_line("label", "birds.csv.gz", *flags.split(), "--save", "model")
    files = semisup.Files(
        "birds.csv.gz", label="species", unlabeled="none", id="ring", weight="w", ignore="sex"
    )
    model = semisup.Em().fit(files)
    np.testing.assert_allclose(model.label_distributions_, expected.filter(regex="^p_"), atol=1e-6)
    assert list(model.transduction_) == list(expected["predicted"])
    assert list(model.status_) == list(expected["status"])

    table.loc[2, "body_mass_g"] = 1e6
    table.to_csv("new.csv", index=False)
    expected = command_line("predict", "model", "new.csv")
    with pytest.warns(semisup.DataWarning, match="1 row is unlike"):
        assert list(model.predict("new.csv")) == list(expected["predicted"])
    assert list(model.status(table)) == list(expected["status"])
    assert model.status("new.csv")[2] == "unfamiliar"


def test_arrays_sparse_text_and_graphs_in_files(blobs, tmp_path):
    X, y, truth = blobs
    np.save(tmp_path / "x.npy", X.astype(np.float32))
    np.save(tmp_path / "y.npy", y)
    files = semisup.Files(tmp_path / "x.npy", label_file=tmp_path / "y.npy")
    assert list(semisup.Em(unlabeled=-1).fit(files).transduction_) == list(truth)
    assert (
        len(semisup.compare(DATASETS / "iris.csv", methods="lda", labels_per_class=2).scores) == 1
    )

    (tmp_path / "x.svm.gz").write_bytes(gzip.compress(b"1 1:1\n2 2:1\n? 1:2\n? 2:3\n"))
    with pytest.warns(semisup.DataWarning, match="label"):
        semisup.Lda().fit(semisup.Files(tmp_path / "x.svm.gz", unlabeled="7"))

    (tmp_path / "nodes.csv").write_text("name,label\na,x\nb,\nc,\nd,y\ne,\n")
    (tmp_path / "edges.csv").write_text("source,target\na,b\nc,d\n")
    files = semisup.Files(tmp_path / "nodes.csv", id="name", graph=tmp_path / "edges.csv")
    with pytest.warns(semisup.DataWarning):
        model = semisup.Spreading().fit(files)
    assert list(model.transduction_) == ["x", "x", "y", "y", None]
    assert model.status_[4] == "unreached"


def test_a_sheet_of_files_is_the_command_lines(command_line, tmp_path):
    tickets = DATASETS / "tickets-few-labels.csv"
    command_line("label", tickets, "--suggest", "4", "--audit", "3", "--sheet", "expected.csv")
    semisup.write_sheet("found.csv", tickets, suggest=4, audit=3)
    assert Path("found.csv").read_text() == Path("expected.csv").read_text()


def test_messages_name_parameters(tmp_path, blobs):
    (tmp_path / "data.csv").write_text("x,kind\n1,a\n2,b\n3,\n")
    with pytest.raises(semisup.DataError, match="the parameter label") as error:
        semisup.Em().fit(tmp_path / "data.csv")
    assert "--" not in str(error.value)
    with pytest.raises(semisup.OptionError, match="format cannot be 'xls'"):
        semisup.Em().fit(semisup.Files(tmp_path / "data.csv", format="xls"))
    with pytest.raises(semisup.DataError, match="leave y out"):
        semisup.Em().fit(tmp_path / "data.csv", [1, 2, 3])
    with pytest.raises(semisup.OptionError, match="the parameter represent"):
        semisup.Classifier("pca").fit(*blobs[:2])
    X = pd.DataFrame({"x": ["heavy", *map(str, blobs[0][1:, 0])]})
    X.assign(label=blobs[2]).to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(semisup.DataError, match="the parameter categorical"):
        semisup.Lda().fit(tmp_path / "data.csv")
    with pytest.raises(semisup.DataError, match=r'astype\("category"\)'):
        semisup.Lda().fit(X, blobs[1])


def test_the_report_and_the_assessment_are_the_command_lines(command_line):
    birds = DATASETS / "penguins-few-labels.csv"
    command_line("label", birds, "--method", "em", "--report", "expected.html")
    model = semisup.Em(assess=True).fit(birds)
    report = model.report(birds.name)
    assert words_of(report.html) == words_of(Path("expected.html").read_text())
    assert html.escape(report.html) in report._repr_html_()
    report.save("found.html")
    assert Path("found.html").read_text() == report.html

    assessment = model.assessment()
    assert repr(assessment).startswith("Estimated accuracy")
    recall = model.summary_["classes"][2]["recall"]
    assert assessment.classes.loc["Gentoo", "recall_low"] == recall["low"]
    with pytest.raises(semisup.OptionError, match="assess=True"):
        semisup.Em().fit(birds).assessment()


def test_a_grid_search_with_a_cache_builds_one_graph(blobs):
    X, y, _ = blobs
    labeled = np.flatnonzero(y >= 0)

    def searches(cache):
        stages = []
        model = semisup.Spreading(cache=cache, progress=lambda stage, *_: stages.append(stage))
        GridSearchCV(model, {"alpha": [0.9, 0.95, 0.99]}, cv=[(np.arange(150), labeled)]).fit(X, y)
        return stages.count("finding neighbors")

    # Each of the four fits searches, or only the first. Scoring searches in either case.
    assert searches(None) - searches(semisup.Cache()) >= 3


def test_an_error_in_the_progress_function_stops_the_fit(blobs):
    def refuse(stage, done, total):
        assert 0 <= done <= total
        raise KeyError(stage)

    with pytest.raises(KeyError, match="EM"):
        semisup.Em(unlabeled_weight=1, progress=refuse).fit(*blobs[:2])
